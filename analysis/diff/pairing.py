"""Pairs old things with new ones, by one clue after another."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Pairing(Generic[Item]):
    """`pairs` grows as clues are tried; `old` and `new` hold what is still single, in its first order."""

    def __init__(self, old: Iterable[Item], new: Iterable[Item]) -> None:
        self.old = list(old)
        self.new = list(new)
        self.pairs: list[tuple[Item, Item]] = []

    def match(
        self,
        clue: Callable[[Item], Hashable],
        *,
        old_clue: Callable[[Item], Hashable] | None = None,
        provided: Callable[[Item, Item], bool] | None = None,
    ) -> None:
        """Pair the singles whose clue is held by one item on each side. An empty clue pairs nothing."""
        if not self.old or not self.new:
            return
        new_holders = _sole_holders(self.new, clue)
        found: dict[int, int] = {}
        for value, before in _sole_holders(self.old, old_clue or clue).items():
            after = new_holders.get(value)
            if after is not None and (provided is None or provided(self.old[before], self.new[after])):
                found[before] = after
        taken = set(found.values())
        self.pairs += [(self.old[before], self.new[after]) for before, after in found.items()]
        self.old = [item for index, item in enumerate(self.old) if index not in found]
        self.new = [item for index, item in enumerate(self.new) if index not in taken]


def _sole_holders(items: list[Item], clue: Callable[[Item], Hashable]) -> dict[Hashable, int]:
    holders: dict[Hashable, int] = {}
    for index, value in enumerate(map(clue, items)):
        holders[value] = -1 if value in holders else index
    return {value: index for value, index in holders.items() if value and index >= 0}
