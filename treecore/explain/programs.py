"""Short scripts that fit the nearest tree with scikit-learn or rpart, on the same training rows."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from treecore.cart.dataset import Dataset
from treecore.cart.prune import pruning_path
from treecore.cart.settings import Settings
from treecore.cart.splits import MOST_LEVELS
from treecore.cart.tree import Tree
from treecore.explain.function import python_function
from treecore.explain.spreadsheet import FORMULA_START, csv_bytes, is_escaped, training_frame
from treecore.scoring.validation import tested_alphas

__all__ = [
    "TRAINING_FILE",
    "Script",
    "python_function",
    "rpart_script",
    "sklearn_script",
    "training_csv",
]

TRAINING_FILE = "training_rows.csv"
RPART_DEPTH = 30
_OWN_SPLITS = "Splits that you made by hand are replaced by the library's own choices."
_GAIN_RATIO = "The library has no gain ratio, so the script uses information gain."
_PLAIN_R_NAME = re.compile(
    r"(?!(if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+)?)$)"
    r"[A-Za-z][A-Za-z0-9_.]*"
)


@dataclass(frozen=True)
class Script:
    text: str
    differences: tuple[str, ...]  # why its tree may not be this one; also at the top of the text


def training_csv(tree: Tree) -> bytes:
    """The file that both scripts read, to be saved beside them as TRAINING_FILE."""
    return csv_bytes(training_frame(tree))


def sklearn_script(tree: Tree) -> Script:
    """It leaves the fitted tree in `model`, its features in `X` and its target in `y`."""
    data = tree.data
    settings, is_described = _describing(tree)
    is_described &= settings.risk == "impurity" or not _is_pruned(settings)
    options: dict[str, object] = {
        "criterion": tree.criterion.replace("gain_ratio", "entropy"),
        "max_depth": settings.max_depth or None,
        "min_samples_split": settings.min_split,
        "min_samples_leaf": settings.rows_in_leaf(data.n_rows),
    }
    if tree.n_leaves == 1:
        options["min_samples_split"] = data.n_rows + 1
    elif is_described:
        options["max_leaf_nodes"] = settings.max_leaves
        alpha = max(settings.ccp_alpha, (settings.cp or 0.0) * _root_risk(tree))
        options["ccp_alpha"] = alpha or None
    else:
        options["max_leaf_nodes"] = tree.n_leaves
    model = "DecisionTreeClassifier" if data.classes else "DecisionTreeRegressor"
    lines = [
        "import pandas as pd",
        f"from sklearn.tree import {model}, export_text",
        "",
        *_pandas_reading(data),
        "",
        f"model = {model}(",
        *(
            f"    {name}={np.asarray(value).item()!r},"
            for name, value in options.items()
            if value is not None
        ),
        "    random_state=0,",
        ").fit(X.to_numpy(), y)",
        "print(export_text(model, feature_names=list(X), max_depth=100))",
    ]
    return _script("scikit-learn", _sklearn_differences(tree, is_described), lines)


def rpart_script(tree: Tree) -> Script:
    """It leaves the fitted tree in `fit` and its table in `rows`."""
    data = tree.data
    settings, is_described = _describing(tree)
    is_pruned = _is_pruned(settings)
    is_described &= not settings.max_leaves
    is_described &= settings.risk == "error" or not (is_pruned and data.classes)
    cp = -1.0 if data.classes else 0.0  # below 0, splits that correct no row are kept
    if is_pruned and is_described:
        cp = max(settings.cp or 0.0, settings.ccp_alpha / _root_risk(tree))
    control = (
        f"minsplit = {data.n_rows + 1 if tree.n_leaves == 1 else settings.min_split}, "
        f"minbucket = {settings.rows_in_leaf(data.n_rows)}, "
        f"maxdepth = {min(settings.max_depth or RPART_DEPTH, RPART_DEPTH)}, cp = {float(cp)!r}"
    )
    method = '"class"' if data.classes else '"anova"'
    if tree.criterion in ("entropy", "gain_ratio"):
        method += ', parms = list(split = "information")'
    lines, formula = ["library(rpart)", "", *_r_reading(data)], f"{data.target} ~ ."
    if not _has_r_names(data):
        lines.append("names(rows) <- make.names(names(rows), unique = TRUE)")
        formula = 'reformulate(".", names(rows)[ncol(rows)])'
    lines += [
        "",
        f"fit <- rpart({formula}, data = rows, method = {method},",
        f"             control = rpart.control({control}))",
    ]
    if not is_described:
        lines += [
            f'nearest <- which.min(abs(fit$cptable[, "nsplit"] + 1 - {tree.n_leaves}))',
            'fit <- prune(fit, cp = fit$cptable[nearest, "CP"])',
        ]
    return _script("rpart", _rpart_differences(tree, is_described), [*lines, "print(fit)"])


def _describing(tree: Tree) -> tuple[Settings, bool]:
    """Settings for this view of the tree, and whether options that libraries share grow it."""
    settings, whole = tree.settings, replace(tree, is_split=tree.grown.n_children > 0)
    if settings.min_gain or settings.min_impurity or tree.grown.by_hand.any():
        return settings, False
    if tree.n_leaves == whole.n_leaves:
        return settings, True
    is_plain = not (settings.max_leaves or _is_pruned(settings))
    if is_plain and tree.n_leaves == whole.to_depth(tree.depth).n_leaves:
        return replace(settings, max_depth=tree.depth), True
    path = pruning_path(whole)
    for index in np.flatnonzero(path.leaves[:-1] == tree.n_leaves).tolist():
        if (path.subtree(index).is_split == tree.is_split).all():
            return replace(settings, cp=0.0, ccp_alpha=float(tested_alphas(path)[index])), True
    return settings, False


def _is_pruned(settings: Settings) -> bool:
    return settings.cp is not None or settings.ccp_alpha > 0


def _root_risk(tree: Tree) -> float:
    """What turns a cp into an alpha."""
    return float(tree.grown.risk(tree.settings)[0]) / tree.data.n_rows or 1.0


def _script(library: str, differences: dict[str, bool], lines: list[str]) -> Script:
    stated = tuple(sentence for sentence, applies in differences.items() if applies)
    head = [
        f"# The nearest tree that {library} can fit. Keep {TRAINING_FILE} in the same folder.",
        "# Where it may differ from Treecore's:",
        *(textwrap.fill(s, 96, initial_indent="# - ", subsequent_indent="#   ") for s in stated),
    ]
    return Script("\n".join([*head, "", *lines, ""]), stated)


def _sklearn_differences(tree: Tree, is_described: bool) -> dict[str, bool]:
    data, settings = tree.data, tree.settings
    return {
        "Between splits that tie, scikit-learn picks at random and Treecore takes the first.": True,
        "scikit-learn rounds features to about seven digits, so very close values count as one.": (
            any(not feature.levels for feature in data.features)
        ),
        "scikit-learn has no categories. Each level becomes a column of 0 and 1, so a split can "
        "only part one level from the rest.": any(f.kind == "category" for f in data.features),
        "scikit-learn has no surrogates. It sends missing values down the side that fits best.": (
            settings.missing == "surrogates" and bool(np.isnan(data.columns).any())
        ),
        "scikit-learn goes on splitting where no split gains anything.": (
            not settings.split_on_zero_gain
        ),
        "scikit-learn cannot cut or stop this tree in the same way, so the script grows the best "
        "splits first until it has as many leaves.": not is_described,
        _GAIN_RATIO: tree.criterion == "gain_ratio",
        _OWN_SPLITS: bool(tree.grown.by_hand[tree.is_split].any()),
    }


def _rpart_differences(tree: Tree, is_described: bool) -> dict[str, bool]:
    data, settings, blank = tree.data, tree.settings, np.isnan(tree.data.columns)
    most_levels = max(len(f.levels) if f.kind == "category" else 0 for f in data.features)
    return {
        "rpart prunes by a shortcut and lets rounding settle ties, so a close call can go the "
        "other way.": True,
        "rpart asks x < t, and puts the child with the lower mean or class on the left.": (
            settings.left_child != "low_mean"
        ),
        "rpart places missing values with stand-in questions (surrogates), and scores a split on "
        "the rows that can answer it.": settings.missing != "surrogates" and bool(blank.any()),
        "rpart leaves out the rows in which every feature is missing.": bool(
            blank.all(axis=0).any()
        ),
        "rpart parts a category's levels in two, and never gives each a branch.": (
            settings.categories == "branches" and most_levels > 2
        ),
        "With more than two classes rpart tries every subset of a category's levels, which can "
        "take hours where there are many.": len(data.classes) > 2 and most_levels > MOST_LEVELS,
        "rpart stops where no split gains anything.": settings.split_on_zero_gain,
        f"rpart stops at depth {RPART_DEPTH}.": tree.depth > RPART_DEPTH,
        "rpart cannot cut or stop this tree in the same way, so the script prunes to the nearest "
        "number of leaves.": not is_described,
        "rpart cannot fit a target that has only one class.": len(data.classes) == 1,
        "Dates are shown as seconds since 1970.": any(f.kind == "date" for f in data.features),
        "R changes column names that are not plain words.": not _has_r_names(data),
        _GAIN_RATIO: tree.criterion == "gain_ratio",
        _OWN_SPLITS: bool(tree.grown.by_hand[tree.is_split].any()),
    }


def _names(data: Dataset) -> list[str]:
    return [*(feature.name for feature in data.features), str(data.target)]


def _has_r_names(data: Dataset) -> bool:
    return all(map(_PLAIN_R_NAME.fullmatch, _names(data)))


def _has_escapes(data: Dataset) -> bool:
    levels = (level for feature in data.features for level in feature.levels)
    return any(map(is_escaped, (*levels, *data.class_names)))


def _pandas_reading(data: Dataset) -> list[str]:
    lines = [
        f"names = {_names(data)!r}",
        f"rows = pd.read_csv({TRAINING_FILE!r}, header=0, names=names, dtype=str,",
        "                   keep_default_na=False, na_values=[''])",
    ]
    if _has_escapes(data):
        lines += [
            "# An apostrophe keeps a spreadsheet from running some cells as formulas. Remove it.",
            f'rows = rows.replace(r"^\'({FORMULA_START})", r"\\1", regex=True)',
        ]
    lines.append(f"y = rows.pop({_names(data)[-1]!r}){'' if data.classes else '.astype(float)'}")
    for feature in data.features:
        cell = f"rows[{feature.name!r}]"
        if feature.kind == "date":
            since = f"pd.to_datetime({cell}) - pd.Timestamp('1970-01-01')"
            lines.append(f"{cell} = ({since}) / pd.Timedelta(days=1)")
        elif feature.kind == "ordered":
            places = {level: place for place, level in enumerate(feature.levels)}
            lines.append(f"{cell} = {cell}.map({places!r})")
    if named := [f.name for f in data.features if f.kind == "category" and f.levels]:
        lines.append(f"rows = pd.get_dummies(rows, columns={named!r}, prefix_sep=' is ')")
    return [*lines, "X = rows.astype(float)"]


def _r_reading(data: Dataset) -> list[str]:
    lines = [
        f'rows <- read.csv("{TRAINING_FILE}", fileEncoding = "UTF-8-BOM", na.strings = "",',
        '                 colClasses = "character", check.names = FALSE)',
        f"names(rows) <- {_r_vector(_names(data))}",
    ]
    if _has_escapes(data):
        pattern = _r_string(f"^'({FORMULA_START})")
        lines += [
            "# An apostrophe keeps a spreadsheet from running some cells as formulas. Remove it.",
            f'rows[] <- lapply(rows, function(x) sub({pattern}, "\\\\1", x, perl = TRUE))',
        ]
    described = [(f.kind, f.levels) for f in data.features] + [("target", data.class_names)]
    for name, (kind, levels) in zip(_names(data), described, strict=True):
        cell = f"rows[[{_r_string(name)}]]"
        if kind == "date":
            value = f'as.numeric(as.POSIXct({cell}, tz = "UTC"))'
        elif levels:
            # R reads every kind of line break in a cell as the same one.
            read = dict.fromkeys(re.sub(r"\r\n?", "\n", level) for level in levels)
            value = f"{'ordered' if kind == 'ordered' else 'factor'}({cell}, {_r_vector(read)})"
        else:
            value = f"as.numeric({cell})"
        lines.append(f"{cell} <- {value}")
    return lines


def _r_vector(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(_r_string, texts))})"


def _r_string(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{{{ord(c):x}}}" for c in text) + '"'
