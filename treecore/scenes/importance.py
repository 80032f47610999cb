"""Which features matter, measured in two ways."""

from dataclasses import dataclass

from treecore.explain.arithmetic import amount, fixed, percent
from treecore.figures.listing import listing, meter
from treecore.figures.markup import Content, Html, div, panel, shorten, span, tag
from treecore.figures.picture import Canvas
from treecore.scenes.panels import sentence
from treecore.scenes.scene import Scene
from treecore.scoring.importance import MOST_ROWS_SHUFFLED, Importance, impurity_importance
from treecore.work.judging import shuffled_importance


@dataclass(frozen=True)
class ImportanceView:
    pass


class ImportanceScene(Scene[ImportanceView]):
    follows_pruning = True

    def html(self, canvas: Canvas) -> Html:
        impurity = impurity_importance(self.study.tree)
        if self.study.tree.n_leaves == 1:
            return sentence("This tree is a single leaf, so it uses none of the features.")
        top = impurity.ranked[0]
        lead = "None of this tree's splits makes its rows any purer."
        if impurity.values[top]:
            lead = (
                f"The tree leans most on {shorten(impurity.features[top], 40)}: its questions "
                f"remove {percent(impurity.values[top])} of all the impurity that the tree removes."
            )
        return div(
            "stack",
            sentence(lead),
            panel("The features that it uses", div("scroll", self._table(impurity), tabindex=0)),
            self._unused(impurity),
            (div("aside", note) for note in self._notes()),
        )

    def _table(self, impurity: Importance) -> Html:
        error = "the error rate" if self.study.train.classes else "the RMSE"
        heads: list[Content] = [
            "Feature",
            [tag("b", "By impurity"), div("", "its share of the impurity that the splits remove")],
        ]
        shuffled = []
        for rows, rises in zip(("training", "test"), shuffled_importance(self.study), strict=True):
            if rises:
                shuffled.append(rises)
                meaning = f"how far {error} rises when its column is shuffled"
                heads.append([tag("b", f"By permutation, on {rows} rows"), div("", meaning)])
        most = max(float(rises.values.max()) for rises in shuffled)
        lines = (
            [
                span("label", shorten(name, 32), title=name),
                meter(
                    impurity.values[f] / (impurity.values.max() or 1),
                    percent(impurity.values[f], 1),
                ),
                *(meter(r.values[f] / most if most > 0 else 0, self._rise(r, f)) for r in shuffled),
            ]
            for f in impurity.ranked
            if (name := impurity.features[f]) not in impurity.unused
        )
        return div("importance", listing(heads, lines, texts=range(len(heads))))

    def _rise(self, rises: Importance, feature: int) -> Content:
        rise, spread = rises.values[feature], 0 if rises.spread is None else rises.spread[feature]
        if self.study.train.classes:
            rise_text, spread_text = (fixed(round(100 * v, 1), 1) for v in (rise, spread))
            return [rise_text, span("aside", f" ± {spread_text} points")]
        return [amount(rise), span("aside", f" ± {amount(spread)}")]

    def _unused(self, impurity: Importance) -> Html | None:
        if not (impurity.unused or impurity.stand_ins):
            return None
        lines = []
        if impurity.unused:
            lines += [
                div("names", (span("", shorten(n, 40), title=n) for n in impurity.unused)),
                div(
                    "aside",
                    "Unused does not mean useless: a feature is also passed over when another "
                    "one says the same thing first.",
                ),
            ]
        if impurity.stand_ins:
            names = ", ".join(impurity.stand_ins)
            lines.append(
                div("", f"Used only as stand-ins (surrogates) for a missing value: {names}.")
            )
        return panel("The features that it never asks about", lines)

    def _notes(self) -> list[str]:
        notes = [
            "Each column is shuffled five times; ± is the standard deviation. A rise near or "
            "below 0 means that the tree does as well without the feature on those rows."
        ]
        if max(self.study.train.n_rows, self.study.test.n_rows) > MOST_ROWS_SHUFFLED:
            notes.append(f"Shuffling uses a random sample of at most {MOST_ROWS_SHUFFLED:,} rows.")
        return notes
