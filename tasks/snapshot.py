"""Download a source when it is due, and store it when it is new."""

import logging
from datetime import UTC, datetime, timedelta

from ..records.proteins import source_title
from ..sources.source import Source
from ..storage.database import Database
from ..storage.releases import latest_snapshots, load_release, store_release
from ..storage.tables import Publication, Watch
from ..storage.tasks import is_failing

log = logging.getLogger(__name__)

# Cycles start at slightly different times, and a weekly download must not slip to the eighth day.
_EARLY = timedelta(hours=2)


def poll(database: Database, source: Source) -> str:
    with database.read() as session:
        watch = session.get(Watch, source.name)
    return source.poll(watch.signal if watch else "")


def take_snapshot(database: Database, source: Source, signal: str, *, force: bool) -> None:
    title = source_title(source.name)
    with database.read() as session:
        watch = session.get(Watch, source.name)
        if not (force or _is_due(source, signal, watch) or is_failing(session, source.name, "download")):
            return
        latest = latest_snapshots(session).get(source.name)
        held = load_release(session, latest) if latest else None
    log.info("Downloading %s", title)
    release = source.download(held)
    with database.write() as session:
        snapshot, is_new = store_release(session, release)
        if is_new:
            session.add(Publication(snapshot_id=snapshot.id))
        now = datetime.now(UTC)
        again = now + source.refresh_after if source.refresh_after else None
        session.merge(
            Watch(source=source.name, signal=signal, scope=source.scope, downloaded_at=now, refresh_at=again)
        )
    if is_new:
        log.info("Stored %s %s: %s proteins", title, snapshot.label, f"{snapshot.proteins:,}")


def _is_due(source: Source, signal: str, watch: Watch | None) -> bool:
    if watch is None or (watch.signal, watch.scope) != (signal, source.scope):
        return True
    return watch.refresh_at is not None and datetime.now(UTC) >= watch.refresh_at - _EARLY
