"""Alignment scores between entries, each computed once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..alignment import local_scores

UNRELATED = 70  # a score that unrelated proteins seldom reach
LONGEST_QUERY = 2500  # residues; of a longer protein only the middle is scored


class Scores:
    def __init__(self, sequences: Sequence[str]) -> None:
        self._sequences = sequences
        self._known: dict[int, dict[int, int]] = defaultdict(dict)

    def of(self, entry: int, others: Iterable[int]) -> dict[int, int]:
        """Give the entry's scores against `others`, and against all that it was aligned to before."""
        known = self._known[entry]
        if new := [other for other in dict.fromkeys(others) if other not in known]:
            spare = max(0, len(self._sequences[entry]) - LONGEST_QUERY) // 2
            query = self._sequences[entry][spare : spare + LONGEST_QUERY]
            scores = local_scores(query, [self._sequences[other] for other in new])
            known.update(zip(new, scores, strict=True))
        return known
