"""The inner tables. Users read the views of views.sql; a change to either needs a migration."""

import datetime
import json
from functools import lru_cache
from typing import Any

from sqlalchemy import JSON, Index, String, TypeDecorator, UniqueConstraint
from sqlmodel import Field, SQLModel

from ..records.labels import LabelPath

COMPACT = {"sqlite_with_rowid": False}


class Names(TypeDecorator[tuple[str, ...]]):
    """A tuple of names, kept as a JSON array."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: tuple[str, ...] | None, dialect: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def process_result_value(self, value: str | None, dialect: object) -> tuple[str, ...]:
        return _names(value or "[]")


@lru_cache(maxsize=1 << 14)
def _names(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


class Numbered(SQLModel):
    id: int = Field(default=None, primary_key=True)


# What the sources held. Rows are only ever added, and each thing is stored once.


class Sequence(Numbered, table=True):
    digest: bytes = Field(unique=True)
    residues: str


class Label(Numbered, table=True):
    path: LabelPath = Field(sa_type=Names, unique=True)
    text: str


class Record(Numbered, table=True):
    """One version of one protein, shared by all the releases that hold it."""

    digest: bytes = Field(unique=True)
    key: str = Field(sa_type=String(collation="NOCASE"), index=True)
    accession: str = Field(sa_type=String(collation="NOCASE"), index=True)
    entry_name: str = Field(sa_type=String(collation="NOCASE"), index=True)
    species: str
    label_id: int = Field(foreign_key="label.id")
    sequence_id: int = Field(foreign_key="sequence.id")
    name: str
    gene: str
    taxon_id: str
    reviewed: bool | None
    is_gpcr: bool | None
    fragment: bool | None
    pfam: str
    other_families: str


class Snapshot(Numbered, table=True):
    """One release. Ids rise with arrival."""

    __table_args__ = (UniqueConstraint("source", "label"),)

    source: str
    label: str
    date: datetime.date
    stored_at: datetime.datetime
    scope: str
    levels: tuple[str, ...] = Field(sa_type=Names)
    digest: bytes  # of the content: no slugs, markup or row order
    proteins: int


class Member(SQLModel, table=True):
    __table_args__ = COMPACT

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True)
    record_id: int = Field(foreign_key="record.id", primary_key=True)


class Node(SQLModel, table=True):
    """One family of one release's tree."""

    __table_args__ = COMPACT

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True)
    label_id: int = Field(foreign_key="label.id", primary_key=True)
    raw_name: str
    slug: str


class Judgement(Numbered, table=True):
    """A curator's decision. It names what was judged, so it outlives any row of findings."""

    snapshot_id: int = Field(foreign_key="snapshot.id")  # whose names the cases use
    cases: list[Any] = Field(sa_type=JSON)
    finding_key: str
    action: str
    label: str
    note: str
    time: datetime.datetime


# What is derived from the releases, and can be derived again.


class Comparison(SQLModel, table=True):
    """Says against which release a release's changes were derived."""

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True)
    previous_id: int = Field(foreign_key="snapshot.id")


class Delta(Numbered, table=True):
    """One change or, where `field` is "key", the link to a protein whose key alone is new."""

    snapshot_id: int = Field(foreign_key="snapshot.id", index=True)
    kind: str
    old_key: str = Field(index=True)
    new_key: str = Field(index=True)
    accession: str
    entry_name: str
    old: str
    new: str
    field: str
    old_path: LabelPath = Field(sa_type=Names)
    new_path: LabelPath = Field(sa_type=Names)
    detail: str


class Analysis(SQLModel, table=True):
    """One step that ran to its end on one release."""

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True)
    step: str = Field(primary_key=True)
    partner_id: int | None = Field(foreign_key="snapshot.id")  # the other source's release, if it took part
    skipped: bool
    note: str  # why it was skipped, or what it left out
    fingerprint: str  # of the code, the libraries and the settings
    finished_at: datetime.datetime
    settings: dict[str, Any] = Field(sa_type=JSON)
    versions: dict[str, str] = Field(sa_type=JSON)
    results: dict[str, Any] = Field(sa_type=JSON)


class Doubt(Numbered, table=True):
    """One finding of one analysis."""

    __table_args__ = (Index("ix_doubt_analysis", "snapshot_id", "step"),)

    snapshot_id: int = Field(foreign_key="snapshot.id")
    step: str
    kind: str
    level: str
    label: str
    proposed: str
    label_path: LabelPath = Field(sa_type=Names)
    proposed_path: LabelPath = Field(sa_type=Names)
    score: float
    summary: str
    key: str = Field(index=True)
    status: str
    since_id: int | None = Field(foreign_key="snapshot.id", index=True)  # None in a baseline
    judgement_id: int | None = Field(foreign_key="judgement.id")
    outcome: str | None = None
    outcome_id: int | None = Field(default=None, foreign_key="snapshot.id", index=True)
    evidence: str  # JSON


class Subject(SQLModel, table=True):
    """One member of a finding."""

    __table_args__ = COMPACT

    doubt_id: int = Field(foreign_key="doubt.id", ondelete="CASCADE", primary_key=True)
    position: int = Field(primary_key=True)
    record_id: int = Field(foreign_key="record.id", index=True)


class ScreenScore(SQLModel, table=True):
    __table_args__ = COMPACT

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True)
    record_id: int = Field(foreign_key="record.id", primary_key=True)
    basis_points: int  # a whole number takes a quarter of a float's room


class Answer(SQLModel, table=True):
    """What UniProt said of one accession while it served one release."""

    __table_args__ = COMPACT

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True)
    accession: str = Field(primary_key=True)
    state: str
    successors: tuple[str, ...] = Field(sa_type=Names)
    reason: str
    gene: str
    name: str


# The state of the service.


class Watch(SQLModel, table=True):
    """What a polled source looked like at its last complete download."""

    source: str = Field(primary_key=True)
    signal: str
    scope: str
    downloaded_at: datetime.datetime
    refresh_at: datetime.datetime | None  # when to download again, whatever the signal says


class Task(SQLModel, table=True):
    source: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    tried_at: datetime.datetime
    succeeded_at: datetime.datetime | None = None
    failures: int = 0  # in a row
    failing_since: datetime.datetime | None = None
    failed_at: datetime.datetime | None = None
    error: str = ""
    alerted_at: datetime.datetime | None = None


class Publication(SQLModel, table=True):
    """A release that is owed a report and a mail, and how much of that is done."""

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True)
    stamp: str = ""  # of what the written report shows
    announced: bool = False
    announced_steps: tuple[str, ...] = Field(default=(), sa_type=Names)


class Message(Numbered, table=True):
    queued_at: datetime.datetime
    subject: str
    content: bytes  # the whole mail, so that a repeat is the same mail; emptied once all have it


class Delivery(SQLModel, table=True):
    message_id: int = Field(foreign_key="message.id", primary_key=True)
    recipient: str = Field(primary_key=True)
    sent_at: datetime.datetime | None = None
    error: str = ""
