"""The proteins that stand under a subtype although they are the ortholog of no reference."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...records.labels import LabelPath, within
from ..homology import NONE, align, best_first
from .corpus import ORTHOLOG, Corpus
from .neighbours import Neighbours
from .placement import REMOTE, UNRELATED, Placement

# The percent identity from which the best reference fits without a lead over the next.
FITS_KNOWN_SPECIES, FITS, FITS_DISTANT_SPECIES, FITS_PARALOG = 40, 45, 55, 60
PER_LEAD = 60  # points of identity that a lead of 1, as a log ratio of scores, makes up for
MOST_CREDIT_TO_ANOTHER = 8  # what may be an invertebrate can keep a subtype by its lead, but not gain one
CLOSER_COPY = 10  # points of identity by which a species' ortholog beats its paralog
EXPANSION = 4  # relatives in one species
FOREIGN = 0.06  # the share of the self-scores that is too low for any label
TIE = 0.1  # scores this close, as a log ratio, do not choose between two references


class Unplaced(NamedTuple):
    """A cluster of relatives that no subtype fits."""

    entries: list[int]
    label: LabelPath  # the deepest that does fit
    foreign: bool  # they resemble no reference at all


class Species:
    """What the proteins themselves say of their species, so that no taxonomy is needed."""

    def __init__(self, corpus: Corpus, entries: NDArray, identity: NDArray) -> None:
        self._corpus = corpus
        self._best: dict[str, dict[LabelPath, float]] = defaultdict(dict)
        for entry, percent in zip(entries.tolist(), identity.tolist(), strict=True):
            for name in self.of([entry]):
                by_label, label = self._best[name], corpus.paths[entry]
                by_label[label] = max(by_label.get(label, 0), percent)
        # A species that parted from the references' before the subtypes arose, as invertebrates did, is
        # remote under label after label.
        self._fits = {
            name: FITS_DISTANT_SPECIES if np.median([*by_label.values()]) < FITS else FITS_KNOWN_SPECIES
            for name, by_label in self._best.items()
            if len(by_label) >= 3
        }

    def of(self, entries: list[int]) -> set[str]:
        return {protein.species for entry in entries for protein in self._corpus.proteins[entry]} - {""}

    def fits(self, entries: list[int]) -> int:
        return max((self._fits[name] for name in self.of(entries) if name in self._fits), default=FITS)

    def have_expansion(self, entries: list[int]) -> bool:
        named = [entry for entry in entries if self.of([entry])]
        return len(named) >= EXPANSION * max(len(self.of(named)), 1)

    def have_closer_copy(self, entry: int, label: LabelPath, identity: float) -> bool:
        return any(self._best[name].get(label, 0) > identity + CLOSER_COPY for name in self.of([entry]))


def find_unplaced(placement: Placement, neighbours: Neighbours) -> list[Unplaced]:
    """Find the clusters that lie far from every reference, and hardly nearer to the best than to the next."""
    corpus, sequences = placement.corpus, placement.corpus.sequences
    entries, anchors, own_scores, species = _far_from_own_label(corpus)
    references, scores = _with_own_anchor(*placement.hits(entries), anchors, own_scores)
    best, best_score = references[:, 0], scores[:, 0]
    labels = [corpus.paths[reference] for reference in best]
    identity = align(sequences, sequences, entries, best).identity
    share = sequences.share(entries, best, best_score)

    runner_up = (scores * (corpus.labels[references] != corpus.labels[best, None])).max(axis=1, initial=0)
    credit = PER_LEAD * np.log(np.maximum(best_score, UNRELATED) / np.maximum(runner_up, UNRELATED))
    near = np.array([species.fits([entry]) == FITS_KNOWN_SPECIES for entry in entries], bool)
    fit = identity + np.where(near | (best == anchors), credit, np.minimum(credit, MOST_CREDIT_TO_ANOTHER))
    # Its real relatives may stand under a label above its own.
    above = (corpus.shared_depth(entries, best) == corpus.depths[best]) & (best_score > 1.5 * own_scores)
    above &= corpus.depths[best] < corpus.depths[entries]
    fit[above | (share < REMOTE) | (best_score < UNRELATED)] = 0
    paralog = np.array([*map(species.have_closer_copy, entries, labels, identity)])
    foreign = (best_score < 1.5 * UNRELATED) | ((share < FOREIGN) & (best_score < 4 * UNRELATED))

    # What is plainly another label's ortholog joins no cluster.
    unclear = np.flatnonzero((identity < FITS_PARALOG) | (fit == 0))
    unplaced = []
    for rows in (unclear[cluster] for cluster in _clusters(corpus, neighbours, entries[unclear])):
        members = entries[rows].tolist()
        duplicated = paralog[rows].mean() > 0.5 or species.have_expansion(members)
        if np.median(fit[rows]) < (FITS_PARALOG if duplicated else species.fits(members)):
            members = entries[rows[np.argsort(-share[rows], kind="stable")]].tolist()  # the most whole first
            label = _fitting_label(corpus, references[rows], scores[rows])
            unplaced.append(Unplaced(members, label, bool(foreign[rows].mean() > 0.5)))
    return unplaced


def _far_from_own_label(corpus: Corpus) -> tuple[NDArray, NDArray, NDArray, Species]:
    """Align each entry under a subtype to its anchor. Give the far ones, their anchors and their scores."""
    subtypes = {label for label in corpus.subtypes if not corpus.is_rare(label)}
    entries = np.flatnonzero([path in subtypes for path in corpus.paths] & ~corpus.certain)
    anchors = np.array([corpus.anchors[corpus.paths[entry]] for entry in entries], int)
    aligned = align(corpus.sequences, corpus.sequences, entries, anchors)
    species = Species(corpus, entries, identity := aligned.identity)
    far = corpus.sequences.share(entries, anchors, aligned.scores) < REMOTE
    for row in np.flatnonzero(identity < FITS_PARALOG):
        # A few points more let a cluster that straddles the line stay whole.
        far[row] |= identity[row] < max(species.fits([entries[row]]), FITS) + 3
        far[row] |= species.have_closer_copy(entries[row], corpus.paths[entries[row]], identity[row])
    return entries[far], anchors[far], aligned.scores[far], species


def _with_own_anchor(
    references: NDArray, scores: NDArray, anchors: NDArray, own_scores: NDArray
) -> list[NDArray]:
    """Sort in the anchor of each entry's own label, which the search may have missed."""
    references = np.column_stack([anchors, np.where(references == anchors[:, None], NONE, references)])
    scores = np.column_stack([own_scores, scores]) * (references != NONE)
    return best_first(scores, references, scores)


def _clusters(corpus: Corpus, neighbours: Neighbours, entries: NDArray) -> list[NDArray[np.intp]]:
    """Join the entries that are close relatives, whatever their labels. Give their rows."""
    rows = np.full(len(corpus), NONE)
    rows[entries] = np.arange(len(entries))
    others = rows[neighbours.entries[entries]]
    ones, ranks = np.nonzero((neighbours.similarity[entries] >= ORTHOLOG) & (others != NONE))
    links = coo_array((np.ones(len(ones)), (ones, others[ones, ranks])), (len(entries), len(entries)))
    _, numbers = connected_components(links, directed=False)
    return np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers).cumsum())[:-1]


def _fitting_label(corpus: Corpus, references: NDArray, scores: NDArray) -> LabelPath:
    """Give the deepest label above the subtypes that holds all the best references of most members."""
    votes: Counter[LabelPath] = Counter()
    for found, row in zip(references, scores, strict=True):
        tied = found[(row >= row[0] * np.exp(-TIE)) & (found != NONE)]
        best = corpus.paths[tied[0]]
        depth = min(corpus.shared_depth(tied[0], tied).min(), len(best) - (best in corpus.subtypes))
        votes.update(best[:level] for level in range(depth + 1))
    return max((label for label, count in votes.items() if count > len(references) / 2), key=len)
