"""The changes of a report, arranged by kind and by family."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..records.changes import Change, ChangeKind, FamilyCount
from ..records.labels import LabelPath, shared_depth
from ..records.proteins import NO_PROTEIN, Protein
from ..records.renames import Renames
from ..records.report import Report

MOST_BARS = 10
MOST_BRANCHES = 8
TALLIES = ("added", "removed", "moved in", "moved out", "edited")


class Changes:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._old = {protein.key: protein for protein in report.previous.proteins} if report.previous else {}
        self._new = {protein.key: protein for protein in report.release.proteins}
        self._depth = report.release.family_depth
        self.by_kind: dict[ChangeKind, list[Change]] = defaultdict(list)
        for change in report.diff.changes:
            self.by_kind[change.kind].append(change)
        self.by_family = self._count_by_family()
        self.top = [count for count in report.diff.composition if len(count.path) == 1]

    def _count_by_family(self) -> dict[LabelPath, Counter[str]]:
        """Tally the proteins that came, went or were edited, at every level and under today's names."""
        follow = Renames(self._report.diff.changes).path
        tallies: dict[LabelPath, Counter[str]] = defaultdict(Counter)

        def add(what: str, path: LabelPath, number: int, below: int = 0) -> None:
            for depth in range(below, len(path)):
                tallies[path[: depth + 1]][what] += number

        for (kind, old, new), number in Counter(
            (change.kind, change.old_path, change.new_path) for change in self._report.diff.changes
        ).items():
            if kind == ChangeKind.ADDED:
                add("added", new, number)
            elif kind == ChangeKind.REMOVED:
                add("removed", follow(old), number)
            elif kind == ChangeKind.SEQUENCE_CHANGED:
                add("edited", new, number)
            elif kind == ChangeKind.RELABELLED:
                shared = shared_depth(follow(old), new)
                add("moved out", follow(old), number, shared)
                add("moved in", new, number, shared)
        return tallies

    def protein(self, change: Change) -> Protein:
        return self._new.get(change.new_key) or self._old.get(change.old_key) or NO_PROTEIN

    def families(self, most: int) -> list[FamilyCount]:
        """The families of every level in the order of the tree. If too many, the most changed or largest."""
        composition = self._report.diff.composition
        ranked = sorted(composition, key=lambda c: (-self.by_family[c.path].total(), len(c.path), -c.new))
        return sorted(ranked[:most])

    def tallied(self, counts: Sequence[FamilyCount]) -> list[str]:
        """The tallies that are not zero for all of these families."""
        return [what for what in TALLIES if any(self.by_family[count.path][what] for count in counts)]

    def busiest(self, most: int) -> list[tuple[LabelPath, int]]:
        """The families in which most proteins came, went or were edited, with how many."""
        totals = ((path, tally.total()) for path, tally in self.by_family.items() if len(path) == self._depth)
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
        follow = Renames(self._report.diff.changes).path
        counts: Counter[tuple[LabelPath, LabelPath]] = Counter()
        for change in self.by_kind[ChangeKind.RELABELLED]:
            old = follow(change.old_path)
            depth = shared_depth(old, change.new_path) + 1
            counts[old[:depth], change.new_path[:depth]] += 1
        return [(old, new, count) for (old, new), count in counts.most_common()]


def largest(counts: Iterable[FamilyCount], most: int = MOST_BARS) -> list[FamilyCount]:
    return sorted(counts, key=lambda count: -max(count.old, count.new))[:most]
