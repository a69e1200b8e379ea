"""Says in a line how one sequence differs from another."""

import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..alignment import global_columns, identity

MAX_EDITS = 20  # more are only counted
MAX_SPELLED = 10  # the residues of a longer insertion are only counted

_EDIT = re.compile("X|DD*|II*")
_FIRST_GAP = re.compile("(M+)(D+|I+)")


class Edits(NamedTuple):
    summary: str
    identity: float  # percent of the columns of the end-to-end alignment


def sequence_edits(old: str, new: str) -> Edits:
    """List the edits, numbered along `old` much as in HGVS notation (den Dunnen et al. 2016).

    >>> sequence_edits("MKTAYIAKQR", "MKTTYIAKQRGG").summary
    'A4T, C-terminal extension of 2 residues; 75.0% identity'
    """
    columns = _gap_to_start(global_columns(old, new), old, new)
    columns = _gap_to_start(columns[::-1], old[::-1], new[::-1])[::-1]
    edits = list(islice(_edits(columns, old, new), MAX_EDITS))
    unlisted = len(_EDIT.findall(columns)) - MAX_EDITS if len(edits) == MAX_EDITS else 0
    more = f" and {unlisted:,} more" if unlisted else ""
    percent = math.floor(10 * identity(columns)) / 10  # so that a changed titin never reads 100%
    return Edits(f"{', '.join(edits)}{more}; {percent:.1f}% identity", percent)


def _gap_to_start(columns: str, old: str, new: str) -> str:
    """Slide the first gap to the start if it fits there: an earlier start codon is no insertion."""
    found = _FIRST_GAP.match(columns)
    if not found:
        return columns
    matches, gap = found.groups()
    longer = old if gap[0] == "D" else new
    fits = longer.startswith(longer[: len(matches)], len(gap))
    return gap + matches + columns[found.end() :] if fits else columns


def _edits(columns: str, old: str, new: str) -> Iterator[str]:
    inserted = deleted = 0
    for found in _EDIT.finditer(columns):
        start, end = found.span()
        kind, length = columns[start], end - start
        at_old, at_new = start - inserted, start - deleted
        if kind == "X":
            yield f"{old[at_old]}{at_old + 1}{new[at_new]}"
            continue
        if start == 0 or end == len(columns):
            terminus = "N" if start == 0 else "C"
            event = "extension" if kind == "I" else "truncation"
            yield f"{terminus}-terminal {event} of {length:,} residue{'s' * (length > 1)}"
        elif kind == "D":
            yield f"{_span(old, at_old, at_old + length)}del"
        else:
            residues = new[at_new : at_new + length] if length <= MAX_SPELLED else f"({length})"
            yield f"{_span(old, max(at_old - 1, 0), min(at_old + 1, len(old)))}ins{residues}"
        inserted += length * (kind == "I")
        deleted += length * (kind == "D")


def _span(sequence: str, start: int, end: int) -> str:
    first, last = f"{sequence[start]}{start + 1}", f"{sequence[end - 1]}{end}"
    return first if first == last else f"{first}_{last}"
