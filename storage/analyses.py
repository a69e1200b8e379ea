"""What each step has finished, and what it gave besides findings."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Select, delete, func, text
from sqlalchemy import select as select_columns
from sqlalchemy.orm import defer
from sqlmodel import Session, col, select

from ..common.batches import batches
from ..records.evaluation import Score
from ..records.gene_models import SequenceCheck
from ..records.lookups import Lookup
from ..records.proteins import UNIPROT
from ..records.report import PastScore
from .releases import PER_STATEMENT, before, insert_rows, snapshots
from .tables import Analysis, LookupRow, Member, Record, ScreenScore, SequenceCheckRow, Snapshot


def analyses(session: Session, source: str, step: str) -> list[Analysis]:
    """Oldest first."""
    query = select(Analysis).where(Analysis.source == source, Analysis.step == step)
    return list(session.exec(query.options(defer(Analysis.results)).order_by(col(Analysis.id))))  # pyright: ignore[reportArgumentType]


def last_ids(*groups: Any) -> Select[int]:
    """Select the last analysis of each step in each group, such as each source."""
    return select_columns(func.max(Analysis.id)).group_by(col(Analysis.step), *groups)


def analyses_shown(session: Session, snapshot: Snapshot) -> list[Analysis]:
    """Each step's last analysis of a release, or the last joint one that the release took part in."""
    joined = (col(Analysis.partner_id) == snapshot.id) & col(Analysis.joint)
    shown = last_ids().where((col(Analysis.snapshot_id) == snapshot.id) | joined)
    return list(session.exec(select(Analysis).where(col(Analysis.id).in_(shown)).order_by(col(Analysis.id))))


def save_screen_scores(session: Session, snapshot: Snapshot, scores: Mapping[str, float]) -> None:
    session.exec(delete(ScreenScore).where(col(ScreenScore.snapshot_id) == snapshot.id))
    rows = [
        {"snapshot_id": snapshot.id, "record_id": record_id, "basis_points": round(scores[key] * 10_000)}
        for key, record_id in _members(session, snapshot)
        if key in scores
    ]
    insert_rows(session, ScreenScore, rows)


def save_sequence_checks(session: Session, snapshot: Snapshot, checks: Mapping[str, SequenceCheck]) -> None:
    held = select(Member.record_id).where(Member.snapshot_id == snapshot.id)
    session.exec(delete(SequenceCheckRow).where(col(SequenceCheckRow.record_id).in_(held)))
    rows = [
        checks[key]._asdict() | {"record_id": record_id}
        for key, record_id in _members(session, snapshot)
        if key in checks
    ]
    insert_rows(session, SequenceCheckRow, rows)


def _members(session: Session, snapshot: Snapshot) -> Iterable[tuple[str, int]]:
    return session.exec(select(Record.key, Record.id).join(Member).where(Member.snapshot_id == snapshot.id))


def score_trend(session: Session, snapshot: Snapshot) -> list[PastScore]:
    """The classifiers' scores up to this release, oldest first."""
    query = text(
        "SELECT branch, descriptor, classifier, accuracy, mcc, f_measure FROM model_scores"
        " WHERE source = :source AND release = :label AND folds = 'random'"
    )
    return [
        PastScore(each.label, branch, Score(*score))
        for each in [*reversed(before(session, snapshot)), snapshot]
        for branch, *score in session.connection().execute(
            query, {"source": each.source, "label": each.label}
        )
    ]


def save_lookups(session: Session, uniprot: Snapshot, lookups: Iterable[Lookup]) -> None:
    insert_rows(session, LookupRow, (lookup._asdict() | {"snapshot_id": uniprot.id} for lookup in lookups))


def load_lookups(
    session: Session, accessions: Iterable[str], uniprot: Snapshot | None = None
) -> dict[str, Lookup]:
    """What UniProt said while it served that release, or else the last that it said."""
    query = select(*(getattr(LookupRow, name) for name in Lookup._fields)).order_by(
        col(LookupRow.snapshot_id)
    )
    ids = [uniprot.id] if uniprot else [each.id for each in snapshots(session, UNIPROT)]
    found = (
        session.exec(query.where(col(LookupRow.snapshot_id).in_(ids), col(LookupRow.accession).in_(batch)))
        for batch in batches(accessions, PER_STATEMENT)
    )
    return {row[0]: Lookup._make(row) for rows in found for row in rows}
