"""The best cut of each feature at each node, kept without making its rule until that is wanted."""

from collections.abc import Sequence

import numpy as np

from treecore.cart.arrays import Ints, Numbers
from treecore.cart.batch import Batch
from treecore.cart.cuts import RuleMaker


class Leaders:
    def __init__(self, batch: Batch) -> None:
        self.score = np.full((len(batch.order), len(batch.sizes)), -np.inf)  # [feature, node]
        self._maker, self._place = np.zeros((2, *self.score.shape), dtype=np.intp)
        self._makers: list[RuleMaker] = []

    def add(self, feature: Ints, node: Ints, score: Numbers, place: Ints, maker: RuleMaker) -> None:
        self.score[feature, node] = score
        self._place[feature, node] = place
        self._maker[feature, node] = len(self._makers)
        self._makers.append(maker)

    def rules(self, feature: Ints, node: Ints) -> Numbers:
        return make_rules(self._makers, self._maker[feature, node], self._place[feature, node])


def make_rules(makers: Sequence[RuleMaker], maker: Ints, place: Ints) -> Numbers:
    """An array of the rules at `place[i]` of `makers[maker[i]]`."""
    rules = np.full(len(maker), None)
    for number in set(maker.tolist()):
        mine = maker == number
        rules[mine] = np.fromiter(makers[number](place[mine]), dtype=object)
    return rules
