"""The changes to single proteins."""

from collections.abc import Iterator

from ...common.progress import advance
from ...records.changes import Change, ChangeKind
from ...records.labels import plain, show
from ...records.proteins import GPCRDB, NO_PROTEIN, Protein, Release
from .edits import sequence_edits
from .identities import named_after_accession, split_entry_name
from .matching import ReleaseMatch

# Every field that has no kind of change of its own.
ANNOTATIONS = tuple(
    field
    for field in Protein._fields
    if field not in {"key", "accession", "entry_name", "labels", "sequence"}
)


class _Fields:
    """Reads one release's fields as text to compare, and tells an empty one from an unknown one."""

    def __init__(self, release: Release) -> None:
        self._supplied = release.supplied
        self._named_after_leaf = release.source == GPCRDB and "name" in self._supplied

    def value(self, protein: Protein, field: str) -> str | None:
        value = getattr(protein, field)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if not value and field == "name" and self._named_after_leaf:
            return protein.labels[-1]
        if not value:
            return "" if field in self._supplied else None
        return value.upper() if field == "entry_name" else plain(value) if field in ANNOTATIONS else value


def protein_changes(matched: ReleaseMatch) -> tuple[list[Change], list[Change]]:
    """List the changes, and apart from them the proteins of which only the key is new."""
    changes = [_change(ChangeKind.ADDED, NO_PROTEIN, new) for new in matched.added]
    changes += [_change(ChangeKind.REMOVED, old, NO_PROTEIN) for old in matched.removed]
    sides = _Fields(matched.old), _Fields(matched.new)
    rekeyed = []
    for done, (old, new) in enumerate(matched.pairs, 1):
        relabelled = matched.is_relabelled(old, new)
        if relabelled or old != new:
            found = list(_differences(old, new, relabelled, sides))
            changes += found
            if old.key != new.key and not found:
                rekeyed.append(_change(ChangeKind.ANNOTATION_CHANGED, old, new, old.key, new.key, "key"))
        if done % 10_000 == 0 or done == len(matched.pairs):
            advance("Comparing proteins", done, len(matched.pairs))
    return changes, rekeyed


def _differences(
    old: Protein, new: Protein, relabelled: bool, sides: tuple[_Fields, _Fields]
) -> Iterator[Change]:
    def differ(field: str) -> bool:
        before, after = sides[0].value(old, field), sides[1].value(new, field)
        return before is not None and after is not None and before != after

    if differ("accession"):
        yield _change(ChangeKind.REACCESSIONED, old, new, old.accession, new.accession)
    if differ("entry_name") and not _name_follows_accession(old, new):
        yield _change(ChangeKind.RENAMED, old, new, old.entry_name, new.entry_name)
    if differ("sequence"):
        change = _change(ChangeKind.SEQUENCE_CHANGED, old, new, old.sequence, new.sequence)
        found = sequence_edits(old.sequence, new.sequence)
        yield change._replace(detail=found.summary, edits=found.edits)
    if relabelled:
        yield _change(ChangeKind.RELABELLED, old, new, show(old.labels), show(new.labels))
    for field in ANNOTATIONS:
        if getattr(old, field) != getattr(new, field) and differ(field):
            before, after = sides[0].value(old, field) or "", sides[1].value(new, field) or ""
            # GPCRdb names a protein after its receptor, whose change is told once.
            if not (field == "name" and (before, after) == old.labels[-1:] + new.labels[-1:]):
                yield _change(ChangeKind.ANNOTATION_CHANGED, old, new, before, after, field)


def _change(
    kind: ChangeKind, old: Protein, new: Protein, before: str = "", after: str = "", field: str = ""
) -> Change:
    names = new.accession or old.accession, new.entry_name or old.entry_name
    paths = old.labels, new.labels
    return Change(
        kind, old.key, new.key, *names, before, after, field, *paths, "", new.species or old.species
    )


def _name_follows_accession(old: Protein, new: Protein) -> bool:
    same_species = split_entry_name(old)[1] == split_entry_name(new)[1]
    return same_species and named_after_accession(old) and named_after_accession(new)
