"""Storing a file as a release, so that the history is the same whatever the order of the imports."""

from dataclasses import replace

from sqlmodel import Session

from ..common.errors import InputError
from ..records.proteins import Release
from ..storage.releases import (
    content_digest,
    free_label,
    load_release,
    record_digest,
    repeats_of,
    snapshots,
    store_release,
)
from ..storage.tables import Repeat, Snapshot, Watch


def import_release(session: Session, release: Release, *, polled: bool) -> tuple[Snapshot, bool]:
    """Give the release's row, and whether it is new. Of equal neighbours, only the first is one."""
    content = content_digest(release, map(record_digest, release.proteins))
    held = snapshots(session, release.source)
    earlier = next((each for each in reversed(held) if each.date <= release.date), None)
    if earlier and earlier.digest == content:
        known = {(each.label, each.date) for each in (earlier, *repeats_of(session, release.source))}
        if (release.label, release.date) not in known:
            session.add(Repeat(snapshot_id=earlier.id, label=release.label, date=release.date))
        return earlier, False
    if earlier and earlier is held[-1] and (watch := session.get(Watch, release.source)):
        if polled:
            raise InputError(
                f"The file would displace {earlier.label} as the latest release of {release.source}, which "
                f"is polled. Give an archive a --date before {earlier.date}, or use a --source of your own"
            )
        session.delete(watch)  # so that polling, if it is switched on again, starts with a download
    # The file comes between these and the release that they repeat.
    parted = [
        r
        for r in repeats_of(session, release.source)
        if earlier and r.snapshot_id == earlier.id and r.date > release.date
    ]
    later = next((each for each in held if each.date > release.date), None)
    if later and not parted and later.digest == content and not later.scope:
        session.add(Repeat(snapshot_id=later.id, label=later.label, date=later.date))
        if later.label != release.label:
            later.label = free_label(session, release.source, release.label)
        later.date = release.date
        return later, True
    stored = store_release(session, release)
    if earlier and parted:
        again = replace(load_release(session, earlier), scope="")
        for repeat in parted:
            session.delete(repeat)
            import_release(session, replace(again, label=repeat.label, date=repeat.date), polled=False)
    return stored
