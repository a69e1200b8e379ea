"""The family that a name in the settings means, even after upstream has renamed it."""

from sqlmodel import Session

from ..ledger.timeline import Timeline
from ..records.labels import LabelPath
from ..records.selection import is_named
from ..storage.changes import stored_changes
from ..storage.releases import before, load_families
from ..storage.tables import Snapshot


def find_family(session: Session, snapshot: Snapshot, name: str) -> LabelPath | None:
    """The family that has this name or path now, or else had it last."""
    releases = [snapshot, *before(session, snapshot)]
    timeline = Timeline(
        [[each.id for each in releases[::-1]]], lambda *pair: stored_changes(session, *pair) or ()
    )
    for release in releases:
        if found := [each.path for each in load_families(session, release) if is_named(each.path, name)]:
            return timeline.path(min(found, key=len), release.id)
    return None
