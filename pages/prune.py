"""Cut the tree back, by hand or by cross-validation."""

from treecore.scenes.depth import DepthScene
from treecore.scenes.prune import PruneScene, PruneView
from treecore.scenes.sizing import SizingView
from treecore.scenes.tuning import TuningScene
from treecore.scenes.validation import ValidationScene
from treecore.ui.stage import play
from treecore.ui.tabs import lazy_tabs

lazy_tabs(
    "prune tab",
    {
        "Cut by hand": lambda: play("prune", PruneScene, PruneView()),
        # One key, so that these three keep the same folds and seed.
        "Cross-validate": lambda: play("sizing", ValidationScene, SizingView()),
        "Error and depth": lambda: play("sizing", DepthScene, SizingView()),
        "Tune depth and cp": lambda: play("sizing", TuningScene, SizingView()),
    },
)
