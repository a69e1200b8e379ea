"""One protein across releases and sources."""

from collections import defaultdict
from dataclasses import dataclass

from sqlmodel import Session, col, or_, select

from ..common.errors import InputError
from ..records.changes import Change
from ..records.proteins import Protein
from ..records.suspects import Decision, Suspect
from .changes import load_changes
from .findings import as_decision, load_doubts
from .releases import select_proteins, snapshots
from .tables import Delta, Doubt, Judgement, Member, Record, Snapshot, Subject


@dataclass(frozen=True)
class Appearance:
    """A protein in one release that holds it, dropped it, or has a finding on it."""

    holder: str  # the protein's latest key, the same on all its rows
    snapshot: Snapshot
    protein: Protein | None
    changes: list[Change]
    suspects: list[Suspect]
    decisions: list[Decision]


def holders(session: Session, identifier: str) -> list[set[str]]:
    """Every protein that ever had this accession or entry name, each as the set of all its keys."""
    named = or_(Record.key == identifier, Record.accession == identifier, Record.entry_name == identifier)
    found: list[set[str]] = []
    for key in sorted(set(session.exec(select(Record.key).where(named)))) if identifier else []:
        if not any(key in keys for keys in found):
            found.append(_all_keys(session, key))
    return found


def history(session: Session, identifier: str) -> list[Appearance]:
    proteins = holders(session, identifier.strip())
    if not proteins:
        raise InputError(f"No stored release holds a protein called {identifier!r}")
    return [appearance for keys in proteins for appearance in _appearances(session, keys)]


def _all_keys(session: Session, key: str) -> set[str]:
    keys, fresh = set(), {key}
    while fresh:
        keys |= fresh
        linked = or_(col(Delta.old_key).in_(fresh), col(Delta.new_key).in_(fresh))
        pairs = session.exec(select(Delta.old_key, Delta.new_key).where(linked))
        fresh = {each for pair in pairs for each in pair if each} - keys
    return keys


def _appearances(session: Session, keys: set[str]) -> list[Appearance]:
    releases = sorted(snapshots(session), key=lambda snapshot: (snapshot.date, snapshot.id))
    ours = col(Record.id).in_(session.exec(select(Record.id).where(col(Record.key).in_(keys))).all())
    # Naming every release lets SQLite use the members' primary key.
    held = select_proteins(Member.snapshot_id).join(Member)
    held = held.where(ours, col(Member.snapshot_id).in_([snapshot.id for snapshot in releases]))
    proteins, changes, suspects, decisions = (defaultdict(list) for _ in range(4))
    for *fields, at in session.connection().execute(held):
        proteins[at].append(Protein._make(fields))
    for at, change in load_changes(session, or_(col(Delta.old_key).in_(keys), col(Delta.new_key).in_(keys))):
        if change.field != "key":
            changes[at].append(change)
    doubts = session.exec(select(Subject.doubt_id).join(Record).where(ours)).all()
    for row, suspect in load_doubts(session, col(Doubt.id).in_(doubts)):
        suspects[row.snapshot_id].append(suspect)
    for row in session.exec(select(Judgement).order_by(col(Judgement.id))):
        if any(key in keys for _, key, *_ in row.cases):
            decisions[row.snapshot_id].append(as_decision(row))
    holder = next(proteins[each.id][0].key for each in reversed(releases) if proteins[each.id])
    return [
        Appearance(holder, each, protein, changes[each.id], suspects[each.id], decisions[each.id])
        for each in releases
        if proteins[each.id] or changes[each.id] or suspects[each.id]
        for protein in proteins[each.id] or [None]
    ]
