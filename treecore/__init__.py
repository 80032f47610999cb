"""Decision trees that show their working."""

from treecore.cart.dataset import Dataset
from treecore.cart.grow import grow
from treecore.cart.holdout import train_test_split
from treecore.cart.prune import pruning_path
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.figures.tree_svg import tree_svg
from treecore.scoring.validation import cross_validate
from treecore.tables.read import read_table
from treecore.tables.table import ReadOptions, Table

# A notebook displays a tree through this. It is set here so that the core knows nothing of drawing.
Tree._repr_svg_ = tree_svg  # type: ignore[attr-defined]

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
