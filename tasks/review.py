"""Recording curators' decisions."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from sqlmodel import Session, col, select

from ..common.digests import digest
from ..common.errors import InputError
from ..ledger.labels import find_label, names_it
from ..ledger.reconcile import status_of
from ..records.labels import LabelPath
from ..records.ledger import Action, Decision, TrackedFinding
from ..records.proteins import Protein
from ..storage.decisions import add_decision, load_decisions
from ..storage.findings import is_current, load_findings, save_status
from ..storage.history import holders
from ..storage.releases import load_families
from ..storage.tables import Analysis, DecisionRow, FindingMember, FindingRow, Record, Snapshot
from .sheet import Request, chosen_on_sheet


class Recorded(NamedTuple):
    request: Request
    finding: TrackedFinding | None  # None when it has ended since its decision was recorded
    decisions: list[Decision]  # none when they were all recorded already


def review(session: Session, requests: Sequence[Request], *, new_labels: bool = False) -> list[Recorded]:
    """Record all of the requests or, by raising, none."""
    asked: dict[tuple[int, int], Request] = {}
    recorded = []
    for request in requests:
        try:
            recorded.append(_record(session, request, asked, new_labels))
        except InputError as error:
            raise InputError(f"{request.where}: {error}" if request.where else error) from None
    return recorded


def _record(
    session: Session, request: Request, asked: dict[tuple[int, int], Request], new_labels: bool
) -> Recorded:
    found = _find(session, request.identifier)
    if found is None:
        past = load_decisions(session, col(DecisionRow.finding) == request.identifier.lower())
        if request.cells is not None and any(map(request.is_met_by, past)):
            return Recorded(request, None, [])
        raise InputError(
            f"No current finding matches {request.identifier!r}; `gpcrwatch suspects --all` lists them"
        )
    finding, positions = found
    for position in positions:
        other = asked.setdefault((finding.id, position), request)
        if (other.action, other.label.casefold()) != (request.action, request.label.casefold()):
            raise InputError(f"it contradicts {other.where}, which decides on the same finding")
    analysis = session.get_one(Analysis, session.get_one(FindingRow, finding.id).analysis_id)
    paths, proposed = label_paths(session, analysis.snapshot_id), finding.finding.proposed
    if request.cells is not None:
        past = load_decisions(
            session, col(DecisionRow.kind) == finding.finding.kind, col(DecisionRow.source) == finding.source
        )
        request, positions, proposed = chosen_on_sheet(request, finding, positions, past, paths)
    if request.label and request.action != Action.CONFIRM and positions:
        raise InputError(f"A label goes with confirm, and not with {request.action}")
    members = finding.members
    made = {at: _decision(request, finding, at, proposed, paths, new_labels) for at in positions}
    if made and all(each.right_path and each.right_path == each.label for each in made.values()):
        raise InputError(f"{request.label!r} is the label that it has. If that is right, dismiss the finding")
    if all(_gist(members[at][1]) == _gist(each) for at, each in made.items()):
        return Recorded(request, finding, [])
    made = {at: add_decision(session, analysis, each) for at, each in made.items()}
    finding = replace(finding, decisions=tuple(made.get(at, old) for at, (_, old) in enumerate(members)))
    save_status(
        session, replace(finding, status=status_of(finding, (finding.release_id, finding.other_release_id)))
    )
    return Recorded(request, finding, list(made.values()))


def _decision(
    request: Request,
    finding: TrackedFinding,
    position: int,
    proposed: LabelPath,
    paths: list[LabelPath],
    new_labels: bool,
) -> Decision:
    """What she leaves out when she decides the same way again stays as she gave it."""
    protein = finding.proteins[position] if finding.proteins else Protein("", labels=finding.finding.label)
    last = finding.decisions[position]
    last = last if last and last.action == request.action else Decision(request.action, datetime.now(UTC))
    right_path, right_label, note = (), "", request.note or last.note
    if request.action == Action.CONFIRM:
        right_path, right_label = last.right_path or (() if finding.kind.pair else proposed), last.right_label
        if request.label and not names_it(request.label, last.right_path):
            right_path = find_label(request.label, paths, [proposed], protein.labels if new_labels else None)
            right_label = right_path[-1]
        if finding.kind.about_label and not right_path and (not note or (finding.kind.pair and protein.key)):
            other_way = "" if finding.kind.pair and protein.key else ", or a --note that says what is wrong"
            raise InputError(f"The finding proposes no label, so give the right one with --label{other_way}")
    return Decision(
        request.action,
        datetime.now(UTC),
        request.by,
        note,
        right_path,
        right_label,
        finding.key,
        finding.finding.kind,
        protein.key,
        protein.labels,
        proposed,
        digest(protein.sequence).hex(),
        finding.finding.summary_of(position),
        finding.release_id,
        finding.other_release_id,
    )


def _gist(decision: Decision | None) -> tuple[object, ...] | None:
    return decision and (decision.action, decision.right_path, decision.note, decision.by)


def label_paths(session: Session, snapshot_id: int) -> list[LabelPath]:
    return [family.path for family in load_families(session, session.get_one(Snapshot, snapshot_id))]


def _find(session: Session, identifier: str) -> tuple[TrackedFinding, list[int]] | None:
    """The current finding that is named, and its members: all for its key, one for a protein's name."""
    found, keys = load_findings(session, is_current(), col(FindingRow.key) == identifier.lower()), None
    if not found:
        keys = set().union(*holders(session, identifier))
        named = select(FindingMember.finding_id).join(Record).where(col(Record.key).in_(keys))
        found = load_findings(session, is_current(), col(FindingRow.id).in_(session.exec(named).all()))
    if len(found) > 1:
        choices = (f"  {each.source}  {each.caption}" for each in found)
        raise InputError("\n".join([f"{identifier!r} has {len(found)} findings; give one's key:", *choices]))
    if not found:
        return None
    return found[0], [
        at for at, (protein, _) in enumerate(found[0].members) if keys is None or protein.key in keys
    ]
