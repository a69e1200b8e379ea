"""What a report comes to: the first screen of its page, and its part of a mail."""

from collections import Counter
from functools import cached_property

from ..common.english import clip, counted
from ..records.changes import Change, ChangeKind
from ..records.findings import FindingKind
from ..records.ledger import Outcome, Status, TrackedFinding
from ..records.proteins import GPCRDB, HUMAN, UNIPROT, source_title
from ..records.report import Report, StepState, StepSummary
from .names import Names
from .titles import CHANGES

_URGENCY = {Status.NEW: 0, Status.OPEN: 1, Status.CONFIRMED: 2}


class Overview:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.title = f"{clip(source_title(report.release.source), 60)} {clip(report.release.label, 60)}"
        # New ones first, and otherwise worst first as they came.
        self.open = sorted((s for s in report.findings if s.is_open), key=lambda s: _URGENCY[s.status])
        self.new = [tracked for tracked in self.open if tracked.is_new]
        self.waiting = [tracked for tracked in self.open if tracked.status != Status.CONFIRMED]
        self.outcomes = Counter(tracked.outcome for tracked in report.closed)
        self.fixed_as_proposed = self.outcomes[Outcome.FIXED_AS_PROPOSED]
        self.fixed = self.fixed_as_proposed + self.outcomes[Outcome.FIXED]
        self.drops = [explanation for explanation in report.diff.explanations if explanation.large_drop]
        self.failed = self._steps(StepState.FAILED)
        self.skipped = self._steps(StepState.SKIPPED) + self._steps(StepState.INCOMPLETE)

    def _steps(self, state: StepState) -> list[StepSummary]:
        return [step for step in self.report.steps if step.state == state]

    @cached_property
    def names(self) -> Names:
        previous = self.report.previous
        return Names((*(previous.families if previous else ()), *self.report.release.families))

    @cached_property
    def change_counts(self) -> dict[ChangeKind, int]:
        counts = Counter(change.kind for change in self.report.diff.changes)
        return {kind: counts[kind] for kind in CHANGES if counts[kind]}

    @cached_property
    def track_record(self) -> tuple[int, int]:
        """How many probable mislabels upstream fixed as proposed, and how many it fixed in any way."""
        ends = Counter(s.outcome for s in self.report.closed if s.finding.kind == FindingKind.MISLABEL)
        return ends[Outcome.FIXED_AS_PROPOSED], ends[Outcome.FIXED_AS_PROPOSED] + ends[Outcome.FIXED]

    @cached_property
    def searched(self) -> bool:
        """Whether anything looked for suspects. If not, that there are none means nothing."""
        return bool(self.report.findings) or any(s.step.about for s in self._steps(StepState.DONE))

    @cached_property
    def first(self) -> list[TrackedFinding]:
        """The undecided suspects to start with: by score, and of equal ones the new and the worse kind."""
        joint = {each.step.name for each in self.report.steps if each.step.joint}
        waiting = (each for each in self.waiting if each.is_new or each.step not in joint)
        return sorted(waiting, key=lambda each: -round(each.finding.score, 2))[:5]

    @cached_property
    def human_receptors(self) -> dict[str, list[Change]]:
        """The changes that are headlines, by what they are."""
        previous = self.report.previous
        receptors = {p.key for p in previous.proteins if p.is_gpcr is not False} if previous else set()
        human = [c for c in self.report.diff.changes if c.species == HUMAN and c.old_key in receptors]
        found = {
            "removed": [change for change in human if change.kind == ChangeKind.REMOVED],
            "changed in the core": [change for change in human if change.in_core],
        }
        return {what: changes for what, changes in found.items() if changes}

    @property
    def human_noun(self) -> str:
        return "human receptor" if self.report.release.source in (GPCRDB, UNIPROT) else "human protein"

    def headline(self, *, follow_up: bool = False) -> str:
        """Such as "312 changes, 4 new suspects". A follow-up leaves out the changes, which were told."""
        report = self.report
        parts: list[str] = []
        if not follow_up:
            parts += ["large drop"] * bool(self.drops) + ["change of scope"] * report.scope_changed
            if report.previous is None:
                parts.append(f"first release, {counted(len(report.release.proteins), 'protein')}")
            else:
                parts.append(_some(len(report.diff.changes), "change"))
        if self.searched or follow_up:
            parts.append(_some(len(self.new), "new suspect"))
        if self.failed:
            parts.append(f"{counted(len(self.failed), 'step')} failed")
        return ", ".join(parts)


def subject_name(tracked: TrackedFinding) -> str:
    """What to call a finding: its first protein, or else its label."""
    finding = tracked.finding
    if not finding.members:
        return clip(finding.label[-1], 80) if finding.label else "no label"
    first = tracked.proteins[0].entry_name or tracked.proteins[0].key if tracked.proteins else ""
    others = len(finding.members) - 1
    return clip(first or finding.members[0], 60) + (f" and {others:,} more" if others else "")


def _some(count: int, noun: str) -> str:
    return counted(count, noun) if count else f"no {noun}s"
