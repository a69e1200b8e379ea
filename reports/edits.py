"""A sequence's edits, shown in place among the residues around them."""

from markupsafe import Markup

from ..records.changes import Change, Edit

CONTEXT = 6  # unchanged residues on each side
LONGEST_RUN = 24  # a longer insertion or deletion shows only its ends
MOST_EDITS = 20


def in_place(change: Change) -> Markup:
    """Stretches of the old sequence, each after the number of its first residue, with the edits marked."""
    stretches: list[list[Edit]] = []
    for edit in change.edits[:MOST_EDITS]:
        if not stretches or edit.start - stretches[-1][-1].end > 2 * CONTEXT:
            stretches.append([])
        stretches[-1].append(edit)
    # Nothing is drawn from the first edit that is left out, lest it look unchanged.
    old = change.old[: change.edits[MOST_EDITS].start] if len(change.edits) > MOST_EDITS else change.old
    return Markup(" ").join(_stretch(old, stretch) for stretch in stretches)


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
