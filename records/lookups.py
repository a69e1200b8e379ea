"""What we ask UniProt, and what it says of an accession."""

from typing import Literal, NamedTuple, TypeAlias

# Reviewed GPCRs, the human proteome, and eukaryotic proteins with a transmembrane helix as hard negatives.
DEFAULT_QUERY = (
    "(reviewed:true) AND ((keyword:KW-0297) OR (organism_id:9606)"
    " OR ((keyword:KW-1133) AND (taxonomy_id:2759)))"
)

State: TypeAlias = Literal["active", "merged", "demerged", "deleted", "unknown"]


class Lookup(NamedTuple):
    """UniProt's present view of an accession. Only its own word makes one `deleted`; doubt is `unknown`."""

    accession: str
    state: State
    successors: tuple[str, ...] = ()  # of a merged or demerged entry
    reason: str = ""  # why it was deleted, or why it is unknown
    gene: str = ""
    name: str = ""
