"""All that a report page, the index or a mail shows. tasks/ gathers it and reports/ draws it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from .changes import Diff
from .evaluation import BinaryScores, Evaluation, Score
from .labels import LabelPath
from .ledger import TrackedFinding
from .lookups import Lookup
from .motifs import Motifs
from .proteins import Release


class StepState(StrEnum):
    DONE = "done"
    INCOMPLETE = "incomplete"  # its findings hold, and the next cycle tries the rest
    SKIPPED = "skipped"
    FAILED = "failed"
    NOT_RUN = "not_run"


@dataclass(frozen=True)
class StepInfo:
    """What a report needs to know of a step."""

    name: str
    title: str
    about: str = ""  # introduces its section of findings; a step without findings has none
    most_cards: int = 50
    # It belongs to its partner's release too, runs again when that moves, and begins with a baseline.
    joint: bool = False


@dataclass(frozen=True)
class StepSummary:
    step: StepInfo
    state: StepState
    note: str = ""  # why it was skipped or failed, or what it left out
    settings: Mapping[str, object] = field(default_factory=dict)  # what it ran with, the seed included
    versions: Mapping[str, str] = field(default_factory=dict)  # of gpcrwatch and the libraries


@dataclass(frozen=True)
class BranchEvaluation:
    """König's protocol on the subtypes of one branch."""

    branch: LabelPath
    evaluation: Evaluation


@dataclass(frozen=True)
class ScreenComparison:
    """Our screen beside Liao's forest, on the proteins that Liao's protocol keeps and on the same folds."""

    ours: BinaryScores
    liao: BinaryScores
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Results:
    """What analyses give besides findings. Each fills in its own fields."""

    evaluations: tuple[BranchEvaluation, ...] = ()
    screen_comparison: ScreenComparison | None = None
    motifs: Motifs | None = None


@dataclass(frozen=True)
class PastScore:
    release: str
    branch: str
    score: Score


@dataclass(frozen=True)
class Report:
    release: Release
    previous: Release | None  # None for a source's first release
    scope_changed: bool  # then the diff leaves out what was added or removed
    diff: Diff
    steps: tuple[StepSummary, ...]  # none when the release was never analysed
    findings: tuple[TrackedFinding, ...]  # dismissed and baseline ones too, worst first
    closed: tuple[TrackedFinding, ...]  # the findings that ended with this release, each with its outcome
    lookups: Mapping[str, Lookup]  # UniProt's present gene and protein name, by a suspect's accession
    results: Results
    score_trend: tuple[PastScore, ...]  # up to this release, oldest first
    command: tuple[str, ...]  # the words that come before `review` in a command to copy
    sample: bool  # it is the demo's data
    rendered_at: datetime.datetime
    last_decision_id: int = 0  # a sheet bears it, so that it never overturns a later decision
    latest: Mapping[str, str] = field(default_factory=dict)  # each source's latest release
    genes: Mapping[str, str] = field(default_factory=dict)  # of human proteins, by accession
    confirmed_elsewhere: tuple[
        TrackedFinding, ...
    ] = ()  # the other source's findings with a confirmed member

    @property
    def is_latest(self) -> bool:
        return self.latest.get(self.release.source, self.release.label) == self.release.label


@dataclass(frozen=True)
class ReleaseSummary:
    """One release in the index."""

    source: str
    label: str
    date: datetime.date
    proteins: int
    changes: int | None  # None for a first release
    open_suspects: int | None  # None when it was never analysed
    new_suspects: int
    fixed: int  # findings that this release fixed, in any way
    fixed_as_proposed: int
