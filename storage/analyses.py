"""What each step has finished, and what it gave besides findings."""

from collections.abc import Iterable, Mapping

from sqlalchemy import delete, text
from sqlmodel import Session, col, select

from ..common.batches import batches
from ..records.evaluation import Score
from ..records.lookups import Lookup
from ..records.report import PastScore
from .releases import PER_STATEMENT, before, insert_rows
from .tables import Analysis, Answer, Member, Record, ScreenScore, Snapshot


def analysis_of(session: Session, snapshot: Snapshot, step: str) -> Analysis | None:
    return session.get(Analysis, (snapshot.id, step))


def previous_analysis(session: Session, snapshot: Snapshot, step: str) -> Analysis | None:
    """The step's analysis of the latest earlier release that has one."""
    earlier = (analysis_of(session, other, step) for other in before(session, snapshot))
    return next((analysis for analysis in earlier if analysis and not analysis.skipped), None)


def analyses_shown(session: Session, snapshot: Snapshot) -> list[Analysis]:
    """A release's own analyses, and the cross-check that it took part in."""
    joined = (col(Analysis.partner_id) == snapshot.id) & (col(Analysis.step) == "crosscheck")
    query = select(Analysis).where((col(Analysis.snapshot_id) == snapshot.id) | joined)
    return list({row.step: row for row in session.exec(query.order_by(col(Analysis.snapshot_id)))}.values())


def save_screen_scores(session: Session, snapshot: Snapshot, scores: Mapping[str, float]) -> None:
    session.exec(delete(ScreenScore).where(col(ScreenScore.snapshot_id) == snapshot.id))
    members = session.exec(
        select(Record.key, Record.id).join(Member).where(Member.snapshot_id == snapshot.id)
    )
    rows = [
        {"snapshot_id": snapshot.id, "record_id": record_id, "basis_points": round(scores[key] * 10_000)}
        for key, record_id in members
        if key in scores
    ]
    insert_rows(session, ScreenScore, rows)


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
    insert_rows(session, Answer, (lookup._asdict() | {"snapshot_id": uniprot.id} for lookup in lookups))


def load_lookups(session: Session, uniprot: Snapshot, accessions: Iterable[str]) -> dict[str, Lookup]:
    query = select(*(getattr(Answer, name) for name in Lookup._fields)).where(
        Answer.snapshot_id == uniprot.id
    )
    found = (
        session.exec(query.where(col(Answer.accession).in_(batch)))
        for batch in batches(accessions, PER_STATEMENT)
    )
    return {row[0]: Lookup._make(row) for rows in found for row in rows}
