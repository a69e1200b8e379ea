"""How one sequence differs from another."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...common.english import counted, listed
from ...records.changes import Edit
from ...records.proteins import analysable
from ..alignment import global_columns, identity

MAX_EDITS = 20  # a summary only counts more
MAX_SPELLED = 10  # the residues of a longer insertion are only counted

_EDIT = re.compile("X|DD*|II*")
_FIRST_GAP = re.compile("(M+)(D+|I+)")


class SequenceDiff(NamedTuple):
    edits: tuple[Edit, ...]
    identity: float  # percent of the columns of the end-to-end alignment
    summary: str


def sequence_edits(old: str, new: str) -> SequenceDiff:
    """List the edits, and tell them along `old` much as in HGVS notation (den Dunnen et al. 2016).

    >>> sequence_edits("MKTAYIAKQR", "MKTTYIAKQRGG").summary
    'A4T, C-terminal extension of 2 residues; 75.0% identity'
    """
    letters = analysable(old), analysable(new)
    columns = global_columns(*letters) if all(letters) else "D" * len(old) + "I" * len(new)
    if letters != (old, new):  # the aligner took whatever is no residue for X
        olds, news = iter(old), iter(new)
        pairs = ((each, each == "I" or next(olds), each == "D" or next(news)) for each in columns)
        columns = "".join(each if each in "DI" else "MX"[one != other] for each, one, other in pairs)
    columns = _gap_to_start(columns, old, new)
    columns = _gap_to_start(columns[::-1], old[::-1], new[::-1])[::-1]
    edits = tuple(_edits(columns, new))
    told = listed([notation(edit, old) for edit in edits[:MAX_EDITS]], MAX_EDITS, len(edits))
    percent = math.floor(10 * identity(columns)) / 10  # so that a changed titin never reads 100%
    return SequenceDiff(edits, percent, f"{told}; {percent:.1f}% identity")


def notation(edit: Edit, old: str) -> str:
    start, end, residues = edit
    if end > start and residues:
        return f"{old[start]}{start + 1}{residues}"
    if start == 0 or end == len(old):
        event = "extension" if residues else "truncation"
        size = counted(len(residues) or end - start, "residue")
        return f"{'N' if start == 0 else 'C'}-terminal {event} of {size}"
    if not residues:
        return f"{_span(old, start, end)}del"
    spelled = residues if len(residues) <= MAX_SPELLED else f"({len(residues)})"
    return f"{_span(old, start - 1, start + 1)}ins{spelled}"


def _gap_to_start(columns: str, old: str, new: str) -> str:
    """Slide the first gap to the start if it fits there: an earlier start codon is no insertion."""
    found = _FIRST_GAP.match(columns)
    if not found:
        return columns
    matches, gap = found.groups()
    longer = old if gap[0] == "D" else new
    fits = longer.startswith(longer[: len(matches)], len(gap))
    return gap + matches + columns[found.end() :] if fits else columns


def _edits(columns: str, new: str) -> Iterator[Edit]:
    inserted = deleted = 0
    for found in _EDIT.finditer(columns):
        start, end = found.span()
        kind, length = columns[start], end - start
        at_old, at_new = start - inserted, start - deleted
        yield Edit(at_old, at_old + length * (kind != "I"), new[at_new : at_new + length * (kind != "D")])
        inserted += length * (kind == "I")
        deleted += length * (kind == "D")


def _span(sequence: str, start: int, end: int) -> str:
    first, last = f"{sequence[start]}{start + 1}", f"{sequence[end - 1]}{end}"
    return first if first == last else f"{first}_{last}"
