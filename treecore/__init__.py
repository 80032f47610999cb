"""Decision trees that show their working."""

from treecore.cart.dataset import Dataset
from treecore.cart.grow import grow
from treecore.cart.holdout import train_test_split
from treecore.cart.prune import pruning_path
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.scoring.validation import cross_validate

__all__ = [
    "Dataset",
    "InputError",
    "Settings",
    "Tree",
    "cross_validate",
    "grow",
    "pruning_path",
    "train_test_split",
]
