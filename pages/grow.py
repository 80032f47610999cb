"""Watch the tree grow."""

from treecore.scenes.grow import GrowScene, GrowView
from treecore.ui.candidate_table import candidate_table
from treecore.ui.stage import play

play("grow", GrowScene, GrowView(), handlers={"table": candidate_table})
