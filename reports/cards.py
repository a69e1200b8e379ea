"""The findings of a report, sorted into its sections, with everything that a card shows."""

import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from ..records.evaluation import SystematicError
from ..records.findings import FindingKind
from ..records.labels import LabelPath, shared_depth, within
from ..records.lookups import Lookup
from ..records.proteins import GPCRDB, Protein
from ..records.suspects import Standing, Suspect
from .names import Names, gpcrdb_url, uniprot_url
from .overview import Overview, subject_name
from .plots import MARKS
from .words import PAIRS_OF_LABELS, TROUBLES

MOST_CARDS = {"audit": 200, "screen": 50, "crosscheck": 50}
FEWEST_OF_A_KIND = 10  # so that a flood of one kind does not hide the others


@dataclass(frozen=True)
class Card:
    suspect: Suspect
    anchor: str
    lookup: Lookup | None
    errors: tuple[SystematicError, ...]  # where König's analysis selects one of its proteins too
    links: dict[str, str]  # by the name of the site
    commands: list[str]

    @property
    def name(self) -> str:
        return subject_name(self.suspect)

    @property
    def label(self) -> LabelPath:
        return self.suspect.finding.label

    @property
    def protein(self) -> Protein | None:
        return self.suspect.proteins[0] if self.suspect.proteins else None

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
        finding = self.suspect.finding
        references = (one.labels for one in finding.evidence.neighbours if one.role == "reference")
        return next((path for path in (finding.proposed, *references) if not within(finding.label, path)), ())

    def mark(self, path: LabelPath) -> str:
        """The style of a label's swatch, which is that of its points on the map."""
        sides = {"proposed": self.rival, "label": self.suspect.finding.label}
        return MARKS[next((role for role, side in sides.items() if side and within(path, side)), "other")]

    def claim(self, names: Names) -> Markup:
        """The label and the proposal, at the level at which they part."""
        finding = self.suspect.finding
        if not finding.proposed:
            return Markup("labelled ") + names.leaf(finding.label)
        depth = shared_depth(finding.label, finding.proposed) + 1
        between = Markup(" or " if finding.kind in PAIRS_OF_LABELS else " → ")
        return between.join(names.leaf(path[:depth]) for path in (finding.label, finding.proposed))


class Section(NamedTuple):
    """The open findings of one analysis."""

    suspects: list[Suspect]
    cards: list[Card]


class Findings:
    def __init__(self, overview: Overview) -> None:
        self._report = report = overview.report
        self._errors: dict[str, list[SystematicError]] = defaultdict(list)
        for branch in report.results.evaluations:
            for error in branch.evaluation.errors:
                self._errors[error.key].append(error)
        self.sections = {step: self._section(step, overview.open) for step in MOST_CARDS}
        self.cards = [card for section in self.sections.values() for card in section.cards]
        self._anchors = {id(card.suspect): card.anchor for card in self.cards}
        self.not_judged = [s for s in report.suspects if s.finding.kind == FindingKind.NOT_JUDGED]
        self.dismissed = [s for s in report.suspects if s.status == Standing.DISMISSED]
        self.baseline = [s for s in report.suspects if s.status == Standing.BASELINE]

    def _section(self, step: str, open_suspects: list[Suspect]) -> Section:
        suspects = [s for s in open_suspects if TROUBLES[s.finding.kind].step == step]
        # The two sources differ in much for good, so only a new difference is worth a card.
        worthy = [s for s in suspects if s.is_new or step != "crosscheck"]
        seen: Counter[FindingKind] = Counter()
        surplus = []
        for suspect in worthy:
            seen[suspect.finding.kind] += 1
            surplus.append(seen[suspect.finding.kind] > FEWEST_OF_A_KIND)
        chosen = sorted(sorted(range(len(worthy)), key=surplus.__getitem__)[: MOST_CARDS[step]])
        return Section(suspects, [self._card(worthy[index], f"{step}-{index + 1}") for index in chosen])

    def _card(self, suspect: Suspect, anchor: str) -> Card:
        first = suspect.proteins[0] if suspect.proteins else Protein("")
        in_gpcrdb = (suspect.source or self._report.release.source) == GPCRDB
        in_gpcrdb &= suspect.finding.kind != FindingKind.MISSING_FROM_GPCRDB
        links = {
            "GPCRdb": gpcrdb_url(first.entry_name) if in_gpcrdb else "",
            "UniProt": uniprot_url(first.accession),
        }
        actions = ("reopen",) if suspect.status == Standing.CONFIRMED else ("confirm", "dismiss")
        return Card(
            suspect,
            anchor,
            self._report.lookups.get(first.accession),
            tuple(error for key in suspect.finding.members for error in self._errors.get(key, ())),
            {site: url for site, url in links.items() if url},
            [self.command("review", suspect.key, action) for action in actions if suspect.key],
        )

    def anchor(self, suspect: Suspect) -> str:
        """Where its card is, if it has one."""
        return self._anchors.get(id(suspect), "")

    def first(self, most: int) -> list[Card]:
        """The cards to start with: those of the new findings, and then of others without a decision."""
        waiting = [card for card in self.cards if card.suspect.status != Standing.CONFIRMED]
        return sorted(waiting, key=lambda card: not card.suspect.is_new)[:most]

    def command(self, verb: str, *arguments: str) -> str:
        """A line for a POSIX shell, in which no argument can pass for an option or for code."""
        guard = ["--"] if any(argument.startswith("-") for argument in arguments) else []
        return shlex.join((*self._report.command, *verb.split(), *guard, *arguments))

    def corroborated(self, keys: list[str]) -> int:
        """Count the proteins among `keys` that are members of an open audit finding."""
        members = {key for suspect in self.sections["audit"].suspects for key in suspect.finding.members}
        return len(members.intersection(keys))

    def baseline_by_family(self) -> tuple[list[FindingKind], list[tuple[LabelPath, Counter[FindingKind]]]]:
        """The kinds in the baseline, and their counts in each family, largest first."""
        counts: dict[LabelPath, Counter[FindingKind]] = defaultdict(Counter)
        for suspect in self.baseline:
            # The deepest level names single receptors, which would be a list and no summary.
            family = suspect.finding.label[: max(len(suspect.levels) - 1, 1)]
            counts[family][suspect.finding.kind] += 1
        kinds = [kind for kind in FindingKind if any(kind in count for count in counts.values())]
        return kinds, sorted(counts.items(), key=lambda item: (-item[1].total(), item[0]))
