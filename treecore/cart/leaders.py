"""The best cut of each feature at each node, kept without making its rule until that is wanted."""

from collections.abc import Sequence

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.batch import Batch
from treecore.cart.cuts import RuleMaker


class Leaders:
    def __init__(self, batch: Batch) -> None:
        self.score = np.full((len(batch.order), len(batch.sizes)), -np.inf)  # [feature, node]
        self._figure = np.zeros(self.score.size)
        self._maker, self._place = np.zeros((2, self.score.size), dtype=np.intp)
        self._makers: list[RuleMaker] = []

    def add(
        self,
        feature: Ints,
        node: Ints,
        score: Numbers,
        figure: Numbers,
        place: Ints,
        maker: RuleMaker,
    ) -> None:
        at = feature * self.score.shape[1] + node
        self.score.ravel()[at], self._figure[at], self._place[at] = score, figure, place
        self._maker[at] = len(self._makers)
        self._makers.append(maker)

    def chosen(self, feature: Ints, node: Ints) -> tuple[Numbers, Floats]:
        """The rules of these leaders, and the figure (a gain, say) that was kept with each."""
        at = feature * self.score.shape[1] + node
        return make_rules(self._makers, self._maker[at], self._place[at]), self._figure[at]


def make_rules(makers: Sequence[RuleMaker], maker: Ints, place: Ints) -> Numbers:
    """An array of the rules at `place[i]` of `makers[maker[i]]`."""
    rules = np.full(len(maker), None)
    for number in set(maker.tolist()):
        mine = maker == number
        rules[mine] = np.fromiter(makers[number](place[mine]), dtype=object)
    return rules
