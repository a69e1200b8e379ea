"""Opal (Šošić 2015), which scores sixteen targets in the time of one."""

from string import ascii_uppercase

import pyopal
from scoring_matrices.lib import ScoringMatrix

from . import GAP_EXTEND, GAP_OPEN, SCORES

_ALIGNER = pyopal.Aligner(ScoringMatrix(SCORES, ascii_uppercase), gap_open=GAP_OPEN, gap_extend=GAP_EXTEND)


def scores(query: str, targets: list[str]) -> list[int]:
    return [result.score for result in _ALIGNER.align(query, _database(targets), algorithm="sw")]


def columns(query: str, targets: list[str], *, local: bool) -> list[str]:
    results = _ALIGNER.align(query, _database(targets), mode="full", algorithm="sw" if local else "nw")
    return [result.alignment for result in results]


def local_end(query: str, target: str) -> tuple[int, int] | None:
    """Find the last aligned residue of each, without the memory of a traceback."""
    end = _ALIGNER.align(query, _database([target]), mode="end", algorithm="sw")[0]
    return (end.query_end, end.target_end) if end.score else None


def _database(targets: list[str]) -> pyopal.Database:
    return pyopal.Database(targets, _ALIGNER.alphabet)
