"""Decision trees that show their working."""

from treecore.cart.dataset import Dataset
from treecore.cart.grow import grow
from treecore.cart.holdout import train_test_split
from treecore.cart.prune import pruning_path
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.scoring.validation import cross_validate
from treecore.tables.read import read_table
from treecore.tables.table import ReadOptions, Table

__all__ = [
    "Dataset",
    "InputError",
    "ReadOptions",
    "Settings",
    "Table",
    "Tree",
    "cross_validate",
    "grow",
    "pruning_path",
    "read_table",
    "train_test_split",
]
