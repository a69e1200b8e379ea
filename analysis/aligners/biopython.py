"""Biopython's aligner: several times slower than Opal, but it has wheels for every Python."""

from string import ascii_uppercase

import numpy as np
from Bio.Align import Alignment, PairwiseAligner
from Bio.Align.substitution_matrices import Array

from . import GAP_EXTEND, GAP_OPEN, SCORES

_LOCAL, _GLOBAL = (
    PairwiseAligner(
        mode=mode,
        substitution_matrix=Array(ascii_uppercase, 2, np.array(SCORES)),
        open_gap_score=-GAP_OPEN,
        extend_gap_score=-GAP_EXTEND,
    )
    for mode in ("local", "global")
)


def scores(query: str, targets: list[str]) -> list[int]:
    return [round(_LOCAL.score(query, target)) for target in targets]


def columns(query: str, targets: list[str], *, local: bool) -> list[str]:
    best = (next((_LOCAL if local else _GLOBAL).align(query, target), None) for target in targets)
    return ["" if alignment is None else _letters(alignment) for alignment in best]


def local_end(query: str, target: str) -> tuple[int, int] | None:
    best = next(_LOCAL.align(query, target), None)
    return None if best is None else tuple((np.asarray(best.coordinates)[:, -1] - 1).tolist())


def _letters(alignment: Alignment) -> str:
    pairs = zip(str(alignment[0]), str(alignment[1]), strict=True)
    return "".join("I" if a == "-" else "D" if b == "-" else "M" if a == b else "X" for a, b in pairs)
