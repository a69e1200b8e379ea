"""Storing releases, and reading them back."""

import json
from collections.abc import Iterable, Mapping
from collections.abc import Sequence as Many
from datetime import UTC, datetime
from itertools import chain, count
from typing import Any, TypeVar

from sqlalchemy import Select, insert
from sqlalchemy import select as select_columns
from sqlmodel import Session, SQLModel, col, select

from ..common.batches import batches
from ..common.digests import digest
from ..common.errors import InputError
from ..records.labels import LabelPath, show
from ..records.proteins import HUMAN, UNIPROT, Family, Protein, Release, scope_changed
from .tables import Label, Member, Node, Record, Repeat, Sequence, Snapshot

T = TypeVar("T")

PER_STATEMENT = 10_000  # within SQLite's limit on parameters

_ELSEWHERE = {"labels": Label.path, "sequence": Sequence.residues}
_OWN_FIELDS = [name for name in Protein._fields if name not in _ELSEWHERE]
PROTEIN_COLUMNS = [_ELSEWHERE.get(name) or getattr(Record, name) for name in Protein._fields]


def insert_rows(session: Session, table: type[SQLModel], rows: Iterable[Mapping[str, Any]]) -> None:
    for batch in batches(rows, PER_STATEMENT):
        session.connection().execute(insert(table), batch)


def select_proteins(*more: Any) -> Select[*tuple[Any, ...]]:
    """Select a record's fields in the order of `Protein`, and then more."""
    return select_columns(*PROTEIN_COLUMNS, *more).select_from(Record).join(Label).join(Sequence)


def snapshots(session: Session, source: str | None = None) -> list[Snapshot]:
    """Oldest first: by date, then by arrival."""
    query = select(Snapshot).order_by(col(Snapshot.source), col(Snapshot.date), col(Snapshot.id))
    return list(session.exec(query if source is None else query.where(Snapshot.source == source)))


def latest_snapshots(session: Session) -> dict[str, Snapshot]:
    return {snapshot.source: snapshot for snapshot in snapshots(session)}


def before(session: Session, snapshot: Snapshot) -> list[Snapshot]:
    """The source's earlier releases, newest first."""
    place = snapshot.date, snapshot.id
    return [
        other for other in reversed(snapshots(session, snapshot.source)) if (other.date, other.id) < place
    ]


def find_snapshot(session: Session, source: str, label: str | None = None) -> Snapshot:
    """The release that a user names, or the source's latest."""
    held = snapshots(session, source)
    if not held:
        known = ", ".join(latest_snapshots(session)) or "none"
        raise InputError(f"No release of {source!r} is stored. Sources with releases: {known}")
    for snapshot in reversed(held):
        if label in (None, snapshot.label):
            return snapshot
    for repeat in repeats_of(session, source):
        if label == repeat.label:
            return session.get_one(Snapshot, repeat.snapshot_id)
    raise InputError(f"{source} has no release {label!r}. It has: {', '.join(s.label for s in held)}")


def load_release(session: Session, snapshot: Snapshot) -> Release:
    proteins = select_proteins().join(Member).where(col(Member.snapshot_id) == snapshot.id)
    return Release(
        snapshot.source,
        snapshot.label,
        snapshot.date,
        snapshot.levels,
        tuple(sorted(map(Protein._make, session.connection().execute(proteins)))),
        load_families(session, snapshot),
        snapshot.scope,
    )


def load_for_analysis(session: Session, snapshot: Snapshot) -> list[Protein]:
    return [protein.for_analysis() for protein in load_release(session, snapshot).proteins]


def load_families(session: Session, snapshot: Snapshot) -> tuple[Family, ...]:
    tree = select(Label.path, Node.raw_name, Node.slug).join(Node).where(Node.snapshot_id == snapshot.id)
    return tuple(sorted(map(Family._make, session.exec(tree))))


def has_sequences(session: Session, snapshot: Snapshot) -> bool:
    held = select(Member).join(Record).join(Sequence).where(Member.snapshot_id == snapshot.id)
    return session.exec(held.where(Sequence.residues != "").limit(1)).first() is not None


def proteins_by_accession(session: Session, snapshot: Snapshot, accessions: Iterable[str]) -> list[Protein]:
    held = select_proteins().join(Member).where(col(Member.snapshot_id) == snapshot.id)
    queries = (held.where(col(Record.accession).in_(batch)) for batch in batches(accessions, PER_STATEMENT))
    return [Protein._make(row) for query in queries for row in session.connection().execute(query)]


def protein_by_key(session: Session, snapshot_id: int, key: str) -> Protein | None:
    held = (
        select_proteins().join(Member).where(col(Member.snapshot_id) == snapshot_id, col(Record.key) == key)
    )
    return next((Protein._make(row) for row in session.connection().execute(held) if row.key == key), None)


def store_release(session: Session, release: Release) -> tuple[Snapshot, bool]:
    """Give the release's row, and whether it is new: a repeat of the one before it is not stored."""
    digests = [record_digest(protein) for protein in release.proteins]
    content = content_digest(release, digests)
    earlier = [snapshot for snapshot in snapshots(session, release.source) if snapshot.date <= release.date]
    if earlier and _repeats(release, content, earlier[-1]):
        return earlier[-1], False
    snapshot = Snapshot(
        source=release.source,
        label=free_label(session, release.source, release.label),
        date=release.date,
        stored_at=datetime.now(UTC),
        scope=release.scope,
        levels=release.levels,
        digest=content,
        proteins=len(release.proteins),
    )
    session.add(snapshot)
    session.flush()
    _store_content(session, snapshot.id, release, dict(zip(digests, release.proteins, strict=True)))
    return snapshot, True


def free_label(session: Session, source: str, label: str) -> str:
    taken = {snapshot.label for snapshot in snapshots(session, source)}
    return next(each for each in chain([label], (f"{label}.{n}" for n in count(2))) if each not in taken)


def content_digest(release: Release, digests: Iterable[bytes]) -> bytes:
    paths = sorted(family.path for family in release.families)
    return digest(json.dumps([b"".join(sorted(digests)).hex(), paths]))


def repeats_of(session: Session, source: str) -> list[Repeat]:
    query = select(Repeat).join(Snapshot).where(Snapshot.source == source)
    return list(session.exec(query.order_by(col(Repeat.date), col(Repeat.id))))


def record_digest(protein: Protein) -> bytes:
    """Unknown fields are left out, so a field added by a later version keeps old digests valid."""
    known = {
        name: value for name, value in zip(Protein._fields, protein, strict=True) if value or value is False
    }
    return digest(json.dumps(known))


def record_ids(session: Session, proteins: Many[Protein]) -> list[int]:
    """The ids of stored proteins, in their order."""
    digests = [record_digest(protein) for protein in proteins]
    ids = _ids(session, Record, "digest", digests)
    return [ids[each] for each in digests]


def _repeats(release: Release, content: bytes, held: Snapshot) -> bool:
    if content != held.digest:
        return False
    if release.source == UNIPROT and release.scope:
        # UniProt names its own releases: a new name is a new release, even if our part of it is the same.
        return (release.label, release.scope) == (held.label.partition(".")[0], held.scope)
    return not scope_changed(held.scope, release.scope)


def _store_content(
    session: Session, snapshot_id: int, release: Release, by_digest: dict[bytes, Protein]
) -> None:
    paths = {family.path for family in release.families} | {protein.labels for protein in release.proteins}
    label_ids = _keep(session, Label, "path", {path: {"text": show(path)} for path in sorted(paths)})
    known = _ids(session, Record, "digest", by_digest)
    fresh = {
        key: (protein, digest(protein.sequence)) for key, protein in by_digest.items() if key not in known
    }
    sequences = {key: {"residues": protein.sequence} for protein, key in fresh.values()}
    sequence_ids = _keep(session, Sequence, "digest", sequences)
    records = {
        key: {name: getattr(protein, name) for name in _OWN_FIELDS}
        | {"label_id": label_ids[protein.labels], "sequence_id": sequence_ids[sequence]}
        for key, (protein, sequence) in fresh.items()
    }
    members = sorted((known | _keep(session, Record, "digest", records)).values())
    insert_rows(session, Member, ({"snapshot_id": snapshot_id, "record_id": each} for each in members))
    nodes = sorted((label_ids[path], raw_name, slug) for path, raw_name, slug in release.families)
    insert_rows(
        session,
        Node,
        (
            {"snapshot_id": snapshot_id, "label_id": at, "raw_name": name, "slug": slug}
            for at, name, slug in nodes
        ),
    )


def _ids(session: Session, table: Any, unique: str, values: Iterable[T]) -> dict[T, int]:
    column = getattr(table, unique)
    found = (
        session.exec(select(column, table.id).where(column.in_(batch)))
        for batch in batches(values, PER_STATEMENT)
    )
    return dict(chain.from_iterable(found))


def _keep(session: Session, table: Any, unique: str, rows: Mapping[T, dict[str, Any]]) -> dict[T, int]:
    """Insert the rows that the table lacks, and give the ids of all."""
    ids = _ids(session, table, unique, rows)
    missing = [value for value in rows if value not in ids]
    insert_rows(session, table, (rows[value] | {unique: value} for value in missing))
    return ids | _ids(session, table, unique, missing)


def known_names(session: Session) -> tuple[list[LabelPath], list[str]]:
    """Every family and every species that any release has held."""
    paths = [label.path for label in session.exec(select(Label))]
    return paths, list(session.exec(select(Record.species).distinct()))


def human_genes(session: Session) -> dict[str, str]:
    """By accession, from whichever source names them."""
    named = select(Record.accession, Record.gene).where(Record.species == HUMAN, Record.gene != "")
    return dict(session.exec(named.order_by(col(Record.id))).all())
