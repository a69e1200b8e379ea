"""Proteins, and the releases that hold them."""

import datetime
import re
from dataclasses import dataclass
from typing import NamedTuple

from .labels import LabelPath, family_depth

GPCRDB = "gpcrdb"
UNIPROT = "uniprot"
HUMAN = "Homo sapiens"
MAX_RESIDUES = 100_000  # titin has 35,000

# From https://www.uniprot.org/help/accession_numbers
ACCESSION = re.compile(r"[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}")
NO_RESIDUE = re.compile("[^A-Z]")

# The services' fields that fill each of ours, as a scope names them.
_SERVICE_FIELDS = {
    "accession": {"accession"},
    "entry_name": {"entry_name", "id"},
    "species": {"species", "organism_name"},
    "sequence": {"sequence"},
    "name": {"name", "protein_name"},
    "gene": {"genes", "gene_primary"},
    "taxon_id": {"organism_id"},
    "pfam": {"xref_pfam"},
    "other_families": {"protein_families"},
}


class Protein(NamedTuple):
    """One entry. An empty text means none in a field that the release supplies, and otherwise unknown."""

    key: str  # unique in its release: the accession, or the entry name where that is missing or repeated
    accession: str = ""
    entry_name: str = ""
    species: str = ""  # the scientific name, without common name or strain
    labels: LabelPath = ()  # may stop short of the deepest level
    sequence: str = ""  # upper-case A to Z, unless a service sent something else
    name: str = ""
    gene: str = ""
    taxon_id: str = ""
    reviewed: bool | None = None
    is_gpcr: bool | None = None
    fragment: bool | None = None
    pfam: str = ""  # sorted ids joined by ";"
    other_families: str = ""  # UniProt's families besides the one in `labels`

    def for_analysis(self) -> "Protein":
        """With X for whatever is no residue, and without a sequence that is over the limit."""
        sequence = analysable(self.sequence)
        return self if sequence is self.sequence else self._replace(sequence=sequence)


NO_PROTEIN = Protein("")


class Family(NamedTuple):
    """One node of a release's tree, which may have no members."""

    path: LabelPath
    raw_name: str  # as the source spells it, with markup
    slug: str = ""  # GPCRdb's position of the node, which shifts between releases


@dataclass(frozen=True)
class Release:
    """Everything that a source held at one time."""

    source: str
    label: str
    date: datetime.date
    levels: tuple[str, ...]  # the names of the label levels, top first
    proteins: tuple[Protein, ...]  # sorted by key
    families: tuple[Family, ...]  # sorted by path; holds every prefix of every protein's labels
    scope: str = ""  # the query and fields that made it; empty for an imported file

    @property
    def supplied(self) -> set[str]:
        """The fields that we asked a service for. A file may leave any cell empty, and so supplies none."""
        asked = set(self.scope.partition("; fields=")[2].split(","))
        return {field for field, names in _SERVICE_FIELDS.items() if names & asked}

    @property
    def family_depth(self) -> int:
        return family_depth(self.levels)


def analysable(sequence: str) -> str:
    if len(sequence) > MAX_RESIDUES:
        return ""
    return sequence if sequence.encode().isalpha() and sequence.isupper() else NO_RESIDUE.sub("X", sequence)


def scope_changed(old: str, new: str) -> bool:
    """Whether we asked for other proteins. An imported file's scope is unknown, and so no change."""
    return bool(old and new) and old.partition("; fields=")[0] != new.partition("; fields=")[0]


def source_title(source: str) -> str:
    return {GPCRDB: "GPCRdb", UNIPROT: "UniProt"}.get(source, source)
