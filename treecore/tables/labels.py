"""Turns a column of words into categories, joining spellings of the same label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treecore.tables.cells import Indices, Texts, content, mask
from treecore.tables.notes import Remark, quoted_list

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width letters to ASCII
_GENOTYPE = re.compile(r"(?:([a-z])\1[ /]?)+")
_INITIALS = ({"m", "f"}, {"m", "w"}, {"m", "k"}, {"y", "n"}, {"s", "n"}, {"t", "f"}, {"t", "n"})
_MOST_SORTED = 10_000


def categories(
    labels: Texts, codes: Indices, known: Sequence[str] = ()
) -> tuple[pd.Series, list[Remark]]:
    """Build a category column from distinct labels and each row's place among them (-1 if none).

    A label that is another spelling of a `known` one takes that spelling.
    """
    remarks: list[Remark] = []
    labels, keys = _composed_and_keys(labels)
    clashes = len(keys.unique()) < len(keys)
    if known or clashes or len(labels.unique()) < len(labels):
        spellings = labels.to_pylist()
        counts = np.bincount(codes[codes >= 0], minlength=len(labels))
        if known:
            renamed = _onto_known(spellings, keys.to_pylist(), known, remarks)
        else:
            renamed = _commonest(spellings, keys.to_pylist(), counts.tolist(), remarks)
        joined = pa.array(renamed, pa.string()).dictionary_encode()
        labels, codes = joined.dictionary, recoded(codes, joined.indices.to_numpy())
    if len(labels) <= _MOST_SORTED:  # more are names or free text, which no one looks through
        order = pc.array_sort_indices(labels).to_numpy()
        labels, codes = labels.take(order), recoded(codes, order.argsort())
    levels = pd.Index(pd.array(labels, dtype="str"))
    return pd.Series(pd.Categorical.from_codes(codes, levels, validate=False)), remarks


def recoded(codes: Indices, new_codes: Indices) -> Indices:
    return np.append(new_codes.astype(np.intp), -1)[codes]


def label_key(label: str) -> str:
    """What is left of a label or a column name when its spelling is set aside."""
    folded = unicodedata.normalize("NFC", label).translate(_NARROW).strip().lower()
    return folded.rstrip(".") or folded


def _composed_and_keys(labels: Texts) -> tuple[Texts, Texts]:
    if content(labels).tobytes().isascii():  # the same as label_key, a column at a time
        lower = pc.ascii_lower(labels)
        bare = pc.ascii_rtrim(lower, ".")
        return labels, pc.if_else(mask(pc.equal(bare, "")), lower, bare)
    composed = [unicodedata.normalize("NFC", label) for label in labels.to_pylist()]
    return pa.array(composed, pa.string()), pa.array(map(label_key, composed), pa.string())


def _commonest(
    labels: list[str], keys: list[str], counts: list[int], remarks: list[Remark]
) -> list[str]:
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for label, key, count in zip(labels, keys, counts, strict=True):
        groups[key][label] = groups[key].get(label, 0) + count
    clashes = {key: list(group) for key, group in groups.items() if len(group) > 1}
    coded = {
        key
        for key, group in clashes.items()
        if _case_matters(key, group, set(groups) if len(groups) < 3 else set())
    }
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


def _case_matters(key: str, spellings: list[str], all_keys: set[str]) -> bool:
    if len(key) == 1:
        return not (len(all_keys) == 2 and all_keys in _INITIALS)
    if _GENOTYPE.fullmatch(key):
        return True
    # Slips of the shift key give yes, Yes and YES; codes give mW and a3Fx.
    mixed = any(
        not (word.islower() or word.isupper() or word.istitle())
        for word in spellings
        if word.lower() != word.upper()
    )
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
