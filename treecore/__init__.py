"""Decision trees that show their working."""

from treecore.cart.dataset import Dataset
from treecore.cart.grow import grow
from treecore.cart.holdout import train_test_split
from treecore.cart.prune import pruning_path
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.errors import InputError

__all__ = [
    "Dataset",
    "InputError",
    "Settings",
    "Tree",
    "grow",
    "pruning_path",
    "train_test_split",
]
