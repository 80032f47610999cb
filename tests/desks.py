"""Desks to test with, and a way to read what a scene shows."""

import json
import re
from html import unescape

import numpy as np
import pandas as pd

from treecore.work.desk import Desk
from treecore.work.workspace import Source


def sample(name, settings=None, **problem):
    desk = Desk.first()
    desk.open(Source("shape" if name in ("xor", "moons", "sine") else "sample", name))
    return _set(desk, settings, problem)


def uploaded(table, settings=None, **problem):
    """`table` is a frame, or rows separated by " / "."""
    desk = Desk.first()
    text = table.replace(" / ", "\n") if isinstance(table, str) else table.to_csv(index=False)
    desk.upload("mine.csv", text.encode())
    return _set(desk, settings, problem)


def _set(desk, settings, problem):
    workspace = desk.workspace.with_problem(**problem)
    desk.change(workspace.with_settings(settings) if settings else workspace)
    return desk


def mixed_frame(seed, rows=150, classes=3):
    """Synthetic rows with numbers, categories and holes in each. `classes=0` gives a number."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=rows).round(1), random.integers(0, 6, rows).astype(float)
    c = random.integers(0, 5, rows)
    signal = a + b / 2 + c % 2 + random.normal(size=rows)
    frame = pd.DataFrame({"a": a, "b": b + (a > 0), "c": np.array(list("pqrst"))[c]})
    frame["d"] = np.where(a + random.normal(size=rows) > 0, "up", "down")
    frame = frame.mask(random.random(frame.shape) < 0.12)
    ranks = signal.argsort().argsort() * classes // rows
    return frame.assign(y=[f"k{rank}" for rank in ranks] if classes else signal.round(2))


def shown(scene):
    return json.loads(scene.picture().json)


def words(scene):
    """The picture's text, without markup or hovers."""
    html = re.sub(r"<title>.*?</title>", "", shown(scene)["html"], flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())
