"""How well a sequence aligns to the receptors that it could be, and to their known orthologs."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..homology import NONE, Sequences, align, local_scores, search
from .reference import Reference

CANDIDATES = 4
CONTENDER = 0.7  # the share of the best score from which a candidate's orthologs are aligned too
HANDICAP = 1.15  # one protein without a human ortholog stands for a varied family, which comes nearer than it

# Whether each of some queries may see each of some proteins of the reference
Visible: TypeAlias = Callable[[NDArray, NDArray], NDArray[np.bool_]]


class Evidence(NamedTuple):
    """A row for each query. The first three have a column for each candidate, padded with NONE and 0."""

    candidates: NDArray[np.int32]  # representatives
    human_scores: NDArray[np.floating]  # against each, best first
    scores: NDArray[np.floating]  # against each or its nearest ortholog, whichever is better
    identity: NDArray[np.floating]  # to the best of all those, from 0 to 1
    nearest: NDArray[np.int32]  # that protein, or one of no receptor that scores better still
    nearest_score: NDArray[np.int32]


class Comparer:
    """Searches the representatives as the audit does, and then only the groups of the best ones."""

    def __init__(self, reference: Reference) -> None:
        proteins, receptors = reference.proteins, len(reference.receptors)
        self.sequences = Sequences([one.sequence for one in proteins])
        self._searched = Sequences(self.sequences.texts[: reference.searched])
        self._unsearched = np.arange(reference.searched, reference.representatives)
        self._groups = _places(np.array([one.group for one in proteins]))
        self._handicap = np.array(
            [1 if one.receptor != NONE or one.certain else HANDICAP for one in proteins[: reference.searched]]
        )
        # An unlabelled relative of a receptor may be its paralog, and so does not speak for it.
        self._speaks = np.array(
            [one.receptor != NONE or receptors <= one.group < reference.searched for one in proteins]
        )

    def compare(
        self, queries: Sequences, hidden: NDArray | None = None, visible: Visible | None = None
    ) -> Evidence:
        """For fitting, each query can have one receptor `hidden`, and only some orthologs `visible`."""
        rows = np.arange(len(queries))
        groups = None if hidden is None else (hidden, np.arange(len(self._searched)))
        candidates, human_scores = (
            table[:, :CANDIDATES] for table in search(queries, self._searched, groups=groups)
        )
        orthologs, closest = self._closest(
            queries, np.hstack([candidates, self._other_group(queries)]), visible
        )

        orthologs = orthologs[:, :CANDIDATES]
        contends = (human_scores >= CONTENDER * human_scores[:, :1]) | (orthologs == closest[:, None])
        contends &= orthologs != candidates
        contends[:, 0] = False  # the first is aligned in full
        others = np.column_stack(
            [np.where(contends, orthologs, NONE), np.where(self._speaks[closest], NONE, closest)]
        )
        scores, closest_score = np.hsplit(
            local_scores(queries, self.sequences, rows[:, None], others), [CANDIDATES]
        )
        first = align(queries, self.sequences, rows, orthologs[:, 0])
        scores[:, 0] = first.scores
        proteins, scores = (
            np.where(scores > human_scores, orthologs, candidates),
            np.maximum(scores, human_scores),
        )
        best, best_score = proteins[rows, scores.argmax(axis=1)], scores.max(axis=1)
        identity, overtaken = first.identity, np.flatnonzero(scores.argmax(axis=1))
        identity[overtaken] = align(queries, self.sequences, overtaken, best[overtaken]).identity
        handicap = self._handicap[candidates]
        return Evidence(
            candidates,
            np.multiply(human_scores, handicap),
            scores * handicap,
            identity / 100,
            np.where(closest_score[:, 0] > best_score, closest, best),
            np.maximum(closest_score[:, 0], best_score),
        )

    def _other_group(self, queries: Sequences) -> NDArray:
        """Give, as a column, the closest of the representatives that are not searched."""
        if not len(self._unsearched):
            return np.full((len(queries), 1), NONE)
        [similarity] = queries.similarity(
            np.arange(len(queries))[None], self._unsearched[None], self.sequences
        )
        return self._unsearched[similarity.argmax(axis=1, keepdims=True)]

    def _closest(
        self, queries: Sequences, groups: NDArray, visible: Visible | None
    ) -> tuple[NDArray, NDArray]:
        """By 3-mers, give the closest protein that speaks for each of a query's groups, and that of all."""
        speakers, closest = np.full((2, groups.size), NONE, np.int32)
        closeness = np.full(groups.size, -1.0)
        for group, cells in _places(groups.ravel()).items():
            if group == NONE:
                continue
            rows, members = cells // groups.shape[1], self._groups[group]
            [similarity] = queries.similarity(rows[None], members[None], self.sequences)
            if visible:
                similarity[:, 1:][~visible(rows, members[1:])] = -1
            speakers[cells] = members[np.where(self._speaks[members], similarity, -1).argmax(axis=1)]
            closest[cells], closeness[cells] = members[similarity.argmax(axis=1)], similarity.max(axis=1)
        columns = closeness.reshape(groups.shape).argmax(axis=1)
        return speakers.reshape(groups.shape), closest.reshape(groups.shape)[np.arange(len(groups)), columns]


def _places(numbers: NDArray) -> dict[int, NDArray[np.intp]]:
    """Give the places of each number, in order."""
    order = np.argsort(numbers, kind="stable")
    distinct, starts = np.unique(numbers[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts)[1:], strict=True))
