"""Which analyses are missing or out of date."""

from dataclasses import dataclass

from sqlmodel import Session, col

from ..common.provenance import fingerprint
from ..records.kinds import KINDS
from ..records.report import StepState
from ..records.settings import AnalysisSettings
from ..steps.step import Step
from ..storage.analyses import analyses
from ..storage.decisions import last_decision_id
from ..storage.releases import before, latest_snapshots
from ..storage.tables import DecisionRow, Snapshot

_ABOUT_LABELS = [kind for kind, each in KINDS.items() if each.about_label]


@dataclass(frozen=True)
class Job:
    step: str
    snapshot_id: int
    partner_id: int | None  # the other source's release, for the steps that use both
    decision_id: int = 0  # the last one on a label, for a step that learns from them

    def fingerprint(self, settings: dict[str, object]) -> str:
        return fingerprint(settings | {"decision": self.decision_id})


def settings_of(step: Step, settings: AnalysisSettings) -> dict[str, object]:
    return settings.model_dump(mode="json", include=set(step.settings))


def plan(session: Session, step: Step, snapshot: Snapshot, settings: AnalysisSettings) -> Job | None:
    partner = latest_snapshots(session).get(step.partners.get(snapshot.source, ""))
    on_labels = col(DecisionRow.source) == snapshot.source, col(DecisionRow.kind).in_(_ABOUT_LABELS)
    job = Job(
        step.name,
        snapshot.id,
        partner.id if partner else None,
        last_decision_id(session, *on_labels) if step.learns else 0,
    )
    last = next(reversed(analyses(session, snapshot.source, step.name)), None)
    if last is None or last.snapshot_id in (each.id for each in before(session, snapshot)):
        return job
    if last.snapshot_id != snapshot.id:
        return None  # the ledger has moved on to a later release
    awaits_partner = last.partner_id != job.partner_id and (step.joint or last.state == StepState.SKIPPED)
    is_stale = last.fingerprint != job.fingerprint(settings_of(step, settings))
    return job if is_stale or awaits_partner or last.state == StepState.INCOMPLETE else None
