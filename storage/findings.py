"""Saving findings, and reading them back with their proteins and decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, func, update
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from ..records.evidence import Evidence
from ..records.findings import Finding, FindingKind, worst_first
from ..records.gene_models import GeneModel
from ..records.kinds import KINDS
from ..records.ledger import Outcome, Status, TrackedFinding, dispute
from ..records.proteins import Protein
from .analyses import last_ids
from .decisions import load_decisions
from .releases import insert_rows, record_ids, select_proteins, snapshots
from .tables import Analysis, DecisionRow, FindingMember, FindingRow, Record, Snapshot


@cache
def _format(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _json(value: Evidence | GeneModel | None) -> str | None:
    return value and _format(type(value)).dump_json(value, exclude_defaults=True).decode()


def is_current() -> ColumnElement[bool]:
    """Holds for the findings of each step's last analysis of each source."""
    return col(FindingRow.analysis_id).in_(last_ids(Analysis.source))


def of_analysis(analysis: Analysis) -> ColumnElement[bool]:
    return col(FindingRow.analysis_id) == analysis.id


def releases_of(analysis: Analysis, kind: FindingKind) -> tuple[int | None, int | None]:
    """The release that holds a finding's proteins, and the other one of a joint analysis."""
    own, other = analysis.snapshot_id, analysis.partner_id if analysis.joint else None
    return (other, own) if KINDS[kind].in_partner else (own, other)


def load_findings(session: Session, *conditions: ColumnElement[bool]) -> list[TrackedFinding]:
    """Worst first."""
    execute, chosen = session.connection().execute, select(FindingRow.id).where(*conditions)
    ours = col(FindingMember.finding_id).in_(chosen)
    records = select_proteins(Record.id).where(
        col(Record.id).in_(select(FindingMember.record_id).where(ours))
    )
    proteins = {row[-1]: Protein._make(row[:-1]) for row in execute(records)}
    decided = col(DecisionRow.id).in_(select(FindingMember.decision_id).where(ours))
    decisions = {each.id: each for each in load_decisions(session, decided)}
    members: dict[int, list[Any]] = defaultdict(list)
    for row in execute(select_columns(FindingMember).where(ours).order_by(col(FindingMember.position))):
        members[row.finding_id].append(row)
    releases: dict[int | None, Snapshot] = {each.id: each for each in snapshots(session)}
    columns = (
        Analysis.id,
        Analysis.source,
        Analysis.step,
        Analysis.snapshot_id,
        Analysis.partner_id,
        Analysis.joint,
    )
    analyses: dict[int, Any] = {row.id: row for row in execute(select_columns(*map(col, columns)))}

    def tracked(row: Any) -> TrackedFinding:
        analysis, kind, own = analyses[row.analysis_id], FindingKind(row.kind), members[row.id]
        held = tuple(proteins[each.record_id] for each in own if each.record_id)
        summaries = tuple(each.summary for each in own) if all(each.summary for each in own) else ()
        evidence = _format(Evidence).validate_json(row.evidence)
        model = _format(GeneModel).validate_json(row.gene_model) if row.gene_model else None
        keys, (release, other) = tuple(protein.key for protein in held), releases_of(analysis, kind)
        return TrackedFinding(
            Finding(
                kind,
                keys,
                row.label_path,
                row.proposed_path,
                row.score,
                row.summary,
                evidence,
                summaries,
                model,
            ),
            held,
            releases[release].levels,
            row.key,
            analysis.source,
            analysis.step,
            Status(row.status),
            releases[row.since_id].label if row.since_id else "",
            tuple(m.decision_id and decisions[m.decision_id]._replace(right_path=m.right_path) for m in own),
            row.outcome and Outcome(row.outcome),
            row.carried,
            row.since_id,
            release,
            other,
            row.id,
        )

    found = map(tracked, execute(select_columns(FindingRow).where(*conditions)))
    return sorted(found, key=lambda each: worst_first(each.finding))


def current_findings(session: Session, source: str | None, *, everything: bool) -> list[TrackedFinding]:
    """The open findings; with `everything`, the dismissed, baseline and unjudged ones too."""
    current = last_ids(Analysis.source).where(*[col(Analysis.source) == source] * bool(source))
    return load_findings(
        session,
        col(FindingRow.analysis_id).in_(current),
        *[col(FindingRow.is_open).is_(True)] * (not everything),
    )


def earlier_findings(session: Session, analyses: Sequence[Analysis]) -> list[TrackedFinding]:
    """The last that these analyses said of each protein and of each label, oldest first."""
    last = (
        select(func.max(FindingRow.id))
        .join(FindingMember)
        .where(col(FindingRow.analysis_id).in_([each.id for each in analyses]))
        .group_by(
            col(FindingRow.kind),
            func.coalesce(
                FindingMember.record_id, col(FindingRow.label_path).concat(FindingRow.proposed_path)
            ),
        )
    )
    pending = select(FindingRow.id).where(
        col(FindingRow.analysis_id).in_([each.id for each in analyses[-1:]])
    )
    found = load_findings(session, col(FindingRow.id).in_(last.union(pending)))
    return sorted(found, key=lambda each: each.id)


def save_findings(session: Session, analysis: Analysis, findings: Sequence[TrackedFinding]) -> None:
    session.exec(delete(FindingRow).where(of_analysis(analysis)))
    levels: dict[int | None, tuple[str, ...]] = {each.id: each.levels for each in snapshots(session)}
    first_id = 1 + (session.exec(select(func.max(FindingRow.id))).one() or 0)
    records = iter(record_ids(session, [protein for each in findings for protein in each.proteins]))
    rows, members = [], []
    for finding_id, each in enumerate(findings, first_id):
        finding = each.finding
        at_fault = dispute(
            finding.kind, finding.label, finding.proposed, levels[releases_of(analysis, finding.kind)[0]]
        )
        rows.append(
            {name: getattr(each, name) for name in ("key", "carried", "status", "is_open", "since_id")}
            | {name: getattr(finding, name) for name in ("kind", "score", "summary")}
            | at_fault._asdict()
            | {"label_path": finding.label, "proposed_path": finding.proposed}
            | {"id": finding_id, "analysis_id": analysis.id}
            | {"evidence": _json(finding.evidence), "gene_model": _json(finding.gene_model)}
        )
        members += [
            {
                "finding_id": finding_id,
                "position": position,
                "record_id": next(records) if protein.key else None,
                "summary": finding.summary_of(position) if len(finding.members) > 1 else "",
                "decision_id": decision and decision.id,
                "right_path": decision.right_path if decision else (),
            }
            for position, (protein, decision) in enumerate(each.members)
        ]
    insert_rows(session, FindingRow, rows)
    insert_rows(session, FindingMember, members)


def save_status(session: Session, finding: TrackedFinding) -> None:
    """After a decision."""
    state = {"id": finding.id, "status": finding.status, "is_open": finding.is_open}
    members = [
        {
            "finding_id": finding.id,
            "position": at,
            "decision_id": decision.id,
            "right_path": decision.right_path,
        }
        for at, decision in enumerate(finding.decisions)
        if decision
    ]
    session.exec(update(FindingRow), params=[state])
    session.exec(update(FindingMember), params=members)


def save_outcomes(session: Session, outcomes: Mapping[int, Outcome], snapshot_id: int) -> None:
    rows = [
        {"id": finding_id, "outcome": each, "outcome_id": snapshot_id}
        for finding_id, each in outcomes.items()
    ]
    if rows:
        session.exec(update(FindingRow), params=rows)


def clear_outcomes(session: Session, analysis: Analysis) -> None:
    session.exec(update(FindingRow).where(of_analysis(analysis)).values(outcome=None, outcome_id=None))
