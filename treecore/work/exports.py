"""The tree as text and as programs."""

from collections.abc import Callable
from dataclasses import dataclass

from treecore.explain.function import python_function
from treecore.explain.printed import printed_form
from treecore.explain.programs import TRAINING_FILE, Script, rpart_script, sklearn_script
from treecore.explain.rules import rules_text
from treecore.work.study import Study

_BESIDE = f"Save {TRAINING_FILE} in the same folder: it holds the same training rows."


@dataclass(frozen=True)
class Export:
    file_name: str
    language: str | None
    purpose: str
    write: Callable[[Study], Script]
    needs_rows: bool = False  # it reads the training file

    def of(self, study: Study) -> Script:
        return study.remember("export", (study.tree_key, self.file_name), lambda: self.write(study))


EXPORTS = {
    "Rules": Export(
        "rules.txt",
        None,
        "One IF-THEN rule for each leaf, with exact thresholds and where missing values go.",
        lambda study: Script(rules_text(study.tree, study.test), ()),
    ),
    "R's printed form": Export(
        "tree.txt",
        None,
        "The tree as R prints one from rpart: a line for each node, and a star for a leaf.",
        lambda study: Script(printed_form(study.tree), ()),
    ),
    "Python function": Export(
        "predict.py",
        "python",
        "This very tree as a function that needs no library. Give it a dict of column names "
        "and values.",
        lambda study: Script(python_function(study.tree), ()),
    ),
    "scikit-learn script": Export(
        "fit_tree.py",
        "python",
        f"Fits the nearest tree that scikit-learn can. {_BESIDE}",
        lambda study: sklearn_script(study.tree),
        needs_rows=True,
    ),
    "rpart script": Export(
        "fit_tree.R",
        "r",
        f"Fits the nearest tree that R's rpart can. {_BESIDE}",
        lambda study: rpart_script(study.tree),
        needs_rows=True,
    ),
}


def preparation_notes(study: Study) -> list[str]:
    """What the app did to the table, which whoever uses an export must do too."""
    problem, notes = study.workspace.problem, []
    if problem.log_target:
        notes.append(
            f"The tree predicts the natural logarithm of {problem.target}. "
            "Apply exp to get back to the original scale."
        )
    if problem.prices:
        notes.append("The tree asks about features made from the prices, and not about a price.")
    notes += [
        f"In {choice.name}, these values were read as missing, so pass them as missing too: "
        f"{', '.join(choice.missing_codes)}."
        for choice in problem.columns
        if choice.missing_codes and choice.name in problem.features
    ]
    return notes
