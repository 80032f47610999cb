"""Synthetic tables whose true shape is known, to see what a tree makes of it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treecore.errors import InputError
from treecore.tables.limits import ALLOWANCE
from treecore.tables.table import Table

SHAPES: dict[str, str] = {
    "moons": "Moons",
    "circles": "Circles",
    "xor": "XOR",
    "diagonal": "Diagonal",
    "blobs": "Blobs",
    "sine": "Noisy sine",
}
MIN_SIZE = 4
_DECIMALS = 3
# The standard deviation of the scatter at full noise, where the classes overlap heavily.
_FULL_NOISE = 0.5

_Points: TypeAlias = tuple[NDArray[np.float64], NDArray[np.intp]]


def make_shape(key: str, size: int, noise: float, seed: int) -> Table:
    """Draw `size` rows, with `noise` from 0 to 1. XOR rounds the size down to a multiple of 4."""
    if key not in SHAPES:
        raise InputError(f"There is no shape called {key!r}. Choose one of {', '.join(SHAPES)}.")
    most = ALLOWANCE.shape_rows
    if not MIN_SIZE <= size <= most:
        raise InputError(f"A shape cannot have {size:,} rows. Choose {MIN_SIZE} to {most:,}.")
    if not 0 <= noise <= 1:
        raise InputError(f"The noise cannot be {noise}. Choose a value from 0 to 1.")
    if seed < 0:
        raise InputError(f"The seed cannot be {seed}. Choose a whole number, 0 or more.")
    random = np.random.default_rng(seed)
    if key == "sine":
        x = random.uniform(0, 2 * np.pi, size).round(_DECIMALS)
        y = np.sin(x) + noise * random.normal(size=size)
        frame = pd.DataFrame({"x": x, "y": y.round(_DECIMALS) + 0.0})
    else:
        points, classes = _CLASS_SHAPES[key](size, random)
        points = points + noise * _FULL_NOISE * random.normal(size=points.shape)
        order = random.permutation(len(points))
        # Adding zero turns -0.0 into 0.0.
        frame = pd.DataFrame(points[order].round(_DECIMALS) + 0.0, columns=["x1", "x2"])
        frame["class"] = pd.Categorical(np.array(["A", "B", "C"])[classes[order]])
    note = (
        f"This table is synthetic: {len(frame):,} rows drawn with noise {noise:g} and seed {seed}."
    )
    return Table(frame, (note,))


def _on_circle(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _moons(size: int, random: np.random.Generator) -> _Points:
    classes = np.arange(size) % 2
    arcs = _on_circle(random.uniform(0, np.pi, size))
    return np.where(classes[:, None] == 0, arcs, np.array([1, 0.5]) - arcs), classes


def _circles(size: int, random: np.random.Generator) -> _Points:
    classes = np.arange(size) % 2
    radii = np.where(classes == 0, 1.5, 0.6)
    return radii[:, None] * _on_circle(random.uniform(0, 2 * np.pi, size)), classes


def _xor(size: int, random: np.random.Generator) -> _Points:
    """Each point is mirrored into all four quadrants, so no first cut gains anything."""
    corner = random.uniform(0.05, 1, (size // 4, 2))
    points = np.concatenate([corner * signs for signs in ((1, 1), (-1, -1), (1, -1), (-1, 1))])
    return points, (points.prod(axis=1) < 0).astype(np.intp)


def _diagonal(size: int, random: np.random.Generator) -> _Points:
    classes = np.arange(size) % 2
    above = np.sort(random.uniform(-1, 1, (size, 2)), axis=1) + np.array([-0.005, 0.005])
    return np.where(classes[:, None] == 0, above, above[:, ::-1]), classes


def _blobs(size: int, random: np.random.Generator) -> _Points:
    classes = np.arange(size) % 3
    centres = np.array([[-0.8, -0.5], [0.8, -0.5], [0.0, 0.9]])
    return centres[classes] + random.normal(scale=0.18, size=(size, 2)), classes


_CLASS_SHAPES: dict[str, Callable[[int, np.random.Generator], _Points]] = {
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "diagonal": _diagonal,
    "blobs": _blobs,
}
