"""The split search against brute force."""

import numpy as np
import pytest

from tests.cart import naive
from tests.cart.tables import random_data, tree_of
from treecore import Settings, grow

TARGETS = [(0, "squared_error")]
TARGETS += [(k, name) for k in (2, 4) for name in ("gini", "entropy", "gain_ratio")]
WAYS = [{}, {"missing": "surrogates", "left_child": "low_mean"}, {"categories": "branches"}]


@pytest.mark.parametrize(("classes", "criterion"), TARGETS)
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("seed", range(3))
def test_every_candidate_is_listed_once_with_its_true_figures(classes, criterion, way, seed):
    settings = Settings(criterion, max_depth=2, min_leaf=1 + 2 * seed, **way)
    for step in grow(random_data(seed, classes, rows=40), settings).steps[:3]:
        candidates = step.candidates
        data, y = candidates.data, candidates.data.y.tolist()
        listed = [[] for _ in data.features]
        rules = candidates.rules(np.arange(len(candidates)))
        for rule, row in zip(rules, candidates.to_frame().itertuples(), strict=True):
            children = naive.children_of(rule, data)
            listed[rule.feature].append(frozenset(children))
            groups = [[y[r] for r in child] for child in children]
            figures = naive.gain_and_score(criterion, y, children)
            assert (row.gain, candidates.score[row.Index]) == pytest.approx(figures, abs=1e-11)
            assert row.child_rows == list(map(len, groups))
            impurities = [naive.impurity(criterion, group) for group in groups]
            assert row.child_impurities == pytest.approx(impurities, abs=1e-11)
            if classes:
                assert row.child_counts == [[g.count(k) for k in range(classes)] for g in groups]
            else:
                assert row.child_means == pytest.approx(list(map(np.mean, groups)))
            assert row.allowed == (min(row.child_rows) >= settings.min_leaf) == (not row.why_not)
        for feature, column, found in zip(data.features, data.columns, listed, strict=True):
            assert len(found) == len(set(found))
            assert set(found) == naive.partitions(feature, column.tolist(), settings)


@pytest.mark.parametrize(("classes", "criterion"), TARGETS)
@pytest.mark.parametrize("way", [*WAYS, {"categories": "ordered", "min_leaf": 3}])
def test_the_recorded_winner_is_the_first_of_the_best_candidates(classes, criterion, way):
    for seed, levels in enumerate([4, 9, 25]):
        data = random_data(seed, classes, levels=levels)
        for step in grow(data, Settings(criterion, **way)).steps:
            if step.rule:
                candidates = step.candidates
                winner = candidates.rule(candidates.best[0])
                mirror = [winner.mirrored()] if "left_child" in way else []
                assert repr(step.rule._replace(surrogates=())) in map(repr, [winner, *mirror])
                assert step.node.gain == pytest.approx(candidates.gain[candidates.best[0]])
                assert candidates.leaders[0] == candidates.best[0]
                assert candidates.rank_of(candidates.score[candidates.best[-1]]) == 1


@pytest.mark.parametrize(("classes", "criterion"), TARGETS[:3])
@pytest.mark.parametrize("seed", range(4))
def test_ordering_the_levels_finds_the_best_subset_as_its_note_promises(classes, criterion, seed):
    data, settings = random_data(seed, classes, levels=8), Settings(criterion, max_depth=0)
    candidates = grow(data, settings).steps[0].candidates
    every = naive.partitions(data.features[1], data.columns[1].tolist(), settings)
    best = max(naive.gain_and_score(criterion, data.y.tolist(), children)[0] for children in every)
    assert candidates.gain[candidates.spans[1]].max() == pytest.approx(best)
    assert "always holds the best subset" in candidates.notes[0]


def test_above_twelve_levels_a_shortcut_is_taken_and_said():
    def candidates(levels):
        names = [f"l{n % levels}" for n in range(39)]
        return tree_of(c=names, y=list("abc") * 13).steps[0].candidates

    assert (len(candidates(12)), candidates(12).notes) == (2047, ())
    assert len(candidates(13)) == 12
    assert "13 levels of c" in candidates(13).notes[0]
    assert "may miss the best subset" in candidates(13).notes[0]


@pytest.mark.parametrize("settings", [Settings(), Settings.id3(), Settings.rpart()])
@pytest.mark.parametrize("y", ["aaaa", "abab", "abca"])
def test_a_node_with_no_candidates_lists_none(settings, y):
    tree = tree_of(settings, x=[1] * 4, c=["k"] * 4, gone=[np.nan] * 4, no=[None] * 4, y=list(y))
    candidates = tree.steps[0].candidates
    assert (len(candidates), candidates.leaders, tree.steps[0].ties) == (0, [], [])
    assert candidates.to_frame().empty


@pytest.mark.parametrize("settings", [Settings(), Settings("entropy"), Settings.id3()])
def test_a_table_of_one_class_has_candidates_that_gain_nothing(settings):
    frame = tree_of(settings, x=[1, 2], c=["u", "v"], y=["a", "a"]).steps[0].candidates.to_frame()
    assert frame["gain"].tolist() == [0, 0]
    assert frame["child_counts"].tolist() == [[[1], [1]]] * 2
