"""Derive the changes between releases."""

import logging
from dataclasses import replace

from ..records.changes import ChangeKind, Diff
from ..records.proteins import Release, source_title
from ..storage.changes import save_changes, uncompared
from ..storage.database import Database
from ..storage.releases import load_release

log = logging.getLogger(__name__)

_COME_AND_GO = {ChangeKind.ADDED, ChangeKind.REMOVED, ChangeKind.FAMILY_ADDED, ChangeKind.FAMILY_REMOVED}


def scope_changed(old: Release | None, new: Release) -> bool:
    """Whether we asked for something else. An imported file's scope is unknown, and so no change."""
    return bool(old and old.scope and new.scope and old.scope != new.scope)


def compare(old: Release | None, new: Release) -> Diff:
    """Diff two releases. Across a change of scope, what came or went is our doing and is left out."""
    from ..analysis.diff import diff

    found = diff(old, new)
    if not scope_changed(old, new):
        return found
    changes = tuple(change for change in found.changes if change.kind not in _COME_AND_GO)
    return replace(found, changes=changes, explanations=())


def derive_changes(database: Database, source: str) -> None:
    """Bring the stored changes into line with the order of the source's releases."""
    with database.read() as session:
        pairs = uncompared(session, source)
    for old, new in pairs:
        log.info("Comparing %s %s with %s", source_title(source), new.label, old.label)
        with database.read() as session:
            releases = load_release(session, old), load_release(session, new)
        found = compare(*releases)
        with database.write() as session:
            save_changes(session, old, new, found.changes + found.rekeyed)
