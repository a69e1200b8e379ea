"""The proteins that stand under a subtype although they are the ortholog of no reference."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...records.labels import LabelPath
from ..homology import NONE, align, best_first
from .clades import LINKED, Clades
from .corpus import ORTHOLOG, Corpus
from .neighbours import Neighbours
from .placement import REMOTE, UNRELATED, Placement
from .species import FITS, FITS_NEAR_SPECIES, Species

FITS_PARALOG = 60  # the percent identity from which the best reference fits even a species' second copy
PER_LEAD = 60  # points of identity that a lead of 1, as a log ratio of scores, makes up for
MOST_CREDIT_TO_ANOTHER = 8  # what may be an invertebrate can keep a subtype by its lead, but not gain one
CLOSER_COPY, FAR_CLOSER_COPY = 10, 25  # points of identity by which a species' ortholog beats its paralog
DOMAIN = 250  # residues
FOREIGN = 0.06  # the share of the self-scores that is too low for any label
TIE = 0.1  # scores this close, as a log ratio, do not choose between two references


class Unplaced(NamedTuple):
    """A cluster of relatives that no subtype fits."""

    entries: list[int]
    label: LabelPath  # the deepest that does fit
    foreign: bool  # they have no more than a domain in common with any reference


class _BestHits(NamedTuple):
    """Of each entry that is far from its own label."""

    references: NDArray[np.int32]  # best first
    scores: NDArray[np.int32]
    identity: NDArray[np.floating]  # this and the rest are of the best
    share: NDArray[np.floating]
    credit: NDArray[np.floating]  # for its lead over the next label, in points of identity
    no_ortholog: NDArray[np.bool_]  # whatever its identity
    foreign: NDArray[np.bool_]


def find_unplaced(placement: Placement, neighbours: Neighbours) -> list[Unplaced]:
    """Find the clusters that lie far from every reference, and hardly nearer to the best than to the next."""
    corpus = placement.corpus
    entries, anchors, own_scores, species = _far_from_own_label(corpus)
    hits = _best_hits(placement, species, entries, anchors, own_scores)
    labels = [corpus.paths[best] for best in hits.references[:, 0]]
    closer_copy = np.array([*map(species.closer_copy, entries, labels, hits.identity)])

    # What is plainly another label's ortholog joins no cluster.
    unclear, unplaced = np.flatnonzero((hits.identity < FITS_PARALOG) | hits.no_ortholog), []
    for rows in (unclear[cluster] for cluster in _clusters(corpus, neighbours, entries[unclear])):
        members = entries[rows[np.argsort(-hits.share[rows], kind="stable")]].tolist()  # the most whole first
        beaten_by = np.quantile(closer_copy[rows], 0.7)  # a database lacks many species' copies
        # The lead of a plain paralog shows only which gene was duplicated.
        fit = (hits.identity[rows] + hits.credit[rows] * (beaten_by <= FAR_CLOSER_COPY)) * ~hits.no_ortholog[
            rows
        ]
        paralogs = beaten_by > CLOSER_COPY or species.have_expansion(members)
        if np.median(fit) < (FITS_PARALOG if paralogs else species.fits(members)):
            label = _fitting_label(corpus, hits.references[rows], hits.scores[rows])
            unplaced.append(Unplaced(members, label, bool(hits.foreign[rows].mean() > 0.5)))
    return unplaced


def find_among_unnamed(corpus: Corpus, neighbours: Neighbours, clades: Clades) -> list[Unplaced]:
    """Find the clades that are remote from their label, and whose real relatives have a label above it."""
    entries = np.flatnonzero(~clades.attached)
    others = neighbours.entries[entries]
    similarity = np.where(
        clades.numbers[others] == clades.numbers[entries, None], -1, neighbours.similarity[entries]
    )
    to_own = np.where(corpus.sides(entries[:, None], others)[0], similarity, 0).max(axis=1)
    nearest = others[np.arange(len(entries)), similarity.argmax(axis=1)]
    above = corpus.shared_depth(entries, nearest) == corpus.depths[nearest]
    above &= (to_own < LINKED) & (similarity.max(axis=1) > np.maximum(2 * to_own, ORTHOLOG))
    found = defaultdict(list)
    for entry, other in zip(entries[above].tolist(), nearest[above], strict=True):
        if clades.sizes[entry] < len(corpus.members[corpus.paths[entry]]) / 2:
            found[clades.numbers[entry], corpus.paths[other]].append(entry)
    return [Unplaced(members, label, False) for (_, label), members in found.items()]


def _far_from_own_label(corpus: Corpus) -> tuple[NDArray, NDArray, NDArray, Species]:
    """Align each entry under a subtype to its anchor. Give the far ones, their anchors and their scores."""
    subtypes = {label for label in corpus.subtypes if not corpus.is_rare(label)}
    entries = np.flatnonzero([path in subtypes for path in corpus.paths] & ~corpus.certain)
    anchors = np.array([corpus.anchors[corpus.paths[entry]] for entry in entries], int)
    aligned = align(corpus.sequences, corpus.sequences, entries, anchors)
    species = Species(corpus, entries, identity := aligned.identity)
    far = corpus.sequences.share(entries, anchors, aligned.scores) < 2 * REMOTE
    for row in np.flatnonzero(identity < FITS_PARALOG):
        # A few points more let a cluster that straddles the line stay whole.
        far[row] |= identity[row] < max(species.fits([entries[row]]), FITS) + 3
        far[row] |= species.closer_copy(entries[row], corpus.paths[entries[row]], identity[row]) > CLOSER_COPY
    return entries[far], anchors[far], aligned.scores[far], species


def _best_hits(
    placement: Placement, species: Species, entries: NDArray, anchors: NDArray, own_scores: NDArray
) -> _BestHits:
    corpus, sequences = placement.corpus, placement.corpus.sequences
    found, scores = placement.hits(entries)
    # The search may have missed the anchor of an entry's own label.
    found = np.column_stack([anchors, np.where(found == anchors[:, None], NONE, found)])
    scores = np.column_stack([own_scores, scores]) * (found != NONE)
    found, scores = best_first(scores, found, scores)
    best, score = found[:, 0], scores[:, 0]
    aligned, share = align(sequences, sequences, entries, best), sequences.share(entries, best, score)
    identity, covered = aligned.identity, aligned.spans / sequences.lengths[np.column_stack([entries, best])]

    runner_up = (scores * (corpus.labels[found] != corpus.labels[best, None])).max(axis=1, initial=0)
    credit = PER_LEAD * np.log(np.maximum(score, UNRELATED) / np.maximum(runner_up, UNRELATED))
    near = np.array([species.fits([entry]) == FITS_NEAR_SPECIES for entry in entries], bool)
    credit = np.where(near | (best == anchors), credit, np.minimum(credit, MOST_CREDIT_TO_ANOTHER))

    one_domain = (covered.max(axis=1) < 0.5) & (aligned.matched < DOMAIN) & (identity < FITS_PARALOG)
    in_part = (covered.min(axis=1) < 0.4) & (identity < 50)
    # A curator may have found that no subtype fits a close relative.
    parents = {label[:depth] for label in corpus.subtypes for depth in range(len(label))}
    above = np.array([corpus.paths[one] in parents for one in best], bool) & (score > 1.5 * own_scores)
    no_ortholog = above | one_domain | in_part | (share < REMOTE) | (score < UNRELATED)
    foreign = one_domain | (score < 1.5 * UNRELATED) | ((share < FOREIGN) & (score < 4 * UNRELATED))
    return _BestHits(found, scores, identity, share, credit, no_ortholog, foreign)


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
