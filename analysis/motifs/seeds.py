"""Starting points: stretches of one sequence that resemble a stretch in many of the others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..residues import OTHER
from .prior import NATS_PER_SCORE, SIMILARITY
from .text import BLOCKED, LETTERS, TOLL, Text

MAX_COMPARISONS = 200_000_000  # of a seed with a position, at each width
_SEEDS_PER_BATCH = 64
_NATS_PER_COPY = 3  # per residue; an identical sequence earns about half of this


class Seed(NamedTuple):
    origin: int
    width: int
    sites: NDArray[np.intp]


class Seeds:
    """Every seed's best match in each sequence, found once. In a long text, seeds are spaced out."""

    def __init__(self, text: Text, min_width: int, max_width: int) -> None:
        self._text = text
        step = min(max(min_width, 8), max_width, text.lengths.max())
        widths = [width for width in (step, 2 * step, 4 * step) if width <= max_width]
        stride = max(1, len(text.codes) ** 2 // MAX_COMPARISONS)
        origins = np.arange(0, len(text.codes), stride)

        scores = np.zeros((LETTERS, LETTERS), np.int16)
        scores[:OTHER, :OTHER], scores[:, BLOCKED] = SIMILARITY, -100
        padded = np.append(text.codes, np.full(widths[-1], BLOCKED))
        against_text = scores.take(padded, axis=1)  # indexing would scatter each row in memory
        batches = [
            self._match(padded, against_text, origins[start : start + _SEEDS_PER_BATCH], widths)
            for start in range(0, len(origins), _SEEDS_PER_BATCH)
        ]
        self._origins = np.tile(origins, len(widths))
        self._widths = np.repeat(widths, len(origins))
        self._sites, self._gains = (
            np.hstack(part).reshape(len(self._origins), -1) for part in zip(*batches, strict=True)
        )

        # Close relatives repeat each other's evidence, and one such family would take most of the motifs.
        resemblance = self._gains[-len(origins) :].sum(axis=0) * stride / widths[-1] / text.lengths
        self.sequence_weights = 1 / (1 + resemblance / _NATS_PER_COPY)

    def _match(
        self, padded: NDArray, against_text: NDArray, origins: NDArray, widths: list[int]
    ) -> tuple[NDArray, NDArray]:
        """Give the best sites as [width, seed, sequence], and by how many nats each beats chance."""
        text, size = self._text, len(self._text.codes)
        sums = np.zeros((len(widths), len(origins), size), np.int16)
        for seed, origin in enumerate(origins):
            total = np.zeros(size, np.int16)
            for column, code in enumerate(padded[origin : origin + widths[-1]].tolist(), 1):
                total += against_text[code, column - 1 : column - 1 + size]
                if column in widths:
                    sums[widths.index(column), seed] = total
        sites = text.best_positions(sums)
        gains = NATS_PER_SCORE * np.take_along_axis(sums, sites, axis=-1) - np.log(text.lengths)
        gains -= TOLL * np.array(widths)[:, None, None]
        gains[:, np.arange(len(origins)), text.owners[origins]] = 0
        return sites, np.maximum(gains, 0)

    def best_first(self) -> Iterator[Seed]:
        """Rank the seeds by their matches in what is still free."""
        blocked = np.append(0, np.cumsum(self._text.codes == BLOCKED))

        def is_free(sites: NDArray, widths: NDArray) -> NDArray[np.bool_]:
            return blocked.take(sites + widths, mode="clip") == blocked[sites]

        gains = self._gains * is_free(self._sites, self._widths[:, None])
        totals = gains @ self.sequence_weights * is_free(self._origins, self._widths)
        for index in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]:
            origin, width = int(self._origins[index]), int(self._widths[index])
            yield Seed(origin, width, np.append(origin, self._sites[index, gains[index] > 0]))
