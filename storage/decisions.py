"""Curators' decisions, which are only ever added to."""

from sqlalchemy import ColumnElement, func
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from ..records.kinds import FindingKind
from ..records.ledger import Action, Decision
from .tables import Analysis, DecisionRow, Snapshot


def add_decision(session: Session, analysis: Analysis, decision: Decision) -> Decision:
    release = session.get_one(Snapshot, analysis.snapshot_id).label
    fields = {name: value for name, value in decision._asdict().items() if name != "id"}
    row = DecisionRow(**fields, source=analysis.source, step=analysis.step, release=release)
    session.add(row)
    session.flush()
    return decision._replace(id=row.id)


def load_decisions(session: Session, *conditions: ColumnElement[bool]) -> list[Decision]:
    """Oldest first."""
    query = select_columns(*(getattr(DecisionRow, name) for name in Decision._fields)).where(*conditions)
    found = map(Decision._make, session.connection().execute(query.order_by(col(DecisionRow.id))))
    return [each._replace(action=Action(each.action), kind=FindingKind(each.kind)) for each in found]


def decisions_of(session: Session, source: str, step: str) -> list[Decision]:
    return load_decisions(session, col(DecisionRow.source) == source, col(DecisionRow.step) == step)


def last_decision_id(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.exec(select(func.max(DecisionRow.id)).where(*conditions)).one() or 0
