"""A sequence's edits: in place among the residues around them, and as rows."""

from markupsafe import Markup

from ..common.english import counted
from ..records.changes import Change
from ..records.edits import Edit

CONTEXT = 6  # unchanged residues on each side
LONGEST_RUN = 24  # a longer insertion or deletion shows only its ends
MOST_IN_STRETCH = 8  # edits
MOST_STRETCHES = 12


def in_place(change: Change) -> Markup:
    """A line for each stretch of the old sequence, with its edits marked and told. The core comes first."""
    edits, stretches = change.edits, []
    for at, edit in enumerate(edits):
        if not at or edit.start - edits[at - 1].end > 2 * CONTEXT or len(stretches[-1]) == MOST_IN_STRETCH:
            stretches.append([])
        stretches[-1].append(at)
    stretches.sort(key=lambda stretch: not any(edits[at].in_core for at in stretch))
    lines = [_stretch(change, stretch[0], stretch[-1] + 1) for stretch in stretches[:MOST_STRETCHES]]
    if rest := sum(map(len, stretches[MOST_STRETCHES:])):
        lines.append(Markup('and {} in <a href="edits.tsv">edits.tsv</a>').format(counted(rest, "more edit")))
    lines.append(Markup("<small>{}</small>").format(change.detail.rpartition("; ")[2]))
    return Markup().join(Markup("<div>{}</div>").format(line) for line in lines)


def edit_rows(change: Change) -> list[dict[str, object]]:
    """One row for every edit. Positions count along the old sequence, from 1."""
    return [
        {
            "accession": change.accession,
            "entry_name": change.entry_name,
            "species": change.species,
            "edit": edit.notation(change.old),
            "position": edit.start + 1,
            "old": change.old[edit.start : edit.end],
            "new": edit.residues,
            **{name: getattr(edit, name) for name in Edit._fields[3:]},
        }
        for edit in change.edits
    ]


def _stretch(change: Change, first: int, end: int) -> Markup:
    # The context stops at the edits on either side, lest they look unchanged.
    edits = change.edits
    old = change.old[: edits[end].start] if end < len(edits) else change.old
    position = max(edits[first].start - CONTEXT, edits[first - 1].end if first else 0)
    shown = Markup("<small>{}</small>").format(position + 1)
    for edit in edits[first:end]:
        shown += old[position : edit.start]
        shown += _marked("del", old[edit.start : edit.end]) + _marked("ins", edit.residues)
        position = edit.end
    told = ", ".join(edit.described(change.old) for edit in edits[first:end])
    return Markup('<span class="edit">{}{}</span> {}').format(shown, old[position : position + CONTEXT], told)


def _marked(element: str, residues: str) -> Markup:
    if len(residues) > LONGEST_RUN:
        residues = f"{residues[:8]}…{len(residues) - 16:,} more…{residues[-8:]}"
    return Markup("<{0}>{1}</{0}>").format(element, residues) if residues else Markup()
