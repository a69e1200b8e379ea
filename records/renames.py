"""What one diff says that proteins and families are now called."""

from collections.abc import Iterable

from .changes import Change, ChangeKind
from .labels import LabelPath


class Renames:
    """The new names of what the old release held, from the `changes` and `rekeyed` rows of one diff."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._keys: dict[str, str] = {}
        self._paths: dict[LabelPath, LabelPath] = {}
        for change in changes:
            if change.kind in (ChangeKind.FAMILY_RENAMED, ChangeKind.FAMILY_MOVED):
                self._paths[tuple(change.old_path)] = tuple(change.new_path)
            elif change.old_key and change.new_key:
                self._keys[change.old_key] = change.new_key

    def key(self, old_key: str) -> str:
        return self._keys.get(old_key, old_key)

    def path(self, old_path: LabelPath) -> LabelPath:
        """Follow the family, or else its nearest ancestor that was renamed or moved."""
        for depth in range(len(old_path), 0, -1):
            if new_branch := self._paths.get(old_path[:depth]):
                return new_branch + old_path[depth:]
        return old_path
