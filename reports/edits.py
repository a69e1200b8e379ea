"""A sequence's edits, shown in place among the residues around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from ..records.changes import Change

CONTEXT = 6  # unchanged residues on each side
LONGEST_RUN = 24  # a longer insertion or deletion shows only its ends

# The notation of a change's `detail`, which numbers residues along the old sequence.
_EDIT = re.compile(
    r"(?P<terminus>[NC])-terminal (?P<event>extension|truncation) of (?P<length>[\d,]+)"
    r"|[A-Z](?P<first>\d+)(?:_[A-Z](?P<last>\d+))?"
    r"(?:(?P<deleted>del)|ins(?P<inserted>[A-Z]+)|ins\((?P<count>\d+)\)|[A-Z])"
)


class Edit(NamedTuple):
    """`old[start:end]` became `residues`."""

    start: int
    end: int
    residues: str


def edits(change: Change) -> Iterator[Edit]:
    shift = 0  # how far the new sequence has run ahead of the old one
    for found in _EDIT.finditer(change.detail):
        if found["terminus"]:
            length = int(found["length"].replace(",", ""))
            removed, added = (0, length) if found["event"] == "extension" else (length, 0)
            start = 0 if found["terminus"] == "N" else len(change.old) - removed
        elif found["inserted"] or found["count"]:
            start, removed, added = int(found["first"]), 0, int(found["count"] or len(found["inserted"]))
        else:
            start = int(found["first"]) - 1
            removed, added = int(found["last"] or found["first"]) - start, 0 if found["deleted"] else 1
        yield Edit(start, start + removed, change.new[start + shift : start + shift + added])
        shift += added - removed


def in_place(change: Change) -> Markup:
    """Stretches of the old sequence, each after the number of its first residue, with the edits marked."""
    stretches: list[list[Edit]] = []
    for edit in edits(change):
        if not stretches or edit.start - stretches[-1][-1].end > 2 * CONTEXT:
            stretches.append([])
        stretches[-1].append(edit)
    return Markup(" ").join(_stretch(change.old, stretch) for stretch in stretches)


def _stretch(old: str, stretch: list[Edit]) -> Markup:
    position = max(stretch[0].start - CONTEXT, 0)
    shown = Markup("<small>{}</small>").format(position + 1)
    for start, end, residues in stretch:
        shown += old[position:start] + _marked("del", old[start:end]) + _marked("ins", residues)
        position = end
    return Markup('<span class="edit">{}{}</span>').format(shown, old[position : position + CONTEXT])


def _marked(element: str, residues: str) -> Markup:
    if len(residues) > LONGEST_RUN:
        residues = f"{residues[:8]}…{len(residues) - 16:,} more…{residues[-8:]}"
    return Markup("<{0}>{1}</{0}>").format(element, residues) if residues else Markup()
