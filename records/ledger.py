"""Findings as a curator meets them: with their proteins, their past and her decisions."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .findings import Finding, worst_first
from .kinds import KINDS, FindingKind, Kind
from .labels import LabelPath, shared_depth, show
from .proteins import NO_PROTEIN, Protein, Release


class Status(StrEnum):
    NEW = "new"  # no earlier release raised it
    OPEN = "open"
    BASELINE = "baseline"  # the first cross-check found it, so it is summarised and not listed
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class Outcome(StrEnum):
    """What the next analysis made of a finding."""

    STILL_OPEN = "still_open"
    FIXED_AS_PROPOSED = "fixed_as_proposed"
    FIXED = "fixed"  # upstream changed what was doubted, in another way
    REMOVED = "removed"  # upstream dropped the protein
    GONE = "gone"  # no longer found, though upstream left it as it was


class Action(StrEnum):
    CONFIRM = "confirm"
    DISMISS = "dismiss"
    REOPEN = "reopen"


class Decision(NamedTuple):
    """What a curator said of one protein, or of labels alone. Names are those of `release_id`."""

    action: Action
    time: datetime.datetime
    by: str = ""
    note: str = ""
    right_path: LabelPath = ()  # of a confirmation: the label that she named, or else the proposal she saw
    right_label: str = ""  # the label's own name, if she named it
    finding: str = ""  # its key
    kind: FindingKind = FindingKind.FLAGGED
    protein: str = ""
    label: LabelPath = ()
    proposed: LabelPath = ()
    sequence: str = ""  # its digest
    summary: str = ""  # the evidence that she saw
    release_id: int | None = None
    other_release_id: int | None = None
    id: int = 0  # rises with time, whatever the clock says


class Dispute(NamedTuple):
    """The level at fault, and the label and the proposal at that level."""

    level: str
    label: str
    proposed: str


def dispute(kind: FindingKind, label: LabelPath, proposed: LabelPath, levels: tuple[str, ...]) -> Dispute:
    if KINDS[kind].in_partner and proposed:  # the two paths are of different trees
        return dispute(kind, label, (), levels)._replace(proposed=proposed[-1])
    depth = max(min(shared_depth(label, proposed) if proposed else len(label), len(label) - 1), 0)
    level = levels[depth] if label and depth < len(levels) else ""
    # A proposal that stops short of that level is the parent.
    return Dispute(level, label[depth] if label else "", proposed[: depth + 1][-1] if proposed else "")


@dataclass(frozen=True)
class TrackedFinding:
    finding: Finding
    proteins: tuple[Protein, ...]  # the finding's members, in its order
    levels: tuple[str, ...]  # the names of the levels of its labels
    # The rest is known only for a finding in the ledger.
    key: str = ""  # what `review` takes; it stays the same from release to release
    source: str = ""
    step: str = ""
    status: Status = Status.NEW
    since: str = ""  # the label of the release that first raised it
    decisions: tuple[Decision | None, ...] = ()  # in force, for each of `members`
    outcome: Outcome | None = None
    carried: bool = False  # its analysis did not raise it, and it stands all the same
    since_id: int | None = None  # None in a baseline
    release_id: int | None = None  # the release that holds its proteins
    other_release_id: int | None = None  # the other source's, if that took part
    id: int = 0

    @property
    def kind(self) -> Kind:
        return KINDS[self.finding.kind]

    @property
    def members(self) -> list[tuple[Protein, Decision | None]]:
        """A finding about labels alone has one member, which is no protein."""
        proteins = self.proteins or (NO_PROTEIN,)
        return list(zip(proteins, self.decisions or [None] * len(proteins), strict=True))

    @property
    def decision(self) -> Decision | None:
        """The latest decision, if all members have the same."""
        alike = {each and (each.action, each.right_path, each.note) for each in self.decisions}
        return (
            max(filter(None, self.decisions), key=lambda d: d.id, default=None) if len(alike) == 1 else None
        )

    @property
    def is_open(self) -> bool:
        """Whether it still waits for a curator, or for upstream to follow a confirmation."""
        quiet = self.status in (Status.BASELINE, Status.DISMISSED)
        return not quiet and self.finding.kind != FindingKind.NOT_JUDGED

    @property
    def is_new(self) -> bool:
        return self.is_open and self.status == Status.NEW

    @property
    def dispute(self) -> Dispute:
        return dispute(self.finding.kind, self.finding.label, self.finding.proposed, self.levels)

    @property
    def caption(self) -> str:
        """One line that tells this finding from others."""
        subject = ", ".join(protein.entry_name or protein.key for protein in self.proteins[:3])
        return " ".join(filter(None, [self.key, self.finding.kind, subject, self.dispute.label]))

    def row(self) -> dict[str, object]:
        """The flat fields of `audit`, `suspects` and a report's findings table."""
        first = self.proteins[0] if self.proteins else NO_PROTEIN
        model = self.finding.gene_model
        return {
            "finding": self.key,
            "source": self.source,
            "status": self.status.value,
            "kind": self.finding.kind.value,
            "accession": first.accession,
            "entry_name": first.entry_name,
            **self.dispute._asdict(),
            "score": round(self.finding.score, 4),
            "species": first.species,
            "length": len(first.sequence) or None,
            "reviewed": first.reviewed,
            "label_path": show(self.finding.label),
            "proposed_path": show(self.finding.proposed),
            "members": list(self.finding.members),
            "since": self.since,
            "summary": self.finding.summary,
            "defects": [defect.fields() for defect in model.defects] if model else [],
        }


def with_proteins(findings: Iterable[Finding], release: Release) -> list[TrackedFinding]:
    """Worst first."""
    proteins = {protein.key: protein for protein in release.proteins}
    return [
        TrackedFinding(each, tuple(proteins[key] for key in each.members), release.levels)
        for each in sorted(findings, key=worst_first)
    ]
