"""Everything that follows from a workspace, each part computed when it is first needed."""

import io
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from treecore.cart.arrays import Ints
from treecore.cart.candidates import Candidates
from treecore.cart.dataset import Dataset
from treecore.cart.grow import grow
from treecore.cart.holdout import Holdout, train_test_split
from treecore.cart.prune import PruningPath, pruning_path
from treecore.cart.tree import Node, Step, Tree
from treecore.errors import InputError
from treecore.scoring.metrics import Outcome, deepest_nodes, outcome
from treecore.tables.columns import apply_choices, log_target
from treecore.tables.prices import PriceRecipe, price_features
from treecore.tables.read import read_table
from treecore.tables.samples import load_sample
from treecore.tables.shapes import make_shape
from treecore.tables.table import Table
from treecore.work.lazy import cached_property
from treecore.work.opening import PRICE_SAMPLES, opening_problem
from treecore.work.store import Store, Value
from treecore.work.workspace import Problem, Pruning, Source, Workspace

CLASS_MEGABYTES = 256
# Only what follows from samples and shapes goes here, so a whole class can share it.
PUBLIC = Store(CLASS_MEGABYTES)

Report = Callable[[str, float], None]  # what is being done, and the share of it that is done


@dataclass(frozen=True, eq=False)
class Shelf:
    """One student's uploaded file, and the results that nobody else may see."""

    source: Source | None = None
    content: bytes = b""
    store: Store = field(default_factory=lambda: Store(megabytes=48, keep_latest=True))
    class_store: Store | None = None  # where the file is the teacher's, and so everybody's

    @classmethod
    def holding(cls, name: str, content: bytes) -> Self:
        return cls(Source.of_file(name, content), content)

    def has(self, source: Source) -> bool:
        return source.kind != "file" or bool(self.source and self.source.digest == source.digest)

    def store_for(self, source: Source) -> Store:
        if source.kind == "file":
            return self.class_store or self.store
        return PUBLIC if source.kind == "sample" or source.size <= 10_000 else self.store

    def table(self, source: Source, report: Report) -> Table:
        def load() -> Table:
            if source.kind == "sample":
                return load_sample(source.name)
            if source.kind == "shape":
                return make_shape(source.name, source.size, source.noise, source.seed)
            if not self.has(source):
                raise InputError(f"This work needs the file “{source.name}”. Upload it again.")
            file = io.BytesIO(self.content)
            return read_table(file, source.reading, progress=lambda done: report("Reading", done))

        return self.store_for(source).get("table", source, load)


def quietly(task: str, done: float) -> None:
    pass


def first_problem(
    source: Source, shelf: Shelf, report: Report = quietly, prices: PriceRecipe | None = None
) -> Problem:
    """The choices that a table starts with."""
    frame = shelf.table(source, report).frame
    return opening_problem(source, frame, prices or PRICE_SAMPLES.get(source))


@dataclass(frozen=True, eq=False)
class Study:
    workspace: Workspace
    shelf: Shelf = field(default_factory=Shelf)
    report: Report = quietly

    @classmethod
    def of_sample(cls, name: str) -> Self:
        shelf = Shelf()
        return cls(Workspace(first_problem(Source("sample", name), shelf)), shelf)

    def of(self, workspace: Workspace) -> Self:
        return replace(self, workspace=workspace)

    def remember(
        self, name: str, key: object, make: Callable[[], Value], is_private: bool = False
    ) -> Value:
        """Cache a result. `key` holds whatever it depends on besides the problem."""
        problem = self.workspace.problem
        store = self.shelf.store if is_private else self.shelf.store_for(problem.source)
        return store.get(name, (problem, key), make)

    @cached_property
    def outline(self) -> Self:
        """For remembering what depends on neither the features nor the rows held back."""
        problem = replace(self.workspace.problem, features=(), test_share=0, seed=0, by_date=True)
        return self.of(Workspace(problem))

    def progress(self, task: str) -> Callable[[float], None]:
        return lambda done: self.report(task, done)

    @property
    def growth_key(self) -> Hashable:
        """Changes when `grown` does."""
        workspace = self.workspace
        return workspace.problem, workspace.settings, workspace.own, workspace.by_hand

    @property
    def tree_key(self) -> Hashable:
        """Changes when `tree` does."""
        return self.growth_key, self.workspace.pruning

    @cached_property
    def table(self) -> Table:
        return self.shelf.table(self.workspace.problem.source, self.report)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every row, with the student's choices applied. `Dataset.source_rows` points in here."""
        return self.outline.remember("frame", (), lambda: self.prepared(self.table.frame))

    def prepared(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The table, or new rows like it, with the student's choices applied."""
        problem = self.workspace.problem
        frame = apply_choices(frame, problem.columns)
        if problem.prices:
            frame = price_features(frame, problem.prices)
        if problem.log_target and problem.target in frame:
            frame[problem.target] = log_target(frame[problem.target])
        return frame

    @cached_property
    def holdout(self) -> Holdout:
        problem = self.workspace.problem

        def split() -> Holdout:
            data = Dataset.from_frame(
                self.frame,
                problem.target,
                problem.features,
                "regression" if problem.log_target else problem.task,
                time=problem.by_date,
                gap=problem.prices.horizon if problem.prices else 0,
            )
            if problem.log_target:
                data = replace(data, target=f"log {data.target}")
            return train_test_split(data, problem.test_share, problem.seed)

        return self.remember("holdout", (), split)

    @property
    def train(self) -> Dataset:
        return self.holdout.train

    @property
    def test(self) -> Dataset:
        """May have no rows."""
        return self.holdout.test

    @cached_property
    def grown(self) -> Tree:
        """The tree before any pruning on the Prune page."""
        workspace = self.workspace

        def make() -> Tree:
            return grow(
                self.train,
                workspace.settings,
                own={split.path: split.rule(self.train) for split in workspace.own},
                finish=not workspace.by_hand,
                progress=self.progress("Growing the tree"),
            )

        return self.remember("grown", self.growth_key, make)

    @cached_property
    def step_order(self) -> list[int]:
        """The id of the node that each step examines."""
        return self.remember(
            "order", self.growth_key, lambda: [s.node.id for s in self.grown.steps]
        )

    @cached_property
    def path(self) -> PruningPath:
        return self.remember("path", self.growth_key, lambda: pruning_path(self.grown))

    @cached_property
    def tree(self) -> Tree:
        """The tree as it now stands. Its node ids are those of `grown`."""
        pruning = self.workspace.pruning
        if pruning == Pruning():
            return self.grown
        splits = self.path.falls_at > pruning.subtree
        for node in filter(None, map(self.grown.find, pruning.toggled)):
            splits[node.id] = not splits[node.id]
        return self.grown.keeping(splits)

    @cached_property
    def test_home(self) -> Ints:
        """Each test row's deepest grown node."""
        return self.remember("home", self.growth_key, lambda: deepest_nodes(self.grown, self.test))

    def outcomes(self, view: Tree) -> tuple[Outcome, Outcome]:
        """How a view of the grown tree does on the training rows and on the test rows."""
        return outcome(view, self.train, view.home), outcome(view, self.test, self.test_home)

    def candidates(self, node: Node) -> Candidates:
        return self.remember(
            "candidates", (self.growth_key, node.id), lambda: Step(node).candidates
        )

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The map's features: the student's choice, or the two that the tree leans on most."""
        names = [feature.name for feature in self.train.features]
        chosen = [names.index(name) for name in dict.fromkeys(self.workspace.axes) if name in names]
        if len(chosen) == 2 or len(names) <= 2:
            return tuple(chosen if len(chosen) == 2 else range(len(names)))

        def strongest() -> tuple[int, ...]:
            nodes = self.grown.grown
            splits = np.flatnonzero(self.grown.is_split)
            asked = np.array([rule.feature for rule in nodes.rule[splits]], dtype=np.intp)
            drop = np.bincount(asked, (nodes.gain * nodes.size)[splits], len(names)) * 1.0
            # A number with few values piles its points into lines, and many levels make slivers.
            for used in np.unique(asked):
                feature = self.train.features[used]
                is_few = feature.kind == "number" and len(feature.distinct) < 8
                drop[used] /= 5 if is_few else max(1, len(feature.levels) / 8) ** 2
            # The first cut must be one that the map can show.
            drop[asked[:1]] = np.inf
            pair = np.argsort(-drop, kind="stable")[:2].tolist()
            return tuple(sorted(pair, key=lambda f: self.train.features[f].kind != "number"))

        return self.remember("axes", self.growth_key, strongest)
