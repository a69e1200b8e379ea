"""The changes of a report, arranged by kind and by family."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..records.changes import Change, ChangeKind, FamilyCount
from ..records.labels import LabelPath, shared_depth, show
from ..records.proteins import HUMAN, NO_PROTEIN, Protein
from ..records.renames import Renames
from ..records.report import Report
from ..records.selection import families_of_change

MOST_BARS = 10
MOST_BRANCHES = 8
# By the kind under which the page's search lists them.
TALLIES = {
    "added": "Added",
    "removed": "Removed",
    "moved_in": "Moved in",
    "moved_out": "Moved out",
    "moved_within": "Moved within",
    "sequence_changed": "Edited",
    "change": "All changes",
}


class Changes:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._old = {protein.key: protein for protein in report.previous.proteins} if report.previous else {}
        self._new = {protein.key: protein for protein in report.release.proteins}
        self._depth = report.release.family_depth
        self.follow = Renames(report.diff.changes).path
        self.ordered = sorted(report.diff.changes, key=self._rank)
        self.by_kind: dict[ChangeKind, list[Change]] = defaultdict(list)
        for change in self.ordered:
            self.by_kind[change.kind].append(change)
        self.by_family = self._count_by_family()
        self.top = [count for count in report.diff.composition if len(count.path) == 1]

    def _rank(self, change: Change) -> tuple[bool, ...]:
        """A table that is cut short keeps the human and the reviewed entries."""
        return (
            not change.in_core,
            change.species != HUMAN,
            not self.protein(change).reviewed,
        )

    def _count_by_family(self) -> dict[LabelPath, Counter[str]]:
        """Tally the changes at every level, under today's names."""
        tallies: dict[LabelPath, Counter[str]] = defaultdict(Counter)
        alike = Counter((each.kind, families_of_change(each, self.follow)) for each in self.ordered)
        for (kind, paths), number in alike.items():
            new, old = ({path[: at + 1] for at in range(len(path))} for path in (paths[0], paths[-1]))
            moves = {"moved_in": new - old, "moved_out": old - new, "moved_within": new & old}
            counted: dict[str, set[LabelPath]] = moves if kind == ChangeKind.RELABELLED else {kind: new}
            for what, families in {**counted, "change": new | old}.items():
                for family in families:
                    tallies[family][what] += number
        return tallies

    def protein(self, change: Change) -> Protein:
        return self._new.get(change.new_key) or self._old.get(change.old_key) or NO_PROTEIN

    def families(self, most: int) -> list[FamilyCount]:
        """The families of every level in the order of the tree. If too many, the most changed or largest."""
        composition = self._report.diff.composition
        ranked = sorted(composition, key=lambda c: (-self.by_family[c.path]["change"], len(c.path), -c.new))
        return sorted(ranked[:most])

    def tallied(self, counts: Sequence[FamilyCount]) -> dict[str, str]:
        """The tallies that are not zero for all of these families."""
        return {
            what: title
            for what, title in TALLIES.items()
            if any(self.by_family[c.path][what] for c in counts)
        }

    def busiest(self, most: int) -> list[tuple[LabelPath, int]]:
        """The families with the most changes, and how many."""
        totals = (
            (path, tally["change"]) for path, tally in self.by_family.items() if len(path) == self._depth
        )
        return sorted((item for item in totals if item[1]), key=lambda item: (-item[1], item[0]))[:most]

    def branches(self) -> list[tuple[LabelPath, list[FamilyCount]]]:
        """The largest classes, each with its families, as in König's Table 1."""
        members: dict[LabelPath, list[FamilyCount]] = defaultdict(list)
        for count in self._report.diff.composition:
            if len(count.path) == max(self._depth, 2):
                members[count.path[:1]].append(count)
        divided = [count for count in self.top if len(members[count.path]) > 1]
        return [(count.path, members[count.path]) for count in largest(divided, MOST_BRANCHES)]

    def routes(self) -> list[tuple[LabelPath, LabelPath, int]]:
        """Relabellings between the families at which the old and new paths part, the busiest first."""
        counts: Counter[tuple[LabelPath, LabelPath]] = Counter()
        for change in self.by_kind[ChangeKind.RELABELLED]:
            old = self.follow(change.old_path)
            depth = shared_depth(old, change.new_path) + 1
            counts[old[:depth], change.new_path[:depth]] += 1
        return [(old, new, count) for (old, new), count in counts.most_common()]


def largest(counts: Iterable[FamilyCount], most: int = MOST_BARS) -> list[FamilyCount]:
    return sorted(counts, key=lambda count: -max(count.old, count.new))[:most]


def describe(change: Change) -> str:
    """What changed, in a line. Empty where the kind and the family say it all."""
    match change.kind:
        case ChangeKind.RELABELLED | ChangeKind.FAMILY_RENAMED | ChangeKind.FAMILY_MOVED:
            shared = shared_depth(change.old_path, change.new_path)
            paths = (path[shared:] or path[-1:] for path in (change.old_path, change.new_path))
            return " → ".join(show(path) or "no label" for path in paths)
        case ChangeKind.RENAMED | ChangeKind.REACCESSIONED:
            return f"{change.old} → {change.new}"
        case ChangeKind.ANNOTATION_CHANGED:
            return f"{change.field.replace('_', ' ')}: {change.old or 'none'} → {change.new or 'none'}"
        case ChangeKind.ADDED | ChangeKind.REMOVED:
            return ""
        case _:
            return change.detail
