"""Which proteins, changes and findings a family's or a species' name picks out."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from .changes import Change, ChangeKind
from .labels import LabelPath, plain, show
from .ledger import TrackedFinding


@lru_cache(maxsize=1 << 14)
def folded(name: str) -> str:
    """Spell a name so that "Beta-2" and "β2" are one."""
    spelt = re.sub("[α-ω]", lambda letter: unicodedata.name(letter[0]).split()[-1], plain(name).casefold())
    return spelt.casefold().replace("lamda", "lambda").replace("-", "").replace(" › ", " > ")


def is_named(path: LabelPath, name: str) -> bool:
    """By its own name or the end of its path. "Class C" will do for "Class C (Glutamate)"."""
    whole = f" > {folded(show(path))}"
    return any(each.endswith(f" > {folded(name)}") for each in (whole, re.sub(r" \([^()]*\)$", "", whole)))


@lru_cache(maxsize=1 << 14)
def is_under(path: LabelPath, name: str) -> bool:
    return any(is_named(path[:depth], name) for depth in range(len(path), 0, -1))


def families_of_change(change: Change, follow: Callable[[LabelPath], LabelPath]) -> tuple[LabelPath, ...]:
    """The family that it counts for, under today's name; for a relabelling, the one that it left too."""
    if change.kind in (ChangeKind.REMOVED, ChangeKind.FAMILY_REMOVED):
        return (follow(change.old_path),)
    if change.kind == ChangeKind.RELABELLED:
        return change.new_path, follow(change.old_path)
    return (change.new_path,)


class Selection(NamedTuple):
    """An empty name picks everything."""

    family: str = ""
    species: str = ""

    def holds(self, species: str, *paths: LabelPath) -> bool:
        in_family = not self.family or any(is_under(path, self.family) for path in paths)
        return in_family and (not self.species or folded(species) == folded(self.species))

    def holds_finding(self, tracked: TrackedFinding) -> bool:
        if not tracked.proteins:
            return self.holds("", tracked.finding.label, tracked.finding.proposed)
        return any(self.holds(protein.species, protein.labels) for protein in tracked.proteins)
