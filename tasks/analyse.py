"""Running one step on one release, and saving it in one transaction."""

import logging
from contextlib import closing, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter
from sqlmodel import Session

from ..common.errors import TooLittleData
from ..common.progress import waiting
from ..common.provenance import versions
from ..records.kinds import KINDS
from ..records.ledger import TrackedFinding, with_proteins
from ..records.proteins import scope_changed, source_title
from ..records.report import Results, StepState
from ..records.settings import AnalysisSettings
from ..sources.uniprot import Uniprot
from ..steps import STEPS
from ..steps.step import Inputs, Product
from ..storage.analyses import analyses, save_screen_scores, save_sequence_checks
from ..storage.database import Database
from ..storage.tables import Analysis, Snapshot
from .plan import Job, settings_of
from .snapshot import keeping_response
from .tracking import record_findings, trusted_in

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workspace:
    """What an analysis in another process needs to know."""

    database: Path
    busy_seconds: float
    settings: AnalysisSettings
    uniprot: Uniprot | None  # for look-ups; None when that source is not polled


def analyse(job: Job, workspace: Workspace) -> None:
    with closing(Database(workspace.database, busy_seconds=workspace.busy_seconds)) as database:
        with database.read() as session:
            snapshot = session.get_one(Snapshot, job.snapshot_id)
            partner = session.get_one(Snapshot, job.partner_id) if job.partner_id else None
            trusted = trusted_in(session, snapshot) if STEPS[job.step].learns else {}
        uniprot = workspace.uniprot
        inputs = Inputs(database, workspace.settings, uniprot, snapshot, partner, trusted)
        task = f"{job.step} on {source_title(snapshot.source)} {snapshot.label}"
        try:
            with (
                waiting(f"Running {task}"),
                keeping_response(database, uniprot, job.step) if uniprot else nullcontext(),
            ):
                product = STEPS[job.step].run(inputs)
            state = StepState.INCOMPLETE if product.incomplete else StepState.DONE
            if product.incomplete:
                log.warning("%s", product.note)
        except TooLittleData as reason:
            log.info("Skipped %s: %s", task, reason)
            product, state = Product(note=str(reason)), StepState.SKIPPED
        save(job, inputs, product, state)


def save(job: Job, inputs: Inputs, product: Product, state: StepState) -> None:
    step = STEPS[job.step]
    settings = settings_of(step, inputs.settings)
    analysis = Analysis(
        source=inputs.snapshot.source,
        step=step.name,
        snapshot_id=job.snapshot_id,
        partner_id=job.partner_id,
        joint=step.joint,
        arrival_id=job.snapshot_id,
        state=state,
        note=product.note,
        fingerprint=job.fingerprint(settings),
        finished_at=datetime.now(UTC),
        settings=settings,
        versions=versions(),
        results=TypeAdapter(Results).dump_python(product.results, mode="json", exclude_defaults=True),
    )
    raised = None if state == StepState.SKIPPED else _with_proteins(product, inputs)
    with inputs.database.write() as session:
        earlier = analyses(session, analysis.source, step.name)
        if earlier and _gist(earlier[-1]) == _gist(analysis):  # it tried the rest, and got no further
            return
        if step.joint:
            _date_joint(session, analysis, earlier)
        session.add(analysis)
        record_findings(session, analysis, raised)
        if product.screen_scores is not None:
            save_screen_scores(session, inputs.snapshot, product.screen_scores)
        if product.sequence_checks is not None:
            save_sequence_checks(session, inputs.snapshot, product.sequence_checks)


def _with_proteins(product: Product, inputs: Inputs) -> list[TrackedFinding]:
    theirs = [each for each in product.findings if KINDS[each.kind].in_partner]
    ours = with_proteins(
        (each for each in product.findings if not KINDS[each.kind].in_partner), inputs.release
    )
    return ours + (with_proteins(theirs, inputs.partner_release) if theirs and inputs.partner_release else [])


def _gist(analysis: Analysis) -> tuple[object, ...]:
    return analysis.snapshot_id, analysis.partner_id, analysis.fingerprint, analysis.state, analysis.note


def _date_joint(session: Session, analysis: Analysis, earlier: list[Analysis]) -> None:
    """Say which of two releases explains what is new. After a change of ours it is a baseline."""
    last = next(
        (each for each in reversed(earlier) if each.state in (StepState.DONE, StepState.INCOMPLETE)), None
    )
    if last is None or last.partner_id is None or analysis.partner_id is None:
        analysis.baseline = True
        return
    scopes = (session.get_one(Snapshot, each).scope for each in (last.partner_id, analysis.partner_id))
    analysis.baseline = last.settings != analysis.settings or scope_changed(*scopes)
    if (last.snapshot_id, last.partner_id) == (analysis.snapshot_id, analysis.partner_id):
        analysis.arrival_id = last.arrival_id
        analysis.baseline |= last.baseline and last.state == StepState.INCOMPLETE
    elif last.snapshot_id == analysis.snapshot_id:
        analysis.arrival_id = analysis.partner_id
