"""The findings of a report, sorted into its sections, with everything that a card shows."""

import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from ..records.evaluation import SystematicError
from ..records.findings import FindingKind
from ..records.labels import LabelPath, family_depth, shared_depth, within
from ..records.ledger import Status, TrackedFinding
from ..records.lookups import Lookup
from ..records.proteins import GPCRDB, NO_PROTEIN, Protein
from ..records.report import StepSummary
from .names import Names, gpcrdb_url, uniprot_url
from .overview import Overview, subject_name
from .plots import MARKS

FEWEST_OF_A_KIND = 10  # so that a flood of one kind does not hide the others
MOST_DECIDED = 50  # the latest; the search makes a short card for any other


@dataclass(frozen=True)
class Card:
    tracked: TrackedFinding
    lookup: Lookup | None
    errors: tuple[SystematicError, ...]  # where König's analysis selects one of its proteins too
    links: dict[str, str]  # by the name of the site
    commands: list[str]

    @property
    def name(self) -> str:
        return subject_name(self.tracked)

    @property
    def label(self) -> LabelPath:
        return self.tracked.finding.label

    @property
    def protein(self) -> Protein | None:
        return self.tracked.proteins[0] if self.tracked.proteins else None

    @property
    def uniprot_today(self) -> str:
        """UniProt's present gene and protein name, or what became of the entry."""
        if self.lookup is None or self.lookup.state == "unknown":
            return ""
        if self.lookup.state == "active":
            return " · ".join(filter(None, (self.lookup.gene, self.lookup.name)))
        return " into ".join(
            filter(None, (self.lookup.state.capitalize(), ", ".join(self.lookup.successors)))
        )

    @property
    def rival(self) -> LabelPath:
        """The label that the evidence weighs against the present one. A parent is no rival."""
        finding = self.tracked.finding
        references = (one.labels for one in finding.evidence.neighbours if one.role == "reference")
        return next((path for path in (finding.proposed, *references) if not within(finding.label, path)), ())

    def mark(self, path: LabelPath) -> str:
        """The style of a label's swatch, which is that of its points on the map."""
        sides = {"proposed": self.rival, "label": self.tracked.finding.label}
        return MARKS[next((role for role, side in sides.items() if side and within(path, side)), "other")]

    def claim(self, names: Names) -> Markup:
        """The label and the one chosen for it, or else the proposal at the level at which they part."""
        finding, decision = self.tracked.finding, self.tracked.decision
        if self.tracked.status == Status.CONFIRMED and decision and decision.right_path:
            return Markup(" → ").join(map(names.leaf, (finding.label, decision.right_path)))
        if not finding.proposed:
            return Markup("labelled ") + names.leaf(finding.label)
        if self.tracked.kind.in_partner:
            return Markup("belongs under ") + names.leaf(finding.proposed)
        depth = shared_depth(finding.label, finding.proposed) + 1
        between = Markup(" or " if self.tracked.kind.pair else " → ")
        return between.join(names.leaf(path[:depth]) for path in (finding.label, finding.proposed))


class Section(NamedTuple):
    """The findings of one step."""

    summary: StepSummary
    open: list[TrackedFinding]
    cards: list[Card]
    not_judged: list[TrackedFinding]
    baseline: list[TrackedFinding]

    @property
    def kinds(self) -> list[tuple[FindingKind, int, int]]:
        """Each kind of open finding, with how many are new and how many are open."""
        new, total = (
            Counter(s.finding.kind for s in self.open if s.is_new or not only) for only in (True, False)
        )
        return [(kind, new[kind], total[kind]) for kind in FindingKind if total[kind]]

    def baseline_by_family(self) -> tuple[list[FindingKind], list[tuple[LabelPath, Counter[FindingKind]]]]:
        """The kinds in the baseline, and their counts in each family, largest first."""
        counts: dict[LabelPath, Counter[FindingKind]] = defaultdict(Counter)
        for each in self.baseline:
            counts[each.finding.label[: family_depth(each.levels)]][each.finding.kind] += 1
        kinds = [kind for kind in FindingKind if any(kind in count for count in counts.values())]
        return kinds, sorted(counts.items(), key=lambda item: (-item[1].total(), item[0]))


class Findings:
    def __init__(self, overview: Overview) -> None:
        self._report = report = overview.report
        self._errors: dict[str, list[SystematicError]] = defaultdict(list)
        for branch in report.results.evaluations:
            for error in branch.evaluation.errors:
                self._errors[error.key].append(error)
        self._open, self._first = overview.open, overview.first
        self.sections = [self._section(summary) for summary in report.steps if summary.step.about]
        self.cards = [card for section in self.sections for card in section.cards]
        self.carded = {card.tracked.key for card in self.cards}
        self.dismissed = [s for s in report.findings if s.status == Status.DISMISSED]
        self.first = [self._card(tracked) for tracked in overview.first]

    def _section(self, summary: StepSummary) -> Section:
        step = summary.step
        listed, waiting = (
            [s for s in some if s.step == step.name] for some in (self._report.findings, self._open)
        )
        # The two sources differ in much for good, so only a new difference is worth a card.
        worthy = [s for s in waiting if s.status != Status.CONFIRMED and (s.is_new or not step.joint)]
        seen: Counter[FindingKind] = Counter()
        surplus = []
        for each in worthy:
            seen[each.finding.kind] += 1
            surplus.append(seen[each.finding.kind] > FEWEST_OF_A_KIND)
        chosen = set(sorted(range(len(worthy)), key=surplus.__getitem__)[: step.most_cards])
        shown = [each for at, each in enumerate(worthy) if at in chosen or each in self._first]
        decided = [s for s in listed if s.status in (Status.CONFIRMED, Status.DISMISSED)]
        decided.sort(key=lambda each: -max((one.id for one in each.decisions if one), default=0))
        return Section(
            summary,
            waiting,
            [self._card(each) for each in shown + decided[:MOST_DECIDED]],
            [s for s in listed if s.finding.kind == FindingKind.NOT_JUDGED],
            [s for s in listed if s.status == Status.BASELINE],
        )

    def _card(self, tracked: TrackedFinding) -> Card:
        first = tracked.proteins[0] if tracked.proteins else NO_PROTEIN
        in_gpcrdb = (tracked.source or self._report.release.source) == GPCRDB
        in_gpcrdb &= not tracked.kind.in_partner
        links = {
            "GPCRdb": gpcrdb_url(first.entry_name) if in_gpcrdb else "",
            "UniProt": uniprot_url(first.accession),
        }
        decided = tracked.status in (Status.CONFIRMED, Status.DISMISSED)
        actions = ("reopen",) if decided else ("confirm", "dismiss")
        return Card(
            tracked,
            self._report.lookups.get(first.accession),
            tuple(error for key in tracked.finding.members for error in self._errors.get(key, ())),
            {site: url for site, url in links.items() if url},
            [self.command("review", tracked.key, action) for action in actions if tracked.key],
        )

    def command(self, verb: str, *arguments: str) -> str:
        """A line for a POSIX shell, in which no argument can pass for an option or for code."""
        guard = ["--"] if any(argument.startswith("-") for argument in arguments) else []
        return shlex.join((*self._report.command, *verb.split(), *guard, *arguments))

    def corroborated(self, keys: list[str]) -> int:
        """Count the proteins among `keys` that are members of an open finding about their label."""
        members = {key for each in self._open if each.kind.about_label for key in each.finding.members}
        return len(members.intersection(keys))
