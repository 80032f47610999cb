"""The scene that shows each of a lesson's panels, and where the full app has the same thing."""

from typing import Any, NamedTuple

from treecore.scenes.baselines import BaselineScene, BaselineView
from treecore.scenes.case import CaseScene, CaseView
from treecore.scenes.curves import CurveScene, CurveView
from treecore.scenes.depth import DepthScene
from treecore.scenes.grow import PANELS
from treecore.scenes.importance import ImportanceScene, ImportanceView
from treecore.scenes.lesson_parts import PartsScene, PartsView
from treecore.scenes.matrices import MatrixScene, MatrixView
from treecore.scenes.prune import PruneScene, PruneView
from treecore.scenes.resamples import ResampleScene, ResampleView
from treecore.scenes.rules import RuleScene, RuleView
from treecore.scenes.scene import Scene
from treecore.scenes.sizing import SizingView
from treecore.scenes.tuning import TuningScene
from treecore.scenes.validation import ValidationScene
from treecore.scoring.curves import Payoffs
from treecore.teach.facts.request import case_leaf, case_of, feature_place, numbered_node
from treecore.teach.lesson import LiveStage
from treecore.teach.lesson_file import Show
from treecore.teach.setups import GRID
from treecore.work.cases import as_typed
from treecore.work.sizing import GRIDS
from treecore.work.study import Study
from treecore.work.workspace import Pruning


class Home(NamedTuple):
    """A place in the full app."""

    page: str
    tab: str = ""
    key: str = ""  # under which that page keeps this scene's view


def panel_of(stage: LiveStage, show: Show) -> tuple[Scene[Any], Home]:
    study, written = stage.study(show), stage.written
    node = None if show.node is None else numbered_node(study, show.node).id
    sizing = SizingView(grid=list(GRIDS).index(GRID))
    match show.panels[0]:
        case "prune":
            return PruneScene(study, PruneView(node)), Home("prune", "Cut by hand", "prune")
        case "validation":
            return ValidationScene(study, sizing), Home("prune", "Cross-validate", "sizing")
        case "depth":
            return DepthScene(study, sizing), Home("prune", "Error and depth", "sizing")
        case "grid":
            return TuningScene(study, sizing), Home("prune", "Tune depth and cp", "sizing")
        case "matrices":
            return MatrixScene(study, MatrixView()), Home("evaluate", "Right and wrong", "matrices")
        case "baselines":
            return BaselineScene(study, BaselineView()), Home("evaluate", "Baselines")
        case "curves":
            payoffs = Payoffs(*written.payoffs)
            view = CurveView(written.positive, show.threshold, (show.curve,), payoffs)
            return CurveScene(study, view), Home("evaluate", "ROC, lift and profit", "curves")
        case "importance":
            return ImportanceScene(study, ImportanceView()), Home("evaluate", "Importance")
        case "resamples":
            home = Home("evaluate", "Another sample", "resamples")
            return ResampleScene(study, ResampleView()), home
        case "case":
            typed = as_typed(study.train, case_of(study, written))
            return CaseScene(study, CaseView(typed=typed)), Home("predict", "One case", "case")
        case "rules" | "printed" as name:
            rules = RuleView(node, as_printed=name == "printed")
            return RuleScene(study, rules), Home("predict", "The rules", "rules")
    lineage = case_leaf(study, written).lineage if show.path else []
    parts = PartsView(
        node=lineage[-1].id if lineage and node is None else node,
        shows_test=show.test_rows,
        feature=None if show.feature is None else feature_place(study, show.feature),
        panels=tuple(name for name in show.panels if name in PANELS),
        layout=tuple(show.panels),
        rows=show.rows,
        row=show.row and show.row - 1,
        lit=tuple(each.id for each in lineage),
        shows_scores=show.scores,
        plays=show.play,
    )
    return PartsScene(study, parts), _home_of_parts(study, parts)


def _home_of_parts(study: Study, view: PartsView) -> Home:
    if view.panels:
        is_pruned = study.workspace.pruning != Pruning()
        return Home("prune", "Cut by hand") if is_pruned else Home("grow")
    return Home("predict", "Many rows") if view.rows == "unlabelled" else Home("data")
