"""Follows proteins and families from an earlier release to the present one."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from ..records.changes import Change, ChangeKind
from ..records.labels import LabelPath
from ..records.renames import Renames


class _Interval:
    def __init__(self, changes: Sequence[Change]) -> None:
        self.renames = Renames(changes)
        self.removed = {change.old_path for change in changes if change.kind == ChangeKind.FAMILY_REMOVED}
        self.topics: dict[str, set[str]] = defaultdict(set)
        for change in changes:
            for key in (change.old_key, change.new_key):
                self.topics[key].add(change.field or change.kind)


class Timeline:
    """`histories` lists each source's releases up to the present one. `changes` is asked only as needed."""

    def __init__(
        self, histories: Sequence[Sequence[int]], changes: Callable[[int, int], Sequence[Change]]
    ) -> None:
        self._next = {old: new for history in histories for old, new in pairwise(history)}
        self._interval = cache(lambda old: _Interval(changes(old, self._next[old])))

    def key(self, key: str, since: int | None) -> str:
        for interval in self._intervals(since):
            key = interval.renames.key(key)
        return key

    def path(self, path: LabelPath, since: int | None) -> LabelPath:
        for interval in self._intervals(since):
            path = interval.renames.path(path)
        return path

    def changes(self, key: str, since: int | None) -> set[str]:
        """What has happened to a protein: kinds of change, and for annotations their fields."""
        topics: set[str] = set()
        for interval in self._intervals(since):
            topics.update(interval.topics.get(key, ()))
            key = interval.renames.key(key)
        return topics

    def was_removed(self, path: LabelPath, since: int | None) -> bool:
        for interval in self._intervals(since):
            if path in interval.removed:
                return True
            path = interval.renames.path(path)
        return False

    def _intervals(self, since: int | None) -> Iterator[_Interval]:
        while since is not None and since in self._next:
            yield self._interval(since)
            since = self._next[since]
