"""The map never lies."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.desks import mixed_frame, sample, shown, uploaded, words
from treecore import Settings
from treecore.figures.axes import positions
from treecore.figures.palette import Palette
from treecore.scenes.grow import GrowScene, GrowView
from treecore.scenes.panels import plane_map

PRESETS = [Settings(max_depth=5), Settings.rpart(min_split=6, cp=0), Settings.id3(max_depth=4)]
AXES = [("a", "b"), ("a", "c"), ("c", "d"), ("d", "b")]


def leaves_under(regions, tree, place):
    return [
        leaf
        for leaf in tree.leaf_ids
        for box in regions.get(leaf, [])
        if all(low < at < high for (low, high), at in zip(box, place, strict=True))
    ]


def on_border(regions, place):
    return any(
        at in span
        for boxes in regions.values()
        for box in boxes
        for span, at in zip(box, place, strict=True)
    )


@pytest.mark.parametrize("settings", PRESETS)
@pytest.mark.parametrize("axes", AXES)
@pytest.mark.parametrize("is_slice", [False, True])
def test_a_row_is_solid_exactly_when_it_lies_in_its_own_leaf(settings, axes, is_slice):
    features = ("a", "b", "c", "d") if is_slice else axes
    desk = uploaded(mixed_frame(len(axes[0]) + AXES.index(axes)), settings, features=features)
    desk.change(replace(desk.workspace, axes=axes))
    study, tree = desk.study, desk.study.grown
    for node in [tree.root, *tree.leaves[::5]]:
        plane = GrowScene(study, GrowView()).plane(node)
        regions = plane.regions(tree)
        assert node.id in regions
        drawing = plane_map(study, tree, plane, shows_test=True)
        for data, solid in zip((study.train, study.test), drawing.solid, strict=True):
            places = [positions(a, data.columns[a.index], data.source_rows) for a in plane.axes]
            leaves = tree.leaf_of(data.columns)
            for place, leaf, is_solid in zip(zip(*places, strict=True), leaves, solid, strict=True):
                if not on_border(regions, place):
                    (under,) = leaves_under(regions, tree, place)
                    assert (under == leaf) == is_solid
            assert is_slice or solid.all()


@pytest.mark.parametrize("settings", PRESETS)
def test_the_leaves_tile_the_plane(settings):
    study = uploaded(mixed_frame(9, classes=2), settings).study
    plane = GrowScene(study, GrowView()).plane(study.grown.root)
    regions = plane.regions(study.grown)

    def area(boxes):
        return sum(np.prod([high - low for low, high in box]) for box in boxes)

    covered = sum(area(regions.get(leaf, [])) for leaf in study.grown.leaf_ids)
    assert covered == pytest.approx(area(regions[0]))


def test_a_slice_states_its_values_and_one_click_removes_it():
    desk = sample("titanic")
    scene = GrowScene(desk.study, GrowView()).at_frame(99)
    assert re.search(r"A slice \(.*\) at pclass = \d", words(scene))
    regrown = scene.act("two_features", first=scene.study.axes[0], second=scene.study.axes[1])
    assert set(regrown.workspace.problem.features) == {"age", "sex"}
    assert "slice" not in words(regrown.at_frame(99))


def test_one_feature_and_a_number_give_a_step_function():
    desk = uploaded("x,y / 1,1.5 / 2,1.5 / 3,7.25 / 4,7.25")
    shapes = shown(GrowScene(desk.study, GrowView()).at_frame(99))["figures"]["map"]["layout"][
        "shapes"
    ]
    assert re.fullmatch(r"M[\d.]+,1.5L2.5,1.5M2.5,7.25L[\d.]+,7.25", shapes[-1]["path"])


def test_a_class_has_one_colour_in_map_tree_and_legend():
    desk = uploaded("grade,y / 90,pass / 80,pass / 20,fail / 10,fail")
    scene = GrowScene(desk.study, GrowView()).at_frame(99)
    picture, colour = shown(scene), Palette.of(desk.study.train).colours[1]
    assert (
        '"name":"pass"' in scene.picture().backdrops[0].json.split(colour)[0].rsplit('{"type"')[-1]
    )
    assert re.search(f'color:{colour}"[^>]*>▲</span>pass', picture["html"])
    assert f'<tspan fill="{colour}">▲</tspan> pass' in picture["html"]
    tint = next(
        s for s in picture["figures"]["map"]["layout"]["shapes"] if colour in s["fillcolor"]
    )
    assert tint["path"].startswith("M50.0,")


def test_a_large_table_draws_a_stated_sample_but_counts_every_row():
    desk = uploaded(mixed_frame(1, rows=5000, classes=2), test_share=0.0)
    text = words(GrowScene(desk.study, GrowView()).at_frame(1))
    assert "1,200 of 5,000 rows are drawn" in text
    assert "2,500 · 2,500" in text
