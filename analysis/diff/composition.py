"""Per-family counts of two releases, after Table 1 of König et al. (2018, Scientific Reports 8:10148)."""

from collections import Counter

from ...records.changes import FamilyCount
from ...records.labels import LabelPath, within
from ...records.proteins import Release
from .matching import ReleaseMatch, known_depth
from .trees import branches, count_by_branch


def family_sizes(release: Release) -> Counter[LabelPath]:
    return count_by_branch(Counter(protein.labels for protein in release.proteins))


def first_composition(release: Release) -> tuple[FamilyCount, ...]:
    return tuple(FamilyCount(path, 0, size, 0) for path, size in sorted(family_sizes(release).items()))


def composition(matched: ReleaseMatch) -> tuple[FamilyCount, ...]:
    """Count each family that has members in either release, on the levels that the new one tells."""
    follow = matched.tree.follow
    new, old, kept = family_sizes(matched.new), Counter[LabelPath](), Counter[LabelPath]()
    for path, size in family_sizes(matched.old).items():
        old[follow(path)] += size
    unchanged = Counter(
        (before.labels, after.labels)
        for before, after in matched.pairs
        if before.sequence == after.sequence or not before.sequence or not after.sequence
    )
    for (before, after), count in unchanged.items():
        for path in set(map(follow, branches(before))):
            kept[path] += count * within(after, path)
    depth = known_depth(matched.new)
    return tuple(
        FamilyCount(path, old[path], new[path], kept[path])
        for path in sorted(old | new)
        if len(path) <= depth
    )
