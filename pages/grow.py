"""Watch the tree grow."""

from treecore.scenes.turn import TurnScene, TurnView
from treecore.ui.candidate_table import candidate_table
from treecore.ui.stage import play

play("grow", TurnScene, TurnView(), handlers={"table": candidate_table})
