import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from tests.desks import mixed_frame, sample, shown, uploaded, words
from treecore import InputError
from treecore.figures.palette import Palette
from treecore.scenes.baselines import BaselineScene, BaselineView
from treecore.scenes.curves import CurveScene, CurveView
from treecore.scenes.importance import ImportanceScene, ImportanceView
from treecore.scenes.matrices import MatrixScene, MatrixView
from treecore.scenes.resamples import ResampleScene, ResampleView
from treecore.scoring.baselines import could_be_luck
from treecore.scoring.metrics import Scores
from treecore.work import judging
from treecore.work.workspace import Pruning

ALL_CURVES = CurveView(shown=("roc", "gains", "lift", "profit"))


def cut_at(study, *paths):
    return study.of(study.workspace.with_pruning(Pruning(toggled=paths)))


def held_back(study):
    frame = study.frame.iloc[study.test.source_rows]
    return frame, frame[study.workspace.problem.target]


def test_class_figures_are_scikit_learns():
    study = sample("penguins").study
    frame, truth = held_back(study)
    said = study.tree.predict(frame)
    text = words(MatrixScene(study, MatrixView()).act("more"))
    assert f"Accuracy {metrics.accuracy_score(truth, said):.1%}" in text
    figures = metrics.precision_recall_fscore_support(truth, said, average=None)[:3]
    for name, *each in zip(study.train.class_names, *figures, strict=True):
        assert " ".join([name, *(f"{figure:.1%}" for figure in each)]) in text


def test_regression_figures_are_scikit_learns():
    study = sample("hitters").study
    frame, truth = held_back(study)
    said, scene = study.tree.predict(frame), MatrixScene(study, MatrixView()).act("more")
    assert f"RMSE {metrics.root_mean_squared_error(truth, said):.0f}" in words(scene)
    assert f"MAE {metrics.mean_absolute_error(truth, said):.0f}" in words(scene)
    assert f"R² {metrics.r2_score(truth, said):.3f}" in words(scene)
    residuals = shown(scene)["figures"]["Test residuals"]["data"][0]["y"]
    assert sorted(residuals) == pytest.approx(sorted(truth - said))


def test_a_cell_lists_exactly_its_rows_and_pages_through_them():
    study = sample("titanic").study
    frame, truth = held_back(study)
    expected = frame.index[(truth == "died") & (study.tree.predict(frame) == "died")] + 1
    scene, listed = MatrixScene(study, MatrixView()).act("cell", side=1, truth=0, predicted=0), []
    for page in range(5):
        table = shown(scene.act("page", page=page))["html"].split("really died, predicted died<")[1]
        rows = table.split("</table>")[0].split('<th scope="row">')[1:]
        listed += [int(row.split("<")[0].replace(",", "")) for row in rows]
    assert listed == expected.tolist()
    assert scene.act("cell", side=1, truth=0, predicted=0).view.cell is None


def test_a_cut_tree_is_judged_as_it_stands_and_undefined_figures_say_why():
    stump = cut_at(sample("titanic").study, ())
    text = words(MatrixScene(stump, MatrixView(shows_more=True, shows_arithmetic=True)))
    assert "does not beat ZeroR" in text
    assert "survived 0 ÷ 0 = undefined 0 ÷ 350 = 0.0%" in text
    assert "No row was predicted to be “survived”, so it has no precision." in text
    assert "ZeroR" not in words(MatrixScene(sample("titanic").study, MatrixView()))


def test_titanics_baselines():
    text = words(BaselineScene(sample("titanic", test_share=0.0).study, BaselineView()))
    assert "Train 61.8% Always predict died." in text
    assert "Train 78.0% If sex is female, predict survived." in text
    assert "There are no test rows" in text


def test_luck_is_a_paired_t_statistic_below_two():
    data, verdicts = sample("hitters").study.test, set()
    for seed in range(30):
        errors = np.random.default_rng(seed).normal(size=(2, data.n_rows)) * [[1], [1.25]]
        statistic = stats.ttest_rel(errors[1] ** 2, errors[0] ** 2).statistic
        verdicts.add(could_be_luck(*(Scores(data, data.y + each) for each in errors)))
        assert could_be_luck(*(Scores(data, data.y + each) for each in errors)) == (statistic <= 2)
    assert verdicts == {True, False}


@pytest.mark.parametrize("percent", [0, 20, 50, 90, 101])
def test_one_threshold_moves_every_curve_and_the_matrices(percent):
    study = sample("titanic").study
    frame, truth = held_back(study)
    chance = study.tree.predict_proba(frame)["survived"]
    scene = CurveScene(study, ALL_CURVES).act("threshold", value=percent)
    scene = scene.act("payoff", outcome="true_positive", value="5")
    scene = scene.act("payoff", outcome="true_negative", value="−0.5")
    tn, fp, fn, tp = metrics.confusion_matrix(truth == "survived", chance >= percent / 100).ravel()
    called, found, figures = (tp + fp) / len(truth), tp / (tp + fn), shown(scene)["figures"]
    rings = {kind: figure["data"][-1] for kind, figure in figures.items()}
    rings = {kind: (*ring["x"][-1:], *ring["y"][-1:]) for kind, ring in rings.items()}
    assert rings["roc"] == pytest.approx((fp / (fp + tn), found))
    assert rings["gains"] == pytest.approx((called, found))
    assert rings["lift"] == (pytest.approx((called, found / called)) if called else ())
    assert rings["profit"] == pytest.approx((called, (5 * tp - fp - tn / 2) * 100 / len(truth)))
    assert f"survived {tp} {fn} ● died {fp} {tn}" in words(scene)
    assert f"test AUC {metrics.roc_auc_score(truth == 'survived', chance):.3f}" in words(scene)


def test_the_best_threshold_is_chosen_on_the_training_rows():
    scene = CurveScene(sample("titanic").study, ALL_CURVES)
    scene = scene.act("payoff", outcome="false_positive", value="-4").act("best")
    leaves = [leaf.counts for leaf in scene.study.tree.leaves]
    best = sum(max(survived - 4 * died, 0) for died, survived in leaves)
    assert f"profit {best} " in words(scene)
    with pytest.raises(InputError, match="not an amount"):
        scene.act("payoff", outcome="false_positive", value="lots")


def test_any_class_can_be_the_positive_one():
    study = sample("penguins").study
    frame, truth = held_back(study)
    area = metrics.roc_auc_score(truth == "Adelie", study.tree.predict_proba(frame)["Adelie"])
    scene = CurveScene(study, CurveView()).act("positive", value=0)
    assert f"test AUC {area:.3f}" in words(scene)
    assert "the rest" in words(scene)
    assert scene.act("point", kind="roc", x=1, y=1).view.threshold == 0


def test_unused_features_are_named():
    study = cut_at(sample("titanic").study, (0,), (1,))
    text = words(ImportanceScene(study, ImportanceView()))
    assert "sex 100.0%" in text
    assert "never asks about pclass age sibsp parch fare embarked" in text


def test_resampled_trees_are_pruned_as_the_students_is():
    study = cut_at(sample("penguins").study, (0,), (1,))
    assert {tree.n_leaves for tree in judging.forest(study, 0).resamples.trees} == {2}


def test_a_large_table_gets_smaller_resamples_and_says_so():
    scene = ResampleScene(uploaded(mixed_frame(0, rows=40_000)).study, ResampleView())
    assert {tree.data.n_rows for tree in scene.forest.resamples.trees} == {25_000}
    assert "only 12 resamples, each of 25,000 rows and not 28,000" in words(scene)


def test_the_vote_map_shows_the_trees_averaged_probabilities():
    scene = ResampleScene(sample("penguins").study, ResampleView(shows_vote=True))
    tiles = next(t for t in shown(scene)["figures"]["vote"]["data"] if t.get("type") == "heatmap")
    frame = scene.study.frame.dropna()
    vote = sum(tree.predict_proba(frame) for tree in scene.forest.resamples.trees).to_numpy()
    colours = Palette.of(scene.study.train).colours
    for x, y, winner in zip(
        frame.bill_length_mm, frame.flipper_length_mm, vote.argmax(1), strict=True
    ):
        tile = tiles["z"][np.searchsorted(tiles["y"], y) - 1][np.searchsorted(tiles["x"], x) - 1]
        red, green, blue = bytes.fromhex(colours[winner][1:])
        assert tiles["colorscale"][2 * int(tile)][1].startswith(f"rgba({red},{green},{blue},")
