"""Alignment scores between entries, each computed once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import pyopal

UNRELATED = 70  # a score that unrelated proteins seldom reach
LONGEST_QUERY = 2500  # residues; of a longer protein only the middle is scored

_ALIGNER = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)
_SCORED_AS = str.maketrans("UOJ", "CKX")  # the letters that BLOSUM62 lacks


class Scores:
    """Smith-Waterman scores without a traceback, of which Opal computes sixteen in the time of one."""

    def __init__(self, sequences: Sequence[str]) -> None:
        self._sequences = sequences
        self._known: dict[int, dict[int, int]] = defaultdict(dict)

    def of(self, entry: int, others: Iterable[int]) -> dict[int, int]:
        """Give the entry's scores against `others`, and against all that it was aligned to before."""
        known = self._known[entry]
        if new := [other for other in dict.fromkeys(others) if other not in known]:
            spare = max(0, len(self._sequences[entry]) - LONGEST_QUERY) // 2
            query = self._sequences[entry][spare : spare + LONGEST_QUERY].translate(_SCORED_AS)
            targets = pyopal.Database([self._sequences[other].translate(_SCORED_AS) for other in new])
            results = _ALIGNER.align(query, targets, algorithm="sw")
            known.update(zip(new, (result.score for result in results), strict=True))
        return known
