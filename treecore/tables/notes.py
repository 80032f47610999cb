"""Collects the sentences that tell a student what was assumed."""

from collections.abc import Iterable, Sequence

_MOST_LISTED = 5
_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    line = " ".join(text[: 4 * _LONGEST_QUOTE].split())
    return f"“{line[: _LONGEST_QUOTE - 1]}…”" if len(line) > _LONGEST_QUOTE else f"“{line}”"


def listed(items: Sequence[object], total: int | None = None) -> str:
    """Join the first few items; `total` is their full number when only some are given."""
    shown = [str(item) for item in items[:_MOST_LISTED]]
    hidden = (len(items) if total is None else total) - len(shown)
    if hidden:
        shown.append(f"{hidden:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def quoted_list(texts: Sequence[str], total: int | None = None) -> str:
    return listed([quoted(text) for text in texts[:_MOST_LISTED]], total or len(texts))


class Remark:
    """A sentence about a column, whose `{columns}` is filled in later.

    Columns that earn the same remark share one note, which takes its example from the first.
    """

    def __init__(self, sentence: str, example: str = "", **facts: object) -> None:
        self.sentence, self.example, self.facts = sentence, example, facts


def column_notes(remarks: Iterable[tuple[str, Remark]]) -> list[str]:
    groups: dict[tuple[object, ...], tuple[Remark, list[str]]] = {}
    for name, remark in remarks:
        key = (remark.sentence, *remark.facts.values())
        groups.setdefault(key, (remark, []))[1].append(name)
    return [
        remark.sentence.format(
            columns=quoted_list(names), example=quoted(remark.example), **remark.facts
        )
        for remark, names in groups.values()
    ]
