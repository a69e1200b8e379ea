"""What UniProt says of an accession."""

from typing import Literal, NamedTuple, TypeAlias

State: TypeAlias = Literal["active", "merged", "demerged", "deleted", "unknown"]


class Lookup(NamedTuple):
    """UniProt's present view of an accession. Where it gave no answer, there is no look-up."""

    accession: str
    state: State
    successors: tuple[str, ...] = ()  # of a merged or demerged entry
    reason: str = ""  # why it was deleted
    gene: str = ""
    name: str = ""
