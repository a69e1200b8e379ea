"""Proteins, and the releases that hold them."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

from .labels import LabelPath

GPCRDB = "gpcrdb"
UNIPROT = "uniprot"
HUMAN = "Homo sapiens"


class Protein(NamedTuple):
    """One entry. An empty text or None means unknown."""

    key: str  # unique in its release: the accession, or the entry name where that is missing or repeated
    accession: str = ""
    entry_name: str = ""
    species: str = ""  # the scientific name, without common name or strain
    labels: LabelPath = ()  # may stop short of the deepest level
    sequence: str = ""  # upper-case A to Z
    name: str = ""
    gene: str = ""
    taxon_id: str = ""
    reviewed: bool | None = None
    is_gpcr: bool | None = None
    fragment: bool | None = None
    pfam: str = ""  # sorted ids joined by ";"
    other_families: str = ""  # UniProt's families besides the one in `labels`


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


def source_title(source: str) -> str:
    return {GPCRDB: "GPCRdb", UNIPROT: "UniProt"}.get(source, source)
