"""Running one analysis on one release, and saving it in one transaction."""

import logging
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from pydantic import TypeAdapter

from ..common.errors import TooLittleData
from ..common.progress import waiting
from ..common.provenance import fingerprint, versions
from ..records.proteins import source_title
from ..records.report import Results
from ..records.settings import AnalysisSettings
from ..sources.uniprot import Uniprot
from ..steps.step import Inputs, Product
from ..storage.analyses import save_screen_scores
from ..storage.database import Database
from ..storage.releases import load_release
from ..storage.tables import Analysis, Snapshot
from ..storage.tracking import save_findings
from .plan import Job

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workspace:
    """What an analysis in another process needs to know."""

    database: Path
    busy_seconds: float
    settings: AnalysisSettings
    uniprot: Uniprot | None  # for look-ups; None when that source is not polled


def analyse(job: Job, workspace: Workspace) -> None:
    """Call `run(Inputs) -> Product` of the step's module."""
    with closing(Database(workspace.database, busy_seconds=workspace.busy_seconds)) as database:
        with database.read() as session:
            snapshot = session.get_one(Snapshot, job.snapshot_id)
            partner = session.get_one(Snapshot, job.partner_id) if job.partner_id else None
            release = load_release(session, snapshot)
        inputs = Inputs(database, workspace.settings, workspace.uniprot, snapshot, partner, release)
        task = f"{job.step} on {source_title(snapshot.source)} {snapshot.label}"
        try:
            with waiting(f"Running {task}"):
                product, skipped = import_module(f"..steps.{job.step}", __package__).run(inputs), False
        except TooLittleData as reason:
            log.info("Skipped %s: %s", task, reason)
            product, skipped = Product(note=str(reason)), True
        _save(job, inputs, product, skipped=skipped)


def _save(job: Job, inputs: Inputs, product: Product, *, skipped: bool) -> None:
    settings = inputs.settings.of_step(job.step)
    analysis = Analysis(
        snapshot_id=job.snapshot_id,
        step=job.step,
        partner_id=job.partner_id,
        skipped=skipped,
        note=product.note,
        fingerprint=fingerprint(settings),
        finished_at=datetime.now(UTC),
        settings=settings,
        versions=versions(),
        results=TypeAdapter(Results).dump_python(product.results, mode="json", exclude_defaults=True),
    )
    with inputs.database.write() as session:
        save_findings(session, session.merge(analysis), product.suspects, product.raised_by)
        if product.screen_scores is not None:
            save_screen_scores(session, inputs.snapshot, product.screen_scores)
