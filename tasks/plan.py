"""Which analyses are missing or out of date."""

from dataclasses import dataclass

from sqlmodel import Session

from ..common.provenance import fingerprint
from ..records.proteins import GPCRDB, UNIPROT
from ..records.settings import AnalysisSettings, StepName
from ..storage.analyses import analysis_of, previous_analysis
from ..storage.releases import snapshot_in_use
from ..storage.tables import Analysis, Snapshot


@dataclass(frozen=True)
class Job:
    step: StepName
    snapshot_id: int
    partner_id: int | None  # the other source's release, for the steps that use both


def applies(step: StepName, source: str) -> bool:
    match step:
        case "screen":
            return source in (GPCRDB, UNIPROT)
        case "crosscheck":
            return source == GPCRDB  # it is GPCRdb that would act on the findings
        case "evaluate" | "motifs":
            return source != UNIPROT
        case "audit":
            return True


def partner_of(session: Session, step: StepName, source: str, *, gpcrdb_on: bool) -> Snapshot | None:
    if step not in ("screen", "crosscheck"):
        return None
    return snapshot_in_use(session, UNIPROT if source == GPCRDB else GPCRDB, gpcrdb_on=gpcrdb_on)


def plan(
    session: Session, step: StepName, snapshot: Snapshot, settings: AnalysisSettings, *, gpcrdb_on: bool
) -> list[Job]:
    current = fingerprint(settings.of_step(step))
    partner = partner_of(session, step, snapshot.source, gpcrdb_on=gpcrdb_on)
    job = Job(step, snapshot.id, partner.id if partner else None)
    done = analysis_of(session, snapshot, step)
    if done and done.fingerprint == current and not _awaits_partner(done, job):
        return []
    previous = previous_analysis(session, snapshot, step)
    if previous and previous.fingerprint != current and step in ("audit", "screen", "crosscheck"):
        # Findings are compared only when the same model made both, lest an upgrade pose as news.
        return [Job(step, previous.snapshot_id, previous.partner_id), job]
    return [job]


def _awaits_partner(done: Analysis, job: Job) -> bool:
    return done.partner_id != job.partner_id and (done.skipped or job.step == "crosscheck")
