"""Findings as a curator meets them: with their proteins, their past and any decision."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from . import findings
from .findings import Finding, FindingKind
from .labels import shared_depth, show
from .proteins import Protein, Release


class Standing(StrEnum):
    NEW = "new"  # this release raised it
    OPEN = "open"  # an earlier release did
    BASELINE = "baseline"  # the first cross-check found it, so it is summarised and not listed
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class Outcome(StrEnum):
    """What the next release did about a finding."""

    STILL_OPEN = "still_open"
    FIXED_AS_PROPOSED = "fixed_as_proposed"
    FIXED = "fixed"  # upstream changed what was doubted, in another way
    REMOVED = "removed"  # upstream dropped the protein
    GONE = "gone"  # no longer found, though upstream left it as it was


class Action(StrEnum):
    CONFIRM = "confirm"
    DISMISS = "dismiss"
    REOPEN = "reopen"


@dataclass(frozen=True)
class Decision:
    action: Action
    label: str  # the right label, when it is not the one proposed
    note: str
    time: datetime.datetime


@dataclass(frozen=True)
class Suspect:
    finding: Finding
    proteins: tuple[Protein, ...]  # the finding's members, in its order
    levels: tuple[str, ...]  # the names of the levels of its labels
    # The rest is known only for a finding in the database.
    key: str = ""  # what `review` takes; it stays the same from release to release
    source: str = ""
    step: str = ""
    status: Standing = Standing.NEW
    since: str = ""  # the label of the release that raised it
    decision: Decision | None = None
    outcome: Outcome | None = None

    @property
    def is_open(self) -> bool:
        """Whether it still waits for a curator, or for upstream to follow a confirmation."""
        quiet = self.status in (Standing.BASELINE, Standing.DISMISSED)
        return not quiet and self.finding.kind != FindingKind.NOT_JUDGED

    @property
    def is_new(self) -> bool:
        return self.is_open and self.status == Standing.NEW

    @property
    def dispute(self) -> tuple[str, str, str]:
        """The level at fault, and the label and the proposal at that level."""
        label, proposed = self.finding.label, self.finding.proposed
        depth = max(min(shared_depth(label, proposed) if proposed else len(label), len(label) - 1), 0)
        level = self.levels[depth] if label and depth < len(self.levels) else ""
        # A proposal that stops short of that level is the parent.
        return level, label[depth] if label else "", proposed[: depth + 1][-1] if proposed else ""

    @property
    def caption(self) -> str:
        """One line that tells this finding from others."""
        subject = ", ".join(protein.entry_name or protein.key for protein in self.proteins[:3])
        return " ".join(filter(None, [self.key, self.finding.kind, subject, self.dispute[1]]))

    def row(self) -> dict[str, object]:
        """The flat fields of `audit`, `suspects` and a report's findings table."""
        first = self.proteins[0] if self.proteins else Protein("")
        level, label, proposed = self.dispute
        return {
            "finding": self.key,
            "source": self.source,
            "status": self.status.value,
            "kind": self.finding.kind.value,
            "accession": first.accession,
            "entry_name": first.entry_name,
            "level": level,
            "label": label,
            "proposed": proposed,
            "score": round(self.finding.score, 4),
            "species": first.species,
            "length": len(first.sequence) or None,
            "reviewed": first.reviewed,
            "label_path": show(self.finding.label),
            "proposed_path": show(self.finding.proposed),
            "members": list(self.finding.members),
            "since": self.since,
            "summary": self.finding.summary,
        }


def suspects_of(findings: Iterable[Finding], release: Release) -> list[Suspect]:
    """Give findings their proteins, worst first."""
    proteins = {protein.key: protein for protein in release.proteins}
    suspects = (
        Suspect(each, tuple(proteins[key] for key in each.members), release.levels) for each in findings
    )
    return sorted(suspects, key=worst_first)


def worst_first(suspect: Suspect) -> tuple[int, float, tuple[str, ...], tuple[str, ...]]:
    return findings.worst_first(suspect.finding)
