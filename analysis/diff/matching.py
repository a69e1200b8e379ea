"""Two releases with their proteins and families matched, which is all that the rest of a diff needs."""

from ...records.labels import within
from ...records.proteins import Protein, Release
from .identities import pair_by_identifiers, pair_by_sequence
from .trees import TreeMatch


class ReleaseMatch:
    def __init__(self, old: Release, new: Release) -> None:
        self.old, self.new = old, new
        # Families are known by their proteins, and the last proteins by their families.
        proteins = pair_by_identifiers(old, new)
        self.tree = TreeMatch(old, new, proteins.pairs)
        identified = len(proteins.pairs)
        pair_by_sequence(proteins, old, new, self.tree.follow)
        if len(proteins.pairs) > identified:
            self.tree = TreeMatch(old, new, proteins.pairs)
        self.pairs, self.removed, self.added = proteins.pairs, proteins.old, proteins.new

    def is_relabelled(self, before: Protein, after: Protein) -> bool:
        """Tell whether the protein left its family. Where a file's path stops short, the rest is unknown."""
        expected = self.tree.follow(before.labels)
        if expected == after.labels:
            return False
        if within(after.labels, expected):
            return bool(self.old.scope)
        if within(expected, after.labels):
            return bool(self.new.scope)
        return True


def known_depth(release: Release) -> float:
    """Give the depth to which a release tells its families. A file without labels tells none."""
    if release.scope or not release.proteins:
        return float("inf")
    return max((len(family.path) for family in release.families), default=0)
