"""Puts a diff together."""

from ...records.changes import Change, ChangeKind, Diff
from ...records.proteins import Release
from .composition import composition, first_composition
from .explanations import explain
from .families import family_changes
from .matching import ReleaseMatch
from .proteins import protein_changes

_KIND_ORDER = {kind: index for index, kind in enumerate(ChangeKind)}


def diff(old: Release | None, new: Release) -> Diff:
    """Tell what happened between two releases, by kind of change. With no old one, only count families.

    Edits in the core of a human receptor come before all else.
    """
    if old is None:
        return Diff((), first_composition(new), ())
    matched = ReleaseMatch(old, new)
    changes, rekeyed = protein_changes(matched)
    if edited := [change for change in changes if change.edits and change.old]:
        from .places import with_places  # its aligner is slow to load

        changes = [change for change in changes if not (change.edits and change.old)] + list(
            with_places(edited, old)
        )
    changes += family_changes(matched)
    changes.sort(key=_order)
    rekeyed.sort(key=_order)
    return Diff(tuple(changes), composition(matched), explain(matched, changes), tuple(rekeyed))


def _order(change: Change) -> tuple:
    subject = change.new_key or change.old_key or change.old_path or change.new_path
    return not change.in_core, _KIND_ORDER[change.kind], subject
