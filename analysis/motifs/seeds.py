"""Starting points: stretches of one sequence that resemble a stretch in many of the others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..residues import BLOSUM62_CODES, OTHER
from .batch import LETTERS, MASKED, SITE_PENALTY, MaskedBatch
from .prior import NATS_PER_SCORE

MAX_COMPARISONS = 200_000_000  # of a seed with a position, at each width
_SHORTEST_SEED = 8
_SEEDS_AT_ONCE = 64
_NATS_PER_COPY = 3  # per residue; an identical sequence earns about half of this


class Seed(NamedTuple):
    origin: int
    width: int
    sites: NDArray[np.intp]


class Seeds:
    """Every seed's best match in each sequence, found once. In a large batch, seeds are spaced out."""

    def __init__(self, batch: MaskedBatch) -> None:
        self._batch = batch
        widths = [times * min(_SHORTEST_SEED, batch.lengths.max()) for times in (1, 2, 4)]
        stride = max(1, len(batch.codes) ** 2 // MAX_COMPARISONS)
        origins = np.arange(0, len(batch.codes), stride)

        scores = np.zeros((LETTERS, LETTERS), np.int16)
        scores[:OTHER, :OTHER], scores[:, MASKED] = BLOSUM62_CODES[:OTHER, :OTHER], -100
        padded = np.append(batch.codes, np.full(widths[-1], MASKED))
        against_batch = scores.take(padded, axis=1)  # indexing would scatter each row in memory
        parts = [
            self._match(padded, against_batch, origins[start : start + _SEEDS_AT_ONCE], widths)
            for start in range(0, len(origins), _SEEDS_AT_ONCE)
        ]
        self._origins = np.tile(origins, len(widths))
        self._widths = np.repeat(widths, len(origins))
        self._sites, self._gains = (
            np.hstack(part).reshape(len(self._origins), -1) for part in zip(*parts, strict=True)
        )

        # Close relatives repeat each other's evidence, and one such family would take most of the motifs.
        resemblance = self._gains[-len(origins) :].sum(axis=0) * stride / widths[-1] / batch.lengths
        self.sequence_weights = 1 / (1 + resemblance / _NATS_PER_COPY)

    def _match(
        self, padded: NDArray, against_batch: NDArray, origins: NDArray, widths: list[int]
    ) -> tuple[NDArray, NDArray]:
        """Give the best sites as [width, seed, sequence], and by how many nats each beats chance."""
        batch, size = self._batch, len(self._batch.codes)
        sums = np.zeros((len(widths), len(origins), size), np.int16)
        for seed, origin in enumerate(origins):
            total = np.zeros(size, np.int16)
            for column, code in enumerate(padded[origin : origin + widths[-1]].tolist(), 1):
                total += against_batch[code, column - 1 : column - 1 + size]
                if column in widths:
                    sums[widths.index(column), seed] = total
        sites = batch.best_positions(sums)
        gains = NATS_PER_SCORE * np.take_along_axis(sums, sites, axis=-1) - np.log(batch.lengths)
        gains -= SITE_PENALTY * np.array(widths)[:, None, None]
        gains[:, np.arange(len(origins)), batch.owners[origins]] = 0
        return sites, np.maximum(gains, 0)

    def best_first(self) -> Iterator[Seed]:
        """Rank the seeds by their matches in what is still free."""
        masked = np.append(0, np.cumsum(self._batch.codes == MASKED))

        def is_free(sites: NDArray, widths: NDArray) -> NDArray[np.bool_]:
            return masked.take(sites + widths, mode="clip") == masked[sites]

        gains = self._gains * is_free(self._sites, self._widths[:, None])
        totals = gains @ self.sequence_weights * is_free(self._origins, self._widths)
        for index in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]:
            origin, width = int(self._origins[index]), int(self._widths[index])
            yield Seed(origin, width, np.append(origin, self._sites[index, gains[index] > 0]))
