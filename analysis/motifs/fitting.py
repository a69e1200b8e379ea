"""Fitting one motif with zero or one site per sequence (Bailey and Elkan 1995), and its E-value."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from ..residues import OTHER
from .batch import LETTERS, MASKED, MAX_WIDTH, MIN_WIDTH, MaskedBatch, window
from .prior import Prior

MAX_ROUNDS = 8
EM_STEPS_PER_ROUND = 2
_NEGLIGIBLE = 1e-3  # a site's probability


class MotifFit(NamedTuple):
    sites: NDArray[np.intp]
    width: int
    log_evalue: float


class Fitter:
    """The E-value is the number of alignments of that shape over the Bayes factor of this one.

    Chance gives a Bayes factor of B or more with a probability of at most 1/B (Markov's inequality), so this
    bounds from above how many equally good alignments chance would give.
    """

    def __init__(self, batch: MaskedBatch) -> None:
        self.batch = batch
        self.prior = Prior(batch.background, len(batch.starts) + OTHER)  # rounding can add to a column's sum

    def fit(self, sites: NDArray, width: int) -> MotifFit:
        """Alternate between EM and choosing the sites and columns, while the E-value falls."""
        best = self._choose_columns(sites, width)
        for _ in range(MAX_ROUNDS):
            sites = self._choose_sites(self._maximise(best), best.width)
            candidate = self._choose_columns(sites, best.width)
            if candidate.log_evalue >= best.log_evalue - 1e-6:
                break
            best = candidate
        return best

    def counts(self, sites: NDArray, width: int, weights: NDArray | None = None) -> NDArray:
        """Count the sites' residues, as [column, residue]."""
        cells = self.batch.codes.take(window(sites, width), mode="wrap") + LETTERS * np.arange(width)
        each = None if weights is None else np.repeat(weights, width)
        return np.bincount(cells.ravel(), each, width * LETTERS).reshape(width, LETTERS)[:, :OTHER]

    def _maximise(self, start: MotifFit) -> NDArray[np.float64]:
        """Run EM from an alignment, and give the last model's log odds at every position."""
        batch, width = self.batch, start.width
        log_positions = np.log(np.maximum(batch.lengths - width + 1, 1))
        odds = batch.log_odds(self.prior.posterior_mean(self.counts(start.sites, width)))
        holders = len(start.sites)
        for _ in range(EM_STEPS_PER_ROUND):
            share = (holders + 1) / (len(batch.starts) + 2)
            site_priors = np.log(share / (1 - share)) - log_positions
            likely = np.flatnonzero(odds > np.log(_NEGLIGIBLE) - site_priors.max())
            owners = batch.owners[likely]
            ratios = np.exp(np.minimum(odds[likely] + site_priors[owners], 600))
            weights = ratios / (1 + np.bincount(owners, ratios)[owners])
            holders = weights.sum()
            odds = batch.log_odds(self.prior.posterior_mean(self.counts(likely, width, weights)))
        return odds

    def _choose_sites(self, odds: NDArray, width: int) -> NDArray[np.intp]:
        """Rank each sequence's best site, and keep as many as give the lowest E-value."""
        sites = self.batch.best_positions(odds)
        gains = odds[sites] - np.log(self.batch.lengths)
        keep = min(max(2, np.count_nonzero(gains > 0)), np.count_nonzero(np.isfinite(gains)))
        sites = sites[np.argsort(-gains, kind="stable")[:keep]]
        covered = window(sites, width)
        counts = np.cumsum(self.batch.codes[covered][..., None] == np.arange(OTHER), axis=0)
        evidence = self.prior.log_probability(counts).sum(axis=1)
        evidence -= np.cumsum(self.batch.log_chance[covered].sum(axis=1))
        log_evalues = self._log_alignments(sites) - evidence
        return sites[: 2 + log_evalues[1:].argmin()]

    def _choose_columns(self, sites: NDArray, width: int) -> MotifFit:
        """Shift, widen or narrow the alignment to the run of columns with the most evidence."""
        flank = MAX_WIDTH - 1
        span = width + 2 * flank
        covered = window(sites - flank, span) % len(self.batch.codes)
        evidence = self.prior.log_probability(self.counts(sites - flank, span))
        evidence -= self.batch.log_chance[covered].sum(axis=0)
        so_far = np.append(0, np.cumsum(evidence))
        masked = np.flatnonzero((self.batch.codes[covered] == MASKED).any(axis=0))
        first = masked[masked < flank].max(initial=-1) + 1
        end = masked[masked >= flank].min(initial=span)
        starts, widths = np.arange(first, end)[:, None], np.arange(MIN_WIDTH, MAX_WIDTH + 1)
        runs = np.where(
            starts + widths <= end, so_far.take(starts + widths, mode="clip") - so_far[starts], -np.inf
        )
        row, column = np.unravel_index(runs.argmax(), runs.shape)
        log_evalue = self._log_alignments(sites)[-1] - runs[row, column]
        return MotifFit(sites - flank + first + row, int(widths[column]), float(log_evalue))

    def _log_alignments(self, sites: NDArray) -> NDArray[np.float64]:
        """Count the choices behind the first one, two or more sites: width, number, sequences and places."""
        sequences, taken = len(self.batch.starts), np.arange(1, len(sites) + 1)
        shapes = (MAX_WIDTH - MIN_WIDTH + 1) * (sequences - 1)
        subsets = gammaln(sequences + 1) - gammaln(taken + 1) - gammaln(sequences - taken + 1)
        return np.log(shapes) + subsets + np.cumsum(np.log(self.batch.lengths[self.batch.owners[sites]]))
