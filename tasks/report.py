"""Gather what a report shows, and have it written."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter
from sqlmodel import Session, col

from ..common.digests import digest
from ..common.progress import waiting
from ..common.provenance import versions
from ..records.lookups import Lookup
from ..records.proteins import UNIPROT, source_title
from ..records.report import Report, Results, StepState, StepSummary
from ..records.settings import STEP_NAMES, Presentation
from ..records.suspects import Outcome, Standing, Suspect, worst_first
from ..reports import report_path, write_report
from ..storage.analyses import analyses_shown, load_lookups, score_trend
from ..storage.database import Database
from ..storage.decisions import last_decision_id
from ..storage.findings import load_suspects, of_analysis
from ..storage.publications import publication_of
from ..storage.releases import before, latest_snapshots, load_release, proteins_by_accession
from ..storage.tables import Doubt, Publication, Snapshot
from ..storage.tasks import all_tasks
from .compare import compare, scope_changed


@dataclass(frozen=True)
class Published:
    report: Report
    path: Path
    stamp: str
    publication: Publication  # as it stood before


def publish(database: Database, snapshot: Snapshot, presentation: Presentation) -> Published | None:
    """Write a release's report, unless the written one is up to date."""
    path = report_path(presentation.directory, snapshot.source, snapshot.label)
    with database.read() as session:
        publication, stamp = publication_of(session, snapshot), _stamp(session, snapshot, presentation)
        if publication.stamp == stamp and path.exists():
            return None
        with waiting(f"Writing the report on {source_title(snapshot.source)} {snapshot.label}"):
            report = gather(session, snapshot, presentation)
            return Published(report, write_report(report, presentation.directory), stamp, publication)


def gather(
    session: Session, snapshot: Snapshot, presentation: Presentation, against: Snapshot | None = None
) -> Report:
    """The report on a release, compared with the one before it or with `against`."""
    earlier = against or next(iter(before(session, snapshot)), None)
    release, previous = load_release(session, snapshot), load_release(session, earlier) if earlier else None
    suspects = _suspects(session, snapshot)
    results = {
        name: value for row in analyses_shown(session, snapshot) for name, value in row.results.items()
    }
    ended = col(Doubt.outcome_id) == snapshot.id, col(Doubt.outcome) != Outcome.STILL_OPEN
    return Report(
        release=release,
        previous=previous,
        scope_changed=scope_changed(previous, release),
        diff=compare(previous, release),
        steps=step_summaries(session, snapshot, presentation),
        suspects=suspects,
        closed=tuple(load_suspects(session, *ended)),
        lookups=present_names(session, suspects),
        results=TypeAdapter(Results).validate_python(results),
        score_trend=tuple(score_trend(session, snapshot)),
        command=presentation.command,
        sample=presentation.sample,
        rendered_at=datetime.now(UTC),
    )


def _stamp(session: Session, snapshot: Snapshot, presentation: Presentation) -> str:
    """A cheap digest of what the report shows, to tell whether the written one is out of date."""
    analyses = analyses_shown(session, snapshot)
    shown = [
        [each.id for each in before(session, snapshot)[:1]],
        [row.finished_at for row in analyses],
        [(each.step, each.state) for each in step_summaries(session, snapshot, presentation)],
        last_decision_id(session, [row.snapshot_id for row in analyses]),
        versions()["gpcrwatch"],
    ]
    return digest(json.dumps(shown, default=str)).hex()


def step_summaries(
    session: Session, snapshot: Snapshot, presentation: Presentation
) -> tuple[StepSummary, ...]:
    summaries = {
        row.step: StepSummary(
            row.step,
            StepState.SKIPPED if row.skipped else StepState.DONE,
            row.note,
            row.settings,
            row.versions,
        )
        for row in analyses_shown(session, snapshot)
    }
    if latest_snapshots(session)[snapshot.source].id == snapshot.id:
        summaries |= {
            task.name: StepSummary(task.name, StepState.FAILED, task.error, {}, {})
            for task in all_tasks(session)
            if task.source == snapshot.source and task.failures and task.name in presentation.steps
        }
    return tuple(summaries[step] for step in STEP_NAMES if step in summaries)


def present_names(session: Session, suspects: Sequence[Suspect]) -> dict[str, Lookup]:
    """What UniProt calls the audit's suspects today."""
    uniprot = latest_snapshots(session).get(UNIPROT)
    accessions = {p.accession for each in suspects if each.step == "audit" for p in each.proteins}
    if uniprot is None or not accessions:
        return {}
    held = proteins_by_accession(session, uniprot, accessions)
    listed = {p.accession: Lookup(p.accession, "active", gene=p.gene, name=p.name) for p in held}
    return load_lookups(session, uniprot, accessions) | listed


def _suspects(session: Session, snapshot: Snapshot) -> tuple[Suspect, ...]:
    """The cross-check serves both sources; a finding is new in the report of the release that raised it."""
    suspects = []
    for row in analyses_shown(session, snapshot):
        findings, ours = of_analysis(row.snapshot_id, row.step), col(Doubt.since_id) == snapshot.id
        suspects += load_suspects(session, findings, ours)
        if row.snapshot_id == snapshot.id:
            older = load_suspects(session, findings, col(Doubt.since_id).is_distinct_from(snapshot.id))
            suspects += [replace(s, status=Standing.OPEN) if s.status == Standing.NEW else s for s in older]
    return tuple(sorted(suspects, key=worst_first))
