"""Derive the changes between releases."""

import logging
from dataclasses import replace

from sqlmodel import Session

from ..common.provenance import fingerprint
from ..records.changes import Change, ChangeKind, Diff
from ..records.proteins import Release, scope_changed, source_title
from ..storage.changes import save_changes, stored_changes, uncompared
from ..storage.database import Database
from ..storage.releases import load_release
from ..storage.tables import Comparison, Snapshot

log = logging.getLogger(__name__)

_COME_AND_GO = {ChangeKind.ADDED, ChangeKind.REMOVED, ChangeKind.FAMILY_ADDED, ChangeKind.FAMILY_REMOVED}


def compare(old: Release | None, new: Release) -> Diff:
    """Diff two releases. Across a change of scope, what came or went is our doing and is left out."""
    from ..analysis.diff import diff

    found = diff(old, new)
    if not (old and scope_changed(old.scope, new.scope)):
        return found
    changes = tuple(change for change in found.changes if change.kind not in _COME_AND_GO)
    return replace(found, changes=changes, explanations=())


def derive_changes(database: Database, source: str) -> None:
    """Bring the stored changes into line with the order of the source's releases, and with today's code."""
    with database.read() as session:
        pairs = uncompared(session, source, fingerprint())
    for old, new in pairs:
        log.info("Comparing %s %s with %s", source_title(source), new.label, old.label)
        with database.read() as session:
            releases = load_release(session, old), load_release(session, new)
        found = compare(*releases)
        with database.write() as session:
            comparison = Comparison(snapshot_id=new.id, previous_id=old.id, fingerprint=fingerprint())
            save_changes(session, comparison, found.changes + found.rekeyed)


def changes_between(session: Session, old_id: int, new_id: int) -> list[Change]:
    """Of any two releases, with the rows that only link keys. Those of neighbours are stored."""
    if (stored := stored_changes(session, old_id, new_id)) is not None:
        return stored
    found = compare(*(load_release(session, session.get_one(Snapshot, each)) for each in (old_id, new_id)))
    return [*found.changes, *found.rekeyed]
