"""What happened between two releases."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .edits import Edit
from .labels import LabelPath


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    RENAMED = "renamed"
    REACCESSIONED = "reaccessioned"
    SEQUENCE_CHANGED = "sequence_changed"
    RELABELLED = "relabelled"
    ANNOTATION_CHANGED = "annotation_changed"
    FAMILY_ADDED = "family_added"
    FAMILY_REMOVED = "family_removed"
    FAMILY_RENAMED = "family_renamed"
    FAMILY_MOVED = "family_moved"


class Change(NamedTuple):
    """One change to one protein or family. A protein can have several."""

    kind: ChangeKind
    old_key: str = ""  # the protein in the old release; empty when it is added, and for a family
    new_key: str = ""  # the protein in the new release; empty when it is removed, and for a family
    accession: str = ""  # the newest known
    entry_name: str = ""
    old: str = ""  # the value that changed, as text
    new: str = ""
    field: str = ""  # which annotation
    old_path: LabelPath = ()  # the family, or the protein's labels, in each release
    new_path: LabelPath = ()
    detail: str = ""  # a sequence's edits and identity, or where a family's members went
    species: str = ""
    edits: tuple[Edit, ...] = ()  # of a sequence
    in_core: bool = False  # an edit lies in the core of a human receptor


class FamilyCount(NamedTuple):
    """One row of König et al.'s Table 1."""

    path: LabelPath  # under its new name, where it has one
    old: int
    new: int
    kept: int  # old members that are still here with the same sequence


@dataclass(frozen=True)
class Explanation:
    """Why a large change happened, as far as the data tell."""

    title: str
    sentences: tuple[str, ...]
    large_drop: bool = False  # over a fifth of a class or of the release is gone; such a one comes first


@dataclass(frozen=True)
class Diff:
    changes: tuple[Change, ...]
    composition: tuple[FamilyCount, ...]  # every level, sorted by path
    explanations: tuple[Explanation, ...]
    # Proteins whose key alone is new, as when an accession becomes known or repeated. That is no change
    # to show, but `Renames` needs these rows too. Their `field` is "key".
    rekeyed: tuple[Change, ...] = ()
