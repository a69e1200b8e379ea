"""The chance that a clade's label is wrong."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from .clades import Clades
from .coefficients import COEFFICIENTS
from .comparisons import Comparer, Comparisons, Counts
from .features import Features, features
from .neighbours import Neighbours
from .placement import REMOTE, UNRELATED, Placement

# The chance from which a label is reported as wrong. Remote relatives in broad families never give much.
LISTED_FROM = {"subtype": 0.3, "family": 0.1}


class Round(NamedTuple):
    compared: Comparisons
    features: dict[str, Features]  # the mean of each entry's clade
    models: NDArray[np.str_]  # which coefficients weigh each entry; empty without a credible rival
    chances: NDArray[np.floating]  # for every entry of the corpus; 0 for those not compared
    suspects: NDArray[np.bool_]


class MislabelTest:
    """Tests the clades that no anchor bears out, each without its own members.

    The first round trusts only what the anchors bear out. The second adds the clades that passed, as evidence
    about clades no larger than themselves, so that one protein never overturns a lineage.
    """

    def __init__(
        self, placement: Placement, neighbours: Neighbours, clades: Clades, unplaced: NDArray, listed: NDArray
    ) -> None:
        """The `unplaced` are not tested, and those `listed` for any reason are no evidence."""
        self.corpus, self._clades, self._listed = placement.corpus, clades, listed
        tested = ~clades.attached & ~unplaced & (self.corpus.audited_depths > 0)
        self._comparer = Comparer(placement, neighbours, clades, np.flatnonzero(tested))
        self._rare = np.array([self.corpus.is_rare(label) for label in self.corpus.names])[self.corpus.labels]
        self._models = np.array(
            ["subtype" if one in self.corpus.subtypes else "family" for one in self.corpus.audited]
        )
        self._listed_from = np.array([LISTED_FROM[model] for model in self._models.tolist()])
        self.first = self._round(tested, lambda _, others: clades.presumed[others] & ~listed[others])
        self.second = self._round(tested, self._counts)

    def confirm(self, suspects: NDArray, listed: NDArray) -> Round:
        """Test the suspects once more, without any protein that will be listed itself."""
        return self._round(suspects, lambda ones, others: self._counts(ones, others) & ~listed[others])

    def _counts(self, ones: NDArray, others: NDArray) -> NDArray[np.bool_]:
        clades, chances = self._clades, self.first.chances
        # Of two that contradict each other, the less suspect counts.
        presumed = clades.presumed[others] & (
            ~self.first.suspects[others] | (chances[others] < chances[ones])
        )
        cleared = (clades.sizes[others] >= clades.sizes[ones]) & (
            chances[others] < self._listed_from[others] / 2
        )
        partner = self._rare[ones] & (
            self.corpus.labels[ones] == self.corpus.labels[others]
        )  # all that it has
        return (presumed | cleared | partner) & ~self._listed[others]

    def _round(self, tested: NDArray, counts: Counts) -> Round:
        corpus = self.corpus
        compared = self._comparer.compare(np.flatnonzero(tested[self._comparer.entries]), counts)
        entries, rivals, _, rival = compared
        _, clade, sizes = np.unique(self._clades.numbers[entries], return_inverse=True, return_counts=True)

        def mean(values: NDArray) -> NDArray[np.floating]:
            return (np.bincount(clade, values, len(sizes)) / sizes)[clade]

        means = {
            model: {name: mean(values) for name, values in table.items()}
            for model, table in features(corpus, compared, sizes[clade]).items()
        }
        # A shared domain is reason enough to propose a family, but not a subtype.
        to_subtype = np.array([corpus.names[label] in corpus.subtypes for label in rivals], bool)
        remote = mean(corpus.sequences.share(entries, rival.reference, rival.best_score)) < REMOTE
        credible = (mean(rival.best_score) >= UNRELATED) & ~(to_subtype & remote)
        models = np.where(credible, self._models[entries], "")

        log_odds = np.full(len(corpus), -np.inf)
        for model, table in means.items():
            total = sum(COEFFICIENTS[model][name] * values for name, values in table.items())
            log_odds[entries] = np.where(models == model, total, log_odds[entries])
        chances = expit(log_odds)
        suspects = chances >= self._listed_from
        # A label cannot be wrong on all its members, so those that look least wrong keep it.
        for label in {corpus.audited[entry] for entry in np.flatnonzero(suspects)}:
            if suspects[members := corpus.members[label]].all():
                spared = members[log_odds[members] == log_odds[members].min()]
                chances[spared], suspects[spared] = 0, False
        return Round(compared, means, models, chances, suspects)
