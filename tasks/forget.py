"""Taking a release out of the history. Decisions that were made on it stay."""

from sqlalchemy import delete, update
from sqlmodel import Session, col, or_, select

from ..records.renames import Renames
from ..records.report import StepState
from ..storage.analyses import analyses
from ..storage.findings import clear_outcomes, load_findings, of_analysis
from ..storage.publications import owe_report
from ..storage.releases import latest_snapshots, snapshots
from ..storage.tables import (
    Analysis,
    ChangeRow,
    Comparison,
    DecisionRow,
    FindingRow,
    LookupRow,
    Member,
    Node,
    Publication,
    Record,
    Repeat,
    ScreenScore,
    Sequence,
    Snapshot,
    Watch,
)
from .compare import changes_between
from .tracking import carry_confirmations, followed, record_findings


def forget(session: Session, snapshot: Snapshot) -> None:
    session.connection().exec_driver_sql("PRAGMA defer_foreign_keys = ON")
    held = snapshots(session, snapshot.source)
    place = held.index(snapshot)
    history = followed(session, held[-1])
    later = [each for each in held[place + 1 :] if each.id in history]
    earlier = [each for each in held[:place] if each.id in history] or held[:place]
    heir = later[0] if later else earlier[-1] if earlier else None
    _hand_over(session, snapshot, heir)
    first_removed = _remove_analyses(session, snapshot)
    _remove_content(session, snapshot)
    if snapshot is held[-1]:  # the next cycle looks at the service afresh
        session.exec(delete(Watch).where(col(Watch.source) == snapshot.source))
    for neighbour in held[place + 1 : place + 2]:
        owe_report(session, neighbour.id)
    for (source, step), removed in first_removed.items():
        rest = analyses(session, source, step)
        for analysis in rest[max(sum(each.id < removed for each in rest) - 1, 0) :]:
            looked = analysis.state in (StepState.DONE, StepState.INCOMPLETE)
            raised = load_findings(session, of_analysis(analysis), ~col(FindingRow.carried))
            record_findings(session, analysis, raised if looked or raised else None)
            clear_outcomes(session, analysis)
    for latest in latest_snapshots(session).values():
        carry_confirmations(session, latest)
    session.exec(delete(Record).where(col(Record.id).not_in(select(Member.record_id))))
    session.exec(delete(Sequence).where(col(Sequence.id).not_in(select(Record.sequence_id))))


def _hand_over(session: Session, snapshot: Snapshot, heir: Snapshot | None) -> None:
    """Put what refers to the release under the names of a neighbour."""
    heir_id = heir.id if heir else None
    decisions = session.exec(select(DecisionRow).where(DecisionRow.release_id == snapshot.id)).all()
    renames = Renames(changes_between(session, snapshot.id, heir_id) if heir_id and decisions else ())
    for row in decisions:
        row.release_id, row.protein = heir_id, renames.key(row.protein)
        row.label, row.proposed, row.right_path = map(renames.path, (row.label, row.proposed, row.right_path))
    for column in (DecisionRow.other_release_id, FindingRow.since_id, FindingRow.outcome_id):
        column = col(column)
        session.exec(update(column.class_).where(column == snapshot.id).values({column: heir_id}))  # pyright: ignore[reportAttributeAccessIssue]
    told, heirs = session.get(Publication, snapshot.id), session.get(Publication, heir_id or 0)
    if told and heirs:
        heirs.told += told.told


def _remove_analyses(session: Session, snapshot: Snapshot) -> dict[tuple[str, str], int]:
    """Give the first that was removed for each source and step."""
    partnered = col(Analysis.partner_id) == snapshot.id
    ours = or_(col(Analysis.snapshot_id) == snapshot.id, partnered & col(Analysis.joint))
    removed = session.exec(
        select(Analysis.source, Analysis.step, Analysis.id).where(ours).order_by(-col(Analysis.id))
    )
    first = {(source, step): analysis_id for source, step, analysis_id in removed}
    session.exec(delete(FindingRow).where(col(FindingRow.analysis_id).in_(select(Analysis.id).where(ours))))
    session.exec(delete(Analysis).where(ours))
    # A model that learnt from it is trained again.
    session.exec(update(Analysis).where(partnered).values(partner_id=None, fingerprint=""))
    return first


def _remove_content(session: Session, snapshot: Snapshot) -> None:
    compared = select(Comparison.snapshot_id).where(Comparison.previous_id == snapshot.id)
    session.exec(delete(ChangeRow).where(col(ChangeRow.snapshot_id).in_(compared)))
    session.exec(delete(Comparison).where(col(Comparison.previous_id) == snapshot.id))
    for table in (ChangeRow, Comparison, LookupRow, Member, Node, Publication, Repeat, ScreenScore):
        session.exec(delete(table).where(col(table.snapshot_id) == snapshot.id))
    session.delete(snapshot)
