"""Curators' decisions, which are only ever added to."""

from collections.abc import Iterable

from sqlmodel import Session, col, func, select

from ..common.errors import InputError
from ..records.suspects import Decision, Suspect
from .cases import apply_ruling, cases_of
from .findings import is_current, load_doubts
from .history import holders
from .tables import Analysis, Doubt, Judgement, Record, Subject


def decide(session: Session, identifier: str, decision: Decision) -> Suspect:
    """Record a decision on the one current finding that a key, accession or entry name picks out."""
    row, suspect = _find(session, identifier.strip())
    last = suspect.decision
    if last and (last.action, last.label, last.note) == (decision.action, decision.label, decision.note):
        return suspect  # the same sheet read twice
    judgement = Judgement(
        snapshot_id=row.snapshot_id,
        cases=cases_of(suspect),
        finding_key=row.key,
        action=decision.action,
        label=decision.label,
        note=decision.note,
        time=decision.time,
    )
    session.add(judgement)
    session.flush()
    apply_ruling(row, session.get_one(Analysis, (row.snapshot_id, row.step)), judgement)
    session.flush()
    return suspect


def last_decision_id(session: Session, snapshot_ids: Iterable[int]) -> int | None:
    return session.exec(
        select(func.max(Judgement.id)).where(col(Judgement.snapshot_id).in_(snapshot_ids))
    ).one()


def _find(session: Session, identifier: str) -> tuple[Doubt, Suspect]:
    found = load_doubts(session, is_current(), col(Doubt.key) == identifier.lower())
    if not found:
        keys = set().union(*holders(session, identifier))
        doubts = select(Subject.doubt_id).join(Record).where(col(Record.key).in_(keys))
        found = load_doubts(session, is_current(), col(Doubt.id).in_(session.exec(doubts).all()))
    if not found:
        raise InputError(f"No current finding matches {identifier!r}; `gpcrwatch suspects --all` lists them")
    if len(found) > 1:
        choices = (f"  {suspect.source}  {suspect.caption}" for _, suspect in found)
        raise InputError("\n".join([f"{identifier!r} has {len(found)} findings; give one's key:", *choices]))
    return found[0]
