"""From the label names that a source spells out to paths and families."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from ..records.labels import LabelPath, plain
from ..records.proteins import Family


@lru_cache(maxsize=1 << 16)
def label_path(raw_names: tuple[str, ...]) -> LabelPath:
    """The path stops at the first unknown level."""
    return tuple(takewhile(bool, map(plain, raw_names)))


def families_of(raw_paths: Iterable[tuple[str, ...]]) -> tuple[Family, ...]:
    """Give a family for every prefix. Of two spellings the same one wins, whatever the order of rows."""
    families: dict[LabelPath, Family] = {}
    for raw_names in sorted(set(raw_paths)):
        path = label_path(raw_names)
        for depth in range(1, len(path) + 1):
            families.setdefault(path[:depth], Family(path[:depth], raw_names[depth - 1]))
    return tuple(sorted(families.values()))
