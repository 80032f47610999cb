"""The tree beside the simplest predictors."""

from collections.abc import Sequence
from dataclasses import dataclass

from treecore.explain.arithmetic import counted
from treecore.figures.listing import meter
from treecore.figures.markup import Html, div, span, tag
from treecore.figures.matrices import score_text
from treecore.figures.picture import Canvas
from treecore.scenes.panels import sentence
from treecore.scenes.scene import Scene
from treecore.scoring.baselines import beats, could_be_luck, verdict
from treecore.scoring.metrics import Scores
from treecore.work.judging import SIDES, Rival, judged_side, rivals

MOST_LINES = 40

_IDEAS = {
    "classification": (
        "Asks no questions, and always says the commonest class.",
        "Asks about one feature: whichever gets the most training rows right.",
    ),
    "regression": (
        "Asks no questions, and always says the mean of the training rows.",
        "Asks one question: the best that there is for the training rows.",
    ),
}


@dataclass(frozen=True)
class BaselineView:
    pass


class BaselineScene(Scene[BaselineView]):
    follows_pruning = True

    def html(self, canvas: Canvas) -> Html:
        study, tree = self.study, self.study.tree
        size = f"It has {counted(tree.n_leaves, 'leaf', 'leaves')} and a depth of {tree.depth}."
        entrants = (*rivals(study), Rival("Your tree", (size,), study.outcomes(tree)))
        ideas = (*_IDEAS[study.train.task], "Asks one question after another.")
        worst = max(scores.error or 0.0 for each in entrants for scores in each.scores)
        cards = [
            self._card(each, idea, worst or 1.0) for each, idea in zip(entrants, ideas, strict=True)
        ]
        measure = "Bars show accuracy, so longer is better."
        if not study.train.classes:
            measure = "Bars show the typical error (RMSE), so shorter is better."
        meaning = (
            "A baseline is the simplest thing that could work. "
            "A tree that cannot beat it is not worth its questions."
        )
        return div(
            "stack", sentence(self._sentence(entrants)), cards, div("aside", measure, " ", meaning)
        )

    def _sentence(self, entrants: Sequence[Rival]) -> str:
        side = judged_side(self.study)
        zero, one, tree = (each.scores[side] for each in entrants)
        said = [verdict(tree, zero, one)]
        if not side:
            said.append("There are no test rows, and the training rows flatter the tree.")
        elif all(beats(tree, b) for b in (zero, one)) and (
            could_be_luck(tree, zero) or could_be_luck(tree, one)
        ):
            said.append("But its lead on the test rows is small enough to be luck.")
        return " ".join(said)

    def _card(self, entrant: Rival, idea: str, worst: float) -> Html:
        bars = [
            div("standing " + name.lower(), span("", name), _bar(scores, worst))
            for name, scores in zip(SIDES, entrant.scores, strict=True)
            if scores.data.n_rows
        ]
        lines = list(entrant.rule[:MOST_LINES])
        if len(entrant.rule) > MOST_LINES:
            lines.append(f"Further lines, not shown: {len(entrant.rule) - MOST_LINES:,}.")
        rule = div("scroll rule", (tag("p", line) for line in lines), tabindex=0)
        name = div("", tag("h2", entrant.name), idea)
        return tag("section", name, div("", bars), rule, class_="entrant", aria_label=entrant.name)


def _bar(scores: Scores, worst: float) -> Html:
    share = (scores.error or 0.0) / worst if scores.accuracy is None else scores.accuracy
    return meter(share, score_text(scores))
