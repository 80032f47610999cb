"""Turns a column of words into categories, joining spellings of the same label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treecore.tables.cells import Indices, Texts, content, mask
from treecore.tables.notes import Remark, quoted_list

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width letters to ASCII
_SPACES = re.compile("[ \xa0\u2007\u202f]+")
_GENOTYPE = re.compile(r"(?:([a-z])\1[ /]?)+")
_INITIALS = ({"m", "f"}, {"m", "w"}, {"m", "k"}, {"y", "n"}, {"s", "n"}, {"t", "f"}, {"t", "n"})
# More than this are identifiers or free text, which stay as written and unsorted.
_MOST_LABELS = 10_000


def categories(
    labels: Texts, codes: Indices, known: Sequence[str] = ()
) -> tuple["pd.Categorical[str]", list[Remark]]:
    """Build a category column from distinct labels and each row's place among them (-1 if none).

    A label that is another spelling of a `known` one takes that spelling.
    """
    remarks: list[Remark] = []
    if known or len(labels) <= _MOST_LABELS:
        labels, keys = _composed_and_keys(labels)
        if known or len(keys.unique()) < len(keys):
            spellings = labels.to_pylist()
            counts = np.bincount(codes[codes >= 0], minlength=len(labels))
            if known:
                renamed = _onto_known(spellings, keys.to_pylist(), known, remarks)
            else:
                renamed = _commonest(spellings, keys.to_pylist(), counts.tolist(), remarks)
            labels = pa.array(renamed, pa.string())
        joined = labels.unique().sort()
        labels, codes = joined, recoded(codes, pc.index_in(labels, joined).to_numpy())
    levels = pd.Index(pd.array(labels, dtype="str"))
    return pd.Categorical.from_codes(codes, levels, validate=False), remarks


def recoded(codes: Indices, new_codes: Indices) -> Indices:
    narrowest = np.min_scalar_type(-len(new_codes) - 2)  # as pandas will store them
    return cast(Indices, np.concatenate([new_codes, [-1]]).astype(narrowest).take(codes))


def label_key(label: str) -> str:
    """What is left of a label when its spelling is set aside."""
    folded = _composed(label).translate(_NARROW).strip().lower()
    return folded.rstrip(".") or folded


def name_key(name: str) -> str:
    """A column name without its capitals or the way that its words are joined."""
    return re.sub(r"[\s_]+", " ", label_key(name))


def _composed(label: str) -> str:
    """The label with each accent and space in its usual form. On a page it looks the same."""
    return _SPACES.sub(" ", unicodedata.normalize("NFC", label))


def _composed_and_keys(labels: Texts) -> tuple[Texts, Texts]:
    if content(labels).tobytes().isascii():  # the same as label_key, a column at a time
        labels = pc.replace_substring_regex(labels, "  +", " ")
        lower = pc.ascii_lower(labels)
        bare = pc.ascii_rtrim(lower, ".")
        return labels, pc.if_else(mask(pc.equal(bare, "")), lower, bare)
    composed = list(map(_composed, labels.to_pylist()))
    return pa.array(composed, pa.string()), pa.array(map(label_key, composed), pa.string())


def _commonest(
    labels: list[str], keys: list[str], counts: list[int], remarks: list[Remark]
) -> list[str]:
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for label, key, count in zip(labels, keys, counts, strict=True):
        groups[key][label] = groups[key].get(label, 0) + count
    clashes = {key: list(group) for key, group in groups.items() if len(group) > 1}
    is_initials = set(groups) in _INITIALS
    coded = {key for key, group in clashes.items() if not is_initials and _case_matters(key, group)}
    if coded:
        remarks.append(
            Remark(
                "In {columns}, {labels} look like codes whose capitals matter, so they stay apart.",
                labels=quoted_list(next(group for key, group in clashes.items() if key in coded)),
            )
        )
    chosen = {
        key: max(groups[key], key=groups[key].__getitem__) for key in clashes if key not in coded
    }
    if chosen:
        key, label = next(iter(chosen.items()))
        sentence = (
            "In {columns}, {labels} were read as one label, {example}."
            if len(chosen) == 1
            else "In {columns}, {labels} were read as one label, {example}. In all, {count:,} "
            "labels had more than one spelling."
        )
        remarks.append(Remark(sentence, label, labels=quoted_list(clashes[key]), count=len(chosen)))
    return [chosen.get(key, label) for label, key in zip(labels, keys, strict=True)]


def _case_matters(key: str, spellings: list[str]) -> bool:
    if len({word.translate(_NARROW).rstrip(".") for word in spellings}) == 1:
        return False
    if len(key) == 1 or _GENOTYPE.fullmatch(key):
        return True
    # Slips of the shift key give yes, Yes and YES; codes give mW and a3Fx.
    mixed = any(word not in (word.lower(), word.upper(), word.capitalize()) for word in spellings)
    return mixed and (len(key) == 2 or (key.isalnum() and not key.isalpha()))


def _onto_known(
    labels: list[str], keys: list[str], known: Sequence[str], remarks: list[Remark]
) -> list[str]:
    owners: dict[str, list[str]] = defaultdict(list)
    for level in known:
        owners[label_key(level)].append(level)
    renamed = [
        owners[key][0] if len(owners[key]) == 1 and not _GENOTYPE.fullmatch(key) else label
        for label, key in zip(labels, keys, strict=True)
    ]
    if changed := [old for old, new in zip(labels, renamed, strict=True) if old != new]:
        sentence = "In {columns}, the training file's spelling was used for {labels}."
        remarks.append(Remark(sentence, labels=quoted_list(changed)))
    return renamed
