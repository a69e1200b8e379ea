"""One protein across releases and sources."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import literal
from sqlmodel import Session, col, or_, select

from ..common.errors import InputError
from ..records.changes import Change
from ..records.ledger import Decision, TrackedFinding
from ..records.proteins import HUMAN, Protein
from ..records.selection import folded
from .changes import load_changes
from .decisions import load_decisions
from .findings import load_findings
from .releases import select_proteins, snapshots
from .tables import ChangeRow, DecisionRow, FindingMember, FindingRow, Member, Record, Snapshot


@dataclass(frozen=True)
class Appearance:
    """A protein in one release that holds it, dropped it, or has a finding on it."""

    holder: str  # the protein's latest key, the same on all its rows
    snapshot: Snapshot
    protein: Protein | None
    changes: list[Change]
    findings: list[TrackedFinding]
    decisions: list[Decision]


def holders(session: Session, identifier: str) -> list[set[str]]:
    """Every protein that ever had this accession or entry name, each as the set of all its keys."""
    named = or_(Record.key == identifier, Record.accession == identifier, Record.entry_name == identifier)
    return _linked(session, set(session.exec(select(Record.key).where(named)))) if identifier else []


def _linked(session: Session, some_keys: set[str]) -> list[set[str]]:
    found: list[set[str]] = []
    for key in sorted(some_keys):
        if not any(key in keys for keys in found):
            found.append(_all_keys(session, key))
    return found


def gene_holders(session: Session, gene: str, species: str) -> list[set[str]]:
    """The proteins of a gene symbol: that species', else the human ones, else those of any species."""
    listed = (literal("; ") + col(Record.gene) + ";").icontains(f"; {gene};", autoescape=True)
    found = session.exec(select(Record.key, Record.species).where(listed)).all() if gene else []
    keys = {key for key, each in found if folded(each) == folded(species or HUMAN)}
    return _linked(session, keys or ({key for key, _ in found} if not species else set()))


def history(session: Session, identifier: str, species: str = "") -> list[Appearance]:
    proteins = holders(session, identifier.strip()) or gene_holders(session, identifier.strip(), species)
    if not proteins:
        raise InputError(f"No stored release holds a protein called {identifier!r}")
    return [appearance for keys in proteins for appearance in _appearances(session, keys)]


def _all_keys(session: Session, key: str) -> set[str]:
    keys, fresh = set(), {key}
    while fresh:
        keys |= fresh
        linked = or_(col(ChangeRow.old_key).in_(fresh), col(ChangeRow.protein).in_(fresh))
        pairs = session.exec(select(ChangeRow.old_key, ChangeRow.new_key).where(linked))
        fresh = {each for pair in pairs for each in pair if each} - keys
    return keys


def _appearances(session: Session, keys: set[str]) -> list[Appearance]:
    releases = sorted(snapshots(session), key=lambda snapshot: (snapshot.date, snapshot.id))
    ours = col(Record.id).in_(session.exec(select(Record.id).where(col(Record.key).in_(keys))).all())
    # Naming every release lets SQLite use the members' primary key.
    held = select_proteins(Member.snapshot_id).join(Member)
    held = held.where(ours, col(Member.snapshot_id).in_([snapshot.id for snapshot in releases]))
    proteins, changes, decisions = (defaultdict(list) for _ in range(3))
    for *fields, at in session.connection().execute(held):
        proteins[at].append(Protein._make(fields))
    for at, change in load_changes(
        session, or_(col(ChangeRow.old_key).in_(keys), col(ChangeRow.protein).in_(keys))
    ):
        if change.field != "key":
            changes[at].append(change)
    findings: dict[int | None, dict[str, TrackedFinding]] = defaultdict(dict)
    named = col(FindingRow.id).in_(
        session.exec(select(FindingMember.finding_id).join(Record).where(ours)).all()
    )
    for finding in sorted(load_findings(session, named), key=lambda each: each.id):  # a later analysis wins
        findings[finding.release_id][finding.key] = finding
    for decision in load_decisions(session, col(DecisionRow.protein).in_(keys)):
        decisions[decision.release_id].append(decision)
    holder = next(proteins[each.id][0].key for each in reversed(releases) if proteins[each.id])
    return [
        Appearance(
            holder, each, protein, changes[each.id], list(findings[each.id].values()), decisions[each.id]
        )
        for each in releases
        if proteins[each.id] or changes[each.id] or findings[each.id] or decisions[each.id]
        for protein in proteins[each.id] or [None]
    ]
