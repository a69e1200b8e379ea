"""Which releases are owed a report or a mail."""

from sqlmodel import Session, col, select

from .releases import latest_snapshots, snapshots
from .tables import Publication, Snapshot


def unannounced(session: Session) -> set[int]:
    return set(session.exec(select(Publication.snapshot_id).where(~col(Publication.announced))))


def due_releases(session: Session) -> dict[str, list[Snapshot]]:
    """Each source's latest release, after any polled one that a cycle stored and never announced."""
    owed = unannounced(session)
    return {
        source: [each for each in snapshots(session, source) if each.id in owed or each.id == latest.id]
        for source, latest in latest_snapshots(session).items()
    }


def publication_of(session: Session, snapshot: Snapshot) -> Publication:
    return session.get(Publication, snapshot.id) or Publication(snapshot_id=snapshot.id)
