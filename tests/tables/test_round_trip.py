"""Generated tables, saved by pandas in many ways, come back as they were."""

import csv
import io
import os
import random

import numpy as np
import pandas as pd
import pytest

from tests.tables.reading import cells, read

WORDS = [
    "red",
    "dark blue",
    "não",
    "São Paulo",
    "a, b",
    "x; y",
    'say "hi"',
    "two\nlines",
    "None",
    "<=50K",
    "a|b",
]


def generated(chance):
    rows = chance.choice([3, 8, 40, 150])
    makers = {
        "count": lambda: chance.randint(-50, 5000),
        "preço": lambda: round(chance.uniform(-100, 9000), 2),
        "tiny value": lambda: chance.gauss(0, 1e-7),
        "label": lambda: chance.choice(WORDS),
        "code": lambda: f"0{chance.randint(100, 999)}",
        "when": lambda: pd.Timestamp("1995-01-01") + pd.Timedelta(days=chance.randint(0, 12000)),
    }
    names = chance.sample(list(makers), chance.randint(1, len(makers)))
    frame = pd.DataFrame({name: [makers[name]() for _ in range(rows)] for name in names})
    for name in names:
        if chance.random() < 0.4:
            frame[name] = frame[name].mask(np.array([chance.random() < 0.2 for _ in range(rows)]))
    return frame.assign(outcome=[chance.choice(["yes", "no"]) for _ in range(rows)])


@pytest.mark.parametrize("seed", range(int(os.environ.get("TREECORE_FUZZ_ROUNDS", "150"))))
def test_text_round_trip(seed):
    chance = random.Random(seed)
    frame = generated(chance)
    separator, ending = chance.choice(",;\t|"), chance.choice(["\n", "\r\n"])
    text = frame.to_csv(
        index=False,
        sep=separator,
        decimal=chance.choice(".,"),
        na_rep=chance.choice(["", "NA", "?", "#N/A"]),
        date_format=chance.choice(["%Y-%m-%d", "%d/%m/%Y", "%d %b %Y", "%B %d, %Y"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=ending,
    )
    title = chance.choice(["", "", f"Survey of 2024{ending}{ending}", f"sep={separator}{ending}"])
    table = read((title + text).encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])))
    assert table.options.separator == separator
    assert cells(table.frame) == cells(frame)


@pytest.mark.parametrize("seed", range(15))
def test_workbook_round_trip(seed):
    chance = random.Random(seed)
    frame, buffer = generated(chance).drop(columns="tiny value", errors="ignore"), io.BytesIO()
    frame.to_excel(
        buffer, index=False, startrow=chance.randint(0, 3), startcol=chance.randint(0, 2)
    )
    assert cells(read(buffer.getvalue()).frame) == cells(frame)
