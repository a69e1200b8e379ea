"""The changes to single proteins."""

from collections.abc import Iterator

from ...common.progress import advance
from ...records.changes import Change, ChangeKind
from ...records.labels import plain, show
from ...records.proteins import Protein
from .comparison import Comparison
from .edits import sequence_edits
from .identities import named_after_accession, split_entry_name

# Every field that has no kind of change of its own.
ANNOTATIONS = tuple(
    field
    for field in Protein._fields
    if field not in {"key", "accession", "entry_name", "labels", "sequence"}
)


def protein_changes(comparison: Comparison) -> tuple[list[Change], list[Change]]:
    """List the changes, and apart from them the proteins of which only the key is new."""
    changes = [
        Change(ChangeKind.ADDED, "", new.key, new.accession, new.entry_name, new_path=new.labels)
        for new in comparison.added
    ] + [
        Change(ChangeKind.REMOVED, old.key, "", old.accession, old.entry_name, old_path=old.labels)
        for old in comparison.removed
    ]
    rekeyed = []
    for done, (old, new) in enumerate(comparison.pairs, 1):
        relabelled = comparison.is_relabelled(old, new)
        if relabelled or old != new:
            found = list(_differences(old, new, relabelled))
            changes += found
            if old.key != new.key and not found:
                rekeyed.append(_change(ChangeKind.ANNOTATION_CHANGED, old, new, old.key, new.key, "key"))
        if done % 10_000 == 0 or done == len(comparison.pairs):
            advance("Comparing proteins", done, len(comparison.pairs))
    return changes, rekeyed


def _differences(old: Protein, new: Protein, relabelled: bool) -> Iterator[Change]:
    if _differ(old.accession, new.accession):
        yield _change(ChangeKind.REACCESSIONED, old, new, old.accession, new.accession)
    if _differ(old.entry_name.upper(), new.entry_name.upper()) and not _name_follows_accession(old, new):
        yield _change(ChangeKind.RENAMED, old, new, old.entry_name, new.entry_name)
    if _differ(old.sequence, new.sequence):
        edits = sequence_edits(old.sequence, new.sequence).summary
        yield _change(ChangeKind.SEQUENCE_CHANGED, old, new, old.sequence, new.sequence, detail=edits)
    if relabelled:
        yield _change(ChangeKind.RELABELLED, old, new, show(old.labels), show(new.labels))
    for field in ANNOTATIONS:
        if getattr(old, field) != getattr(new, field):
            before, after = _text(getattr(old, field)), _text(getattr(new, field))
            # GPCRdb names a protein after its receptor, whose change is told once.
            follows = field == "name" and (before, after) == old.labels[-1:] + new.labels[-1:]
            if _differ(before, after) and not follows:
                yield _change(ChangeKind.ANNOTATION_CHANGED, old, new, before, after, field)


def _change(
    kind: ChangeKind, old: Protein, new: Protein, before: str, after: str, field: str = "", detail: str = ""
) -> Change:
    accession, entry_name = new.accession or old.accession, new.entry_name or old.entry_name
    return Change(
        kind, old.key, new.key, accession, entry_name, before, after, field, old.labels, new.labels, detail
    )


def _differ(before: str, after: str) -> bool:
    """An unknown value is not a changed value."""
    return bool(before and after) and before != after


def _name_follows_accession(old: Protein, new: Protein) -> bool:
    same_species = split_entry_name(old)[1] == split_entry_name(new)[1]
    return same_species and named_after_accession(old) and named_after_accession(new)


def _text(value: str | bool | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return plain(value or "")
