"""The student's tree beside the greedy tree of the same size."""

from treecore.cart.tree import Tree
from treecore.explain.arithmetic import counted
from treecore.explain.narration import question
from treecore.figures.markup import Html, div, panel, tag
from treecore.figures.matrices import score_text
from treecore.scoring.metrics import outcome
from treecore.work.own_splits import greedy_rival
from treecore.work.study import Study


def scoreboard(study: Study) -> list[Html]:
    rival, measure = greedy_rival(study), "accuracy" if study.train.classes else "RMSE"
    datasets = {"train": study.train} | ({"test": study.test} if study.test.n_rows else {})
    head = ["", "leaves", *(f"{name} {measure}" for name in datasets)]
    rows = [
        tag(
            "tr",
            tag("th", name, scope="row"),
            tag("td", tree.n_leaves),
            (tag("td", tag("b", score_text(outcome(tree, data)))) for data in datasets.values()),
        )
        for name, tree in (("Your tree", study.grown), ("The greedy tree", rival))
    ]
    heading = tag("thead", tag("tr", (tag("th", name, scope="col") for name in head)))
    table = tag("table", heading, tag("tbody", rows), class_="working scoreboard")
    why = div("scroll meaning", explanation(study, rival))
    return [panel("Scoreboard", table), panel("Why", why, class_="wide")]


def explanation(study: Study, rival: Tree) -> str:
    yours, greedy = (tree.grown.error[tree.leaf_ids].sum() for tree in (study.grown, rival))
    margin = 1e-9 * rival.grown.error[0]
    stopped = ""
    if rival.n_leaves < study.grown.n_leaves and greedy > 0:
        stopped = f" It stopped at {counted(rival.n_leaves, 'leaf', 'leaves')}."
    method = "The greedy method takes whichever split gains most right now, and never looks ahead."
    if yours > greedy + margin:
        return (
            f"The greedy tree fits the training rows better, so far. {method} To beat it, find a "
            "split that gains little by itself but sets up very good ones below it."
        )
    if yours >= greedy - margin:
        return f"It is a draw on the training rows. {method}{stopped}"
    if sacrifice := _sacrifice(study):
        return (
            f"You beat the greedy tree on the training rows. {method}{stopped} Your “{sacrifice}” "
            "was not a split that it would take, but it set up better splits below it."
        )
    return (
        f"You beat the greedy tree on the training rows. {method}{stopped} You spent your leaves "
        "in other places, where they removed more error."
    )


def _sacrifice(study: Study) -> str | None:
    """The first split of the student's that the algorithm would pass over, with splits below."""
    for own in study.workspace.own:
        node = study.grown.find(own.path)
        if own.by_student and node and not all(child.is_leaf for child in node.children):
            candidates = study.candidates(node)
            best = candidates.gain[candidates.best[:1]].max(initial=0.0)
            if node.gain <= candidates.tolerance or node.gain < best - candidates.tolerance:
                return question(study.train, node.rule)
    return None
