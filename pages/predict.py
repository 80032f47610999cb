"""Use the tree on new cases, and take it away."""

from treecore.cart.arrays import Floats
from treecore.scenes.case import CaseScene, CaseView
from treecore.scenes.rules import RuleScene, RuleView
from treecore.ui.new_rows import new_rows
from treecore.ui.session import desk
from treecore.ui.stage import keep, play, scene_at
from treecore.ui.tabs import lazy_tabs
from treecore.ui.take_away import take_away


def follow(case: Floats) -> None:
    keep(desk(), "case", scene_at(desk(), "case", CaseScene, CaseView()).with_case(case))
    desk().views["predict tab"] = "One case"


lazy_tabs(
    "predict tab",
    {
        "One case": lambda: play("case", CaseScene, CaseView()),
        "Many rows": lambda: new_rows(follow),
        "The rules": lambda: play("rules", RuleScene, RuleView()),
        "Take it away": take_away,
    },
)
