"""Reading findings, with their proteins and decisions."""

from collections import defaultdict
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, column, table, tuple_
from sqlmodel import Session, col, select

from ..records.evidence import Evidence
from ..records.findings import Finding, FindingKind
from ..records.labels import UNIPROT_LEVELS
from ..records.proteins import Protein
from ..records.suspects import Action, Decision, Outcome, Standing, Suspect, worst_first
from .releases import select_proteins, snapshots
from .tables import Doubt, Judgement, Snapshot, Subject


@cache
def evidence_format() -> TypeAdapter[Evidence]:
    return TypeAdapter(Evidence)


def is_current() -> ColumnElement[bool]:
    """Holds for the findings of the latest release that each step has analysed."""
    current = (
        select(column("release_id"), column("step"))
        .select_from(table("analyses"))
        .where(column("is_current"))
    )
    return tuple_(col(Doubt.snapshot_id), col(Doubt.step)).in_(current)


def of_analysis(snapshot_id: int, step: str) -> ColumnElement[bool]:
    return tuple_(col(Doubt.snapshot_id), col(Doubt.step)) == (snapshot_id, step)


def load_doubts(session: Session, *conditions: ColumnElement[bool]) -> list[tuple[Doubt, Suspect]]:
    """Findings, worst first, each as its row and as a record."""
    members: dict[int, list[Protein]] = defaultdict(list)
    subjects = select_proteins(Subject.doubt_id).join(Subject).join(Doubt).where(*conditions)
    for *fields, doubt_id in session.connection().execute(subjects.order_by(col(Subject.position))):
        members[doubt_id].append(Protein._make(fields))
    releases = {snapshot.id: snapshot for snapshot in snapshots(session)}
    rows = session.exec(select(Doubt, Judgement).outerjoin(Judgement).where(*conditions))
    pairs = [(row, _suspect(row, members[row.id], judgement, releases)) for row, judgement in rows]
    return sorted(pairs, key=lambda pair: worst_first(pair[1]))


def load_suspects(session: Session, *conditions: ColumnElement[bool]) -> list[Suspect]:
    return [suspect for _, suspect in load_doubts(session, *conditions)]


def current_suspects(session: Session, source: str | None, *, everything: bool) -> list[Suspect]:
    """The open findings; with `everything`, the dismissed, baseline and unjudged ones too."""
    conditions = [is_current(), col(Doubt.snapshot_id).in_([each.id for each in snapshots(session, source)])]
    if not everything:
        conditions.append(col(Doubt.status) != Standing.BASELINE)  # there can be tens of thousands
    return [suspect for suspect in load_suspects(session, *conditions) if everything or suspect.is_open]


def as_decision(row: Judgement) -> Decision:
    return Decision(Action(row.action), row.label, row.note, row.time)


def _suspect(
    row: Doubt, proteins: list[Protein], judgement: Judgement | None, releases: dict[int, Snapshot]
) -> Suspect:
    release = releases[row.snapshot_id]
    finding = Finding(
        FindingKind(row.kind),
        tuple(protein.key for protein in proteins),
        row.label_path,
        row.proposed_path,
        row.score,
        row.summary,
        evidence_format().validate_json(row.evidence),
    )
    return Suspect(
        finding,
        tuple(proteins),
        UNIPROT_LEVELS if finding.kind == FindingKind.MISSING_FROM_GPCRDB else release.levels,
        row.key,
        release.source,
        row.step,
        Standing(row.status),
        releases[row.since_id].label if row.since_id else "",
        as_decision(judgement) if judgement else None,
        Outcome(row.outcome) if row.outcome else None,
    )
