"""Decides which family of the new release each old one became."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import TypeAlias

from ...records.labels import LabelPath
from ...records.proteins import Protein, Release
from .pairing import Pairing

Route: TypeAlias = tuple[LabelPath, LabelPath]  # an old path and a new one

# Two families are one when each holds this share of the other's members that both releases have.
MIN_SHARED = 2 / 3


def branches(path: LabelPath) -> list[LabelPath]:
    """List a family with all of its ancestors, top first."""
    return [path[:depth] for depth in range(1, len(path) + 1)]


def count_by_branch(paths: Mapping[LabelPath, int]) -> Counter[LabelPath]:
    """Add each family's count to its ancestors'."""
    totals: Counter[LabelPath] = Counter()
    for path, count in paths.items():
        for branch in branches(path):
            totals[branch] += count
    return totals


class TreeMatch:
    """`successors` maps each old family that lives on to its new path, one to one."""

    def __init__(self, old: Release, new: Release, pairs: Iterable[tuple[Protein, Protein]]) -> None:
        self._old = {family.path for family in old.families}
        self._new = {family.path for family in new.families}
        self.successors: dict[LabelPath, LabelPath] = {}
        self._followed: dict[LabelPath, LabelPath] = {}
        self._free = set(self._new)

        flows = Counter((one.labels, other.labels) for one, other in pairs if one.labels and other.labels)
        flows.update(self._pair_by_names(flows))
        proposals = self._propose(flows)
        for _, level in groupby(sorted(self._old, key=lambda path: (len(path), path)), key=len):
            self._settle(list(level), proposals)

    def follow(self, old_path: LabelPath) -> LabelPath:
        """Give a family's new path. One that is gone keeps its name, under its parent's new path."""
        return self._followed.get(old_path, old_path)

    def _pair_by_names(self, flows: Iterable[Route]) -> list[Route]:
        """Pair the leaves that no protein speaks for. Each pair then counts as one member."""
        leaves = Pairing(
            sorted(self._old.difference(*(branches(before) for before, _ in flows))),
            sorted(self._new.difference(*(branches(after) for _, after in flows))),
        )
        uses = Counter(map(_bare_name, self._old)) | Counter(map(_bare_name, self._new))
        old_parents, new_parents = ({path[:-1] for path in side} for side in (self._old, self._new))

        def has_leaf(before: LabelPath, after: LabelPath) -> bool:
            return before not in old_parents or after not in new_parents

        leaves.match(lambda path: path, provided=has_leaf)
        leaves.match(lambda path: (path[-2:-1], _bare_name(path)), provided=has_leaf)
        leaves.match(lambda path: uses[_bare_name(path)] == 1 and _bare_name(path), provided=has_leaf)
        return leaves.pairs

    def _propose(self, flows: Counter[Route]) -> dict[LabelPath, tuple[LabelPath, int]]:
        """Find for each old family the new one with much the same members, and how many they share."""
        shared: Counter[Route] = Counter()
        old_sizes: Counter[LabelPath] = Counter()
        new_sizes: Counter[LabelPath] = Counter()
        for (before, after), count in flows.items():
            old_sizes[before] += count
            new_sizes[after] += count
            # Levels correspond from the top down or, where one came or went, from the member up.
            one, other = branches(before), branches(after)
            for pair in {*zip(one, other, strict=False), *zip(one[::-1], other[::-1], strict=False)}:
                shared[pair] += count
        old_sizes, new_sizes = count_by_branch(old_sizes), count_by_branch(new_sizes)

        # An only child has its parent's members, so names and depths must tell the two apart.
        candidates = sorted(
            (_bare_name(before) != _bare_name(after), abs(len(before) - len(after)), -count, before, after)
            for (before, after), count in shared.items()
            if count >= MIN_SHARED * max(old_sizes[before], new_sizes[after])
        )
        proposals: dict[LabelPath, tuple[LabelPath, int]] = {}
        taken: set[LabelPath] = set()
        for *_, before, after in candidates:
            if before not in proposals and after not in taken:
                proposals[before] = after, shared[before, after]
                taken.add(after)
        return proposals

    def _settle(self, level: list[LabelPath], proposals: dict[LabelPath, tuple[LabelPath, int]]) -> None:
        """Match one level, whose parents are matched: by members where that is safe, else by name."""
        expected = {path: self.follow(path[:-1]) + path[-1:] for path in level}
        namesakes = {path: after for path, after in expected.items() if after in self._free}
        owners = {after: path for path, after in namesakes.items()}
        moves: dict[LabelPath, LabelPath] = {}
        for path in level:
            after, members = proposals.get(path, ((), 0))
            if after not in self._free or after == expected[path]:
                continue
            # One protein that changes places is more likely relabelled than a whole family.
            modest = after[:-1] == expected[path][:-1] or _bare_name(after) == _bare_name(path)
            contested = path in namesakes or after in owners
            owned_at_other_depth = after in self._old and len(after) != len(path)
            if (members > 1 or (modest and not contested)) and not owned_at_other_depth:
                moves[path] = after
        _drop_usurpers(moves, namesakes, owners)

        for path in level:
            if after := moves.get(path) or namesakes.get(path):
                self.successors[path] = after
                self._free.remove(after)
            self._followed[path] = after or expected[path]


def _drop_usurpers(
    moves: dict[LabelPath, LabelPath],
    namesakes: dict[LabelPath, LabelPath],
    owners: dict[LabelPath, LabelPath],
) -> None:
    """Keep a family with a name that lives on, unless the name passes from family to family, as in a swap."""
    movers = {after: path for path, after in moves.items()}
    doubtful = list(moves)
    while doubtful:
        path = doubtful.pop()
        if path not in moves:
            continue
        owner, heir = owners.get(moves[path]), movers.get(namesakes.get(path, ()))
        if (owner and owner not in moves) or (path in namesakes and heir not in moves):
            del moves[path]
            doubtful += filter(None, (owner, heir))


def _bare_name(path: LabelPath) -> str:
    """Give a family's name without what GPCRdb tends to respell: `sst1 receptor` equals `SST1`."""
    return path[-1].casefold().removesuffix("s").removesuffix(" receptor")
