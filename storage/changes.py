"""The changes between neighbouring releases."""

from collections.abc import Iterable
from itertools import pairwise

from sqlalchemy import ColumnElement, delete
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from ..records.changes import Change, ChangeKind
from .releases import insert_rows, snapshots
from .tables import ChangeRow, Comparison, Snapshot


def uncompared(session: Session, source: str, fingerprint: str) -> list[tuple[Snapshot, Snapshot]]:
    """The neighbours whose changes are missing, or were derived by other code or for other neighbours."""
    rows = session.exec(select(Comparison).where(Comparison.fingerprint == fingerprint))
    done = {(row.previous_id, row.snapshot_id) for row in rows}
    return [(old, new) for old, new in pairwise(snapshots(session, source)) if (old.id, new.id) not in done]


def save_changes(session: Session, comparison: Comparison, changes: Iterable[Change]) -> None:
    session.exec(delete(ChangeRow).where(col(ChangeRow.snapshot_id) == comparison.snapshot_id))
    rows = (
        each._asdict() | {"snapshot_id": comparison.snapshot_id, "protein": each.new_key or each.old_key}
        for each in changes
    )
    insert_rows(session, ChangeRow, rows)
    session.merge(comparison)


def load_changes(session: Session, *conditions: ColumnElement[bool]) -> list[tuple[int, Change]]:
    """Changes, each after the id of the release that made it."""
    fields = [getattr(ChangeRow, name) for name in Change._fields]
    query = select_columns(col(ChangeRow.snapshot_id), *fields).where(*conditions).order_by(col(ChangeRow.id))
    rows = session.connection().execute(query)
    return [(snapshot_id, Change(ChangeKind(kind), *rest)) for snapshot_id, kind, *rest in rows]


def stored_changes(session: Session, old_id: int, new_id: int) -> list[Change] | None:
    comparison = session.get(Comparison, new_id)
    if comparison is None or comparison.previous_id != old_id:
        return None
    return [change for _, change in load_changes(session, col(ChangeRow.snapshot_id) == new_id)]
