"""Is the tree any good?"""

from treecore.scenes.baselines import BaselineScene, BaselineView
from treecore.scenes.curves import CurveScene, CurveView
from treecore.scenes.importance import ImportanceScene, ImportanceView
from treecore.scenes.matrices import MatrixScene, MatrixView
from treecore.scenes.resamples import ResampleScene, ResampleView
from treecore.ui.stage import play
from treecore.ui.tabs import lazy_tabs

TABS = {
    "Right and wrong": lambda: play("matrices", MatrixScene, MatrixView()),
    "Baselines": lambda: play("baselines", BaselineScene, BaselineView()),
    "ROC, lift and profit": lambda: play("curves", CurveScene, CurveView()),
    "Importance": lambda: play("importance", ImportanceScene, ImportanceView()),
    "Another sample": lambda: play("resamples", ResampleScene, ResampleView()),
}

lazy_tabs("evaluate tab", TABS)
