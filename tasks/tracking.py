"""Entering an analysis's findings in the ledger."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache, partial

from sqlmodel import Session, col, select

from ..ledger.reconcile import Present, reconcile, trusted_labels
from ..ledger.timeline import Timeline
from ..records.kinds import FindingKind
from ..records.labels import LabelPath
from ..records.ledger import Action, Decision, TrackedFinding
from ..records.proteins import Protein
from ..records.report import StepState
from ..steps import FLAGS, STEPS
from ..steps.step import Step
from ..storage.analyses import analyses
from ..storage.decisions import decisions_of, load_decisions
from ..storage.findings import clear_outcomes, earlier_findings, releases_of, save_findings, save_outcomes
from ..storage.publications import owe_report
from ..storage.releases import before, latest_snapshots, protein_by_key
from ..storage.tables import Analysis, DecisionRow, Snapshot
from .compare import changes_between


def record_findings(session: Session, analysis: Analysis, raised: Sequence[TrackedFinding] | None) -> None:
    """Reconcile what an analysis raised, or None if it did not look, with the analyses before it."""
    session.flush()
    earlier = [each for each in analyses(session, analysis.source, analysis.step) if each.id < analysis.id]
    if earlier:
        clear_outcomes(session, earlier[-1])
    releases = tuple(filter(None, (analysis.snapshot_id, analysis.joint and analysis.partner_id)))
    histories = [followed(session, session.get_one(Snapshot, each)) for each in releases]
    timeline = Timeline(histories, partial(changes_between, session))

    @cache
    def protein(kind: FindingKind, key: str) -> Protein | None:
        release = releases_of(analysis, kind)[0]
        return protein_by_key(session, release, key) if release else None

    decisions = _within(histories, decisions_of(session, analysis.source, analysis.step))
    present = Present(
        analysis.source, releases, None if analysis.baseline else analysis.arrival_id, timeline, protein
    )
    findings, outcomes = reconcile(earlier_findings(session, earlier), raised, decisions, present)
    save_findings(session, analysis, findings)
    save_outcomes(session, outcomes, analysis.arrival_id)
    if any(each.is_new for each in findings):
        owe_report(session, analysis.arrival_id)


def trusted_in(session: Session, snapshot: Snapshot) -> dict[str, LabelPath]:
    """The labels that curators vouch for in a release, by key."""
    histories = [followed(session, snapshot)]
    decisions = _within(histories, load_decisions(session, col(DecisionRow.source) == snapshot.source))
    timeline = Timeline(histories, partial(changes_between, session))
    present = Present(
        snapshot.source,
        (snapshot.id,),
        None,
        timeline,
        lambda _, key: protein_by_key(session, snapshot.id, key),
    )
    return trusted_labels(decisions, present)


def _within(histories: Sequence[list[int]], decisions: Sequence[Decision]) -> list[Decision]:
    return [
        each._replace(release_id=each.release_id or histories[0][0])
        for each in decisions
        if each.release_id is None or any(each.release_id in history for history in histories)
    ]


def followed(session: Session, snapshot: Snapshot) -> list[int]:
    """The releases that findings are followed through, up to this one.

    One that was backfilled is passed over: it may lack a protein just where its accession changed.
    """
    columns = Analysis.snapshot_id, Analysis.partner_id, DecisionRow.release_id, DecisionRow.other_release_id
    in_ledger = {each for column in columns for each in session.exec(select(column).distinct())}
    history = [snapshot.id]
    for earlier in before(session, snapshot):
        if earlier.id < min(history) or earlier.id in in_ledger:
            history.append(earlier.id)
    return history[::-1]


def carry_confirmations(session: Session, snapshot: Snapshot) -> None:
    """Bring confirmed findings to a source's latest release for the steps that have not analysed it."""
    for step in (FLAGS, *STEPS.values()):
        if any(each.action == Action.CONFIRM for each in decisions_of(session, snapshot.source, step.name)):
            analysis_at(session, step, snapshot)


def analysis_at(session: Session, step: Step, snapshot: Snapshot) -> Analysis:
    """The step's analysis of a source's latest release. If it has none, its findings are carried there."""
    last = next(reversed(analyses(session, snapshot.source, step.name)), None)
    if last and last.snapshot_id == snapshot.id:
        return last
    partner = latest_snapshots(session).get(step.partners.get(snapshot.source, ""))
    analysis = Analysis(
        source=snapshot.source,
        step=step.name,
        snapshot_id=snapshot.id,
        partner_id=partner.id if partner else None,
        joint=step.joint,
        arrival_id=snapshot.id,
        state=StepState.NOT_RUN,
        finished_at=datetime.now(UTC),
    )
    session.add(analysis)
    record_findings(session, analysis, None)
    return analysis
