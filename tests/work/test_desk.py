import numpy as np
import pytest

from tests.desks import mixed_frame, sample, uploaded
from treecore import InputError, Settings
from treecore.scenes.grow import GrowScene, GrowView
from treecore.work import study
from treecore.work.presets import PRESETS
from treecore.work.store import Store
from treecore.work.workspace import OwnSplit, Pruning, Source


def test_a_refused_upload_or_choice_loses_nothing():
    desk = uploaded(mixed_frame(0))
    before = desk.workspace, desk.shelf
    with pytest.raises(InputError):
        desk.upload("empty.csv", b"")
    with pytest.raises(InputError, match="at least one feature"):
        desk.change(desk.workspace.with_problem(features=()))
    assert (desk.workspace, desk.shelf) == before


def test_cuts_do_not_follow_to_other_data_or_settings():
    desk = sample("titanic")
    cut = desk.workspace.with_pruning(Pruning(1, ((0,),)))
    assert cut.with_settings(Settings()).pruning == Pruning()
    assert cut.with_problem(seed=5).pruning == Pruning()
    assert cut.with_problem(seed=0) == cut


def test_a_criterion_for_classes_gives_way_on_a_numeric_target():
    desk = sample("tennis", Settings.id3())
    desk.open(Source("sample", "hitters"))
    assert desk.study.grown.criterion == "squared_error"
    assert desk.workspace.settings.categories == "branches"


def test_nothing_from_an_upload_enters_the_shared_store(monkeypatch):
    desk = uploaded(mixed_frame(0))
    monkeypatch.setattr(study, "PUBLIC", None)
    assert GrowScene(desk.study, GrowView()).at_frame(1).picture().backdrops


def test_the_store_is_bounded_in_bytes():
    store, made = Store(megabytes=1), []

    def get(key):
        store.get("array", key, lambda: made.append(key) or np.zeros(50_000))

    for key in (1, 2, 1, 3, 1, 2):
        get(key)
    assert made == [1, 2, 3, 2]


def test_own_splits_hold_the_same_rows_under_every_preset():
    desk = sample("iris", test_share=0.0)
    # The left child has the later classes, so rpart would put it on the right.
    own = (
        OwnSplit((), "sepal_width", 3.05, by_student=True),
        OwnSplit((0,), "petal_length", 4.75, by_student=True),
    )
    desk.change(desk.workspace.with_own(own, by_hand=True))
    frame = desk.study.frame
    is_narrow, is_short = frame["sepal_width"] <= 3.05, frame["petal_length"] <= 4.75
    sizes = [(is_narrow & is_short).sum(), (is_narrow & ~is_short).sum(), (~is_narrow).sum()]
    for settings in PRESETS.values():
        desk.change(desk.workspace.with_settings(settings))
        assert [leaf.n_rows for leaf in desk.study.tree.leaves] == sizes
