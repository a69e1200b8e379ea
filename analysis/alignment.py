"""Pairwise alignment, quick for near-copies and for long sequences too."""

import re
from collections.abc import Sequence
from typing import NamedTuple

try:
    from .aligners import opal as aligner
except ModuleNotFoundError:  # pyopal has no wheel for Python 3.14
    from .aligners import biopython as aligner

_MAX_CELLS = 2_000_000  # a traceback takes 12 bytes per cell
_WORD = 12  # residues that two sequences all but never share by chance
_MATCH_IF_ZERO = b"M" + b"X" * 255
_OUT_OF_STEP = re.compile("X(?:M?X){5}")  # mismatches so dense that gaps may explain them better


class Match(NamedTuple):
    """The best local alignment of a query to a target. All zero when nothing aligns."""

    identity: float  # percent of the aligned columns, gaps included
    coverage: float  # percent of the query that is aligned


def local_matches(query: str, targets: Sequence[str]) -> list[Match]:
    """Align the query to each target (Smith and Waterman 1981). Safe to call from threads."""
    short = list({target: None for target in targets if 0 < len(query) * len(target) <= _MAX_CELLS})
    aligned = dict(zip(short, aligner.columns(query, short, local=True), strict=True)) if short else {}
    matches = []
    for target in targets:
        columns = aligned[target] if target in aligned else _long_local_columns(query, target)
        covered = len(columns) - columns.count("I")
        matches.append(Match(identity(columns), 100 * covered / (len(query) or 1)))
    return matches


def local_scores(query: str, targets: list[str]) -> list[int]:
    """Give Smith-Waterman scores, which take far less time than the alignments."""
    return aligner.scores(query, targets)


def global_columns(old: str, new: str) -> str:
    """Align two sequences end to end (Needleman and Wunsch 1970), giving one letter per column.

    M is a match, X a substitution, D a residue that only `old` has and I one that only `new` has.
    Only the stretches between shared words go to the aligner, so two versions of titin take
    milliseconds. In repeats, that can give a slightly worse alignment than the best.
    """
    if len(old) == len(new) and not _OUT_OF_STEP.search(ungapped := _ungapped_columns(old, new)):
        return ungapped
    head = _common_prefix(old, new)
    old, new = old[head:], new[head:]
    tail = _common_prefix(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if not old or not new:
        middle = "D" * len(old) + "I" * len(new)
    elif cut := _cut(old, new):
        middle = global_columns(old[: cut[0]], new[: cut[1]]) + global_columns(old[cut[0] :], new[cut[1] :])
    else:
        middle = aligner.columns(old, [new], local=False)[0]
    return "M" * head + middle + "M" * tail


def identity(columns: str) -> float:
    """Give the percentage of an alignment's columns that match."""
    return 100 * columns.count("M") / (len(columns) or 1)


def shared_words(one: str, other: str) -> float:
    """Estimate, without aligning, which share of the shorter sequence recurs unchanged in the longer."""
    short, long = sorted((one, other), key=len)
    starts = range(0, max(1, len(short) - _WORD + 1), max(_WORD, len(short) // 64))
    return sum(short[start : start + _WORD] in long for start in starts) / len(starts)


def _ungapped_columns(old: str, new: str) -> str:
    """Compare equally long sequences in one step, as two large integers."""
    difference = int.from_bytes(old.encode()) ^ int.from_bytes(new.encode())
    return difference.to_bytes(len(old)).translate(_MATCH_IF_ZERO).decode()


def _common_prefix(one: str, other: str) -> int:
    columns = _ungapped_columns(one[: len(other)], other[: len(one)])
    return (columns + "X").index("X")


def _cut(old: str, new: str) -> tuple[int, int] | None:
    """Cut in a word that each holds once, near the middle. Without one, halve a pair that is too long."""
    starts = range(0, len(old) - _WORD, max(_WORD, len(old) // 256))
    for start in sorted(starts, key=lambda start: abs(start - len(old) // 2)):
        word = old[start : start + _WORD]
        if new.count(word) == 1 and old.count(word) == 1:
            return start + _WORD // 2, new.index(word) + _WORD // 2
    return (len(old) // 2, len(new) // 2) if len(old) * len(new) > _MAX_CELLS else None


def _long_local_columns(query: str, target: str) -> str:
    """Find the aligned stretch without a traceback, then align it end to end."""
    if not query or not target:
        return ""
    if shared_words(query, target) < 0.5:
        for _ in range(2):  # drop what follows the alignment, from each side in turn
            if (end := aligner.local_end(query, target)) is None:
                return ""
            query, target = query[end[0] :: -1], target[end[1] :: -1]
    return global_columns(query, target).strip("DI")
