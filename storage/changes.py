"""The changes between neighbouring releases, and names carried along them."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from sqlalchemy import ColumnElement, delete
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from ..records.changes import Change, ChangeKind
from ..records.labels import LabelPath
from ..records.renames import Renames
from .releases import insert_rows, snapshots
from .tables import Comparison, Delta, Snapshot


def uncompared(session: Session, source: str) -> list[tuple[Snapshot, Snapshot]]:
    """The neighbours whose changes are missing, or were derived before a release came between them."""
    done = {(row.previous_id, row.snapshot_id) for row in session.exec(select(Comparison))}
    return [(old, new) for old, new in pairwise(snapshots(session, source)) if (old.id, new.id) not in done]


def save_changes(session: Session, old: Snapshot, new: Snapshot, changes: Iterable[Change]) -> None:
    session.exec(delete(Delta).where(col(Delta.snapshot_id) == new.id))
    insert_rows(session, Delta, (change._asdict() | {"snapshot_id": new.id} for change in changes))
    session.merge(Comparison(snapshot_id=new.id, previous_id=old.id))


def load_changes(session: Session, *conditions: ColumnElement[bool]) -> list[tuple[int, Change]]:
    """Changes, each after the id of the release that made it."""
    fields = [getattr(Delta, name) for name in Change._fields]
    query = select_columns(col(Delta.snapshot_id), *fields).where(*conditions).order_by(col(Delta.id))
    rows = session.connection().execute(query)
    return [(snapshot_id, Change(ChangeKind(kind), *rest)) for snapshot_id, kind, *rest in rows]


class Timeline:
    """One source's releases in order. It says what a protein or family is called in a later one."""

    def __init__(self, session: Session, source: str) -> None:
        self._order = [snapshot.id for snapshot in snapshots(session, source)]
        self.changes = cache(lambda at: [c for _, c in load_changes(session, col(Delta.snapshot_id) == at)])
        self.renames = cache(lambda at: Renames(self.changes(at)))

    def reaches(self, start: int, end: int) -> bool:
        return start in self._order[: self._order.index(end) + 1]

    def after(self, start: int, end: int) -> list[int]:
        """The releases that follow `start`, up to and with `end`."""
        return self._order[self._order.index(start) + 1 : self._order.index(end) + 1]

    def key(self, key: str, start: int, end: int) -> str:
        for at in self.after(start, end):
            key = self.renames(at).key(key)
        return key

    def path(self, path: LabelPath, start: int, end: int) -> LabelPath:
        for at in self.after(start, end):
            path = self.renames(at).path(path)
        return path
