from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tests.desks import mixed_frame, sample, uploaded
from treecore import Settings
from treecore.figures.tree_layout import EVERYTHING, Room, centres, page_from, page_showing
from treecore.figures.tree_svg import tree_svg

SMALL = Room(levels=4, across=8)


@pytest.mark.parametrize("settings", [Settings(), Settings.id3()])
def test_no_two_nodes_overlap_and_branches_keep_their_order(settings):
    tree = sample("titanic", settings).study.grown
    page = page_from(tree.root, EVERYTHING)
    widths = dict(zip(page, np.random.default_rng(0).uniform(40, 130, len(page)), strict=True))
    x = centres(page, widths)
    assert len(page) > 300
    for depth in range(tree.depth + 1):
        level = [node.id for node in tree.walk() if node.depth == depth]
        for left, right in pairwise(level):
            assert x[left] + widths[left] / 2 < x[right] - widths[right] / 2


def test_every_node_of_a_large_tree_is_on_some_small_page_with_its_children():
    tree = sample("titanic", Settings()).study.grown
    for node in tree.walk():
        page = page_showing(node, SMALL)
        assert page[node.id] == [child.id for child in node.children]
        assert len(page) <= 15


def test_labels_stay_text_and_long_ones_are_whole_on_hover():
    name = 'a <b>very</b> "long" & awkward column name that will not fit\x0b'
    frame = pd.DataFrame({name: [1, 2], "y": ["<15.75", ">=15.75"]})
    svg = ElementTree.fromstring(tree_svg(uploaded(frame).study.grown))
    texts = ["".join(t.itertext()) for t in svg.iter() if t.tag.endswith("}text")]
    hovers = [t.text for t in svg.iter() if t.tag.endswith("}title")]
    assert {"● <15.75", "▲ >=15.75"} <= set(texts)
    assert any("…" in text for text in texts)
    assert name.strip() in hovers[0]


def test_each_of_eleven_classes_is_named_in_a_leaf_of_its_own_colour():
    frame = mixed_frame(0, rows=22, classes=11).assign(a=lambda f: f.y.str[1:].astype(int))
    tree = uploaded(frame[["a", "y"]], Settings(), test_share=0.0).study.grown
    svg = ElementTree.fromstring(tree_svg(tree))
    marks = {(t.tail.strip(), t.get("fill")) for t in svg.iter() if t.tag.endswith("}tspan")}
    assert len(marks) == len({name for name, _ in marks}) == len({fill for _, fill in marks}) == 11
