"""GPCRdb's family tree, and its entries as proteins."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..common.digests import digest
from ..common.errors import SourceError
from ..records.labels import plain
from ..records.proteins import Family, Protein
from .tree import label_path
from .values import scientific_name, served_sequence

REVIEWED = {"SWISSPROT": True, "TREMBL": False}


@dataclass(frozen=True, slots=True)
class Node:
    slug: str
    name: str


@dataclass(frozen=True, slots=True)
class Entry:
    """A missing key means another form of answer, and is refused. A null is one odd entry, and is not."""

    entry_name: str | None
    name: str | None
    accession: str | None
    family: str | None  # the name of its receptor family; until 2026, the slug of its leaf
    species: str | None
    source: str | None
    sequence: str | None
    receptor_class: str | None = None  # since 2026
    genes: tuple[str | None, ...] | None = None


def receptor_tree(nodes: Sequence[Node]) -> dict[str, Family]:
    """Give the families by slug. 000 is the root, 100 holds the G proteins and 200 the arrestins."""
    receptors = [node for node in nodes if node.slug.startswith("0") and node.slug != "000"]
    names = {node.slug: node.name.strip() for node in receptors}
    if not names or len(names) != len(receptors):
        raise SourceError(f"GPCRdb's family tree {'repeats a slug' if names else 'has no receptors'}")
    tree = {}
    for slug in sorted(names):
        branch = list(accumulate(slug.split("_"), "{}_{}".format))
        if not (slug.replace("_", "").isdecimal() and all(plain(names.get(step, "")) for step in branch)):
            raise SourceError(f"GPCRdb's family tree is incomplete at the slug {slug[:40]!r}")
        tree[slug] = Family(label_path(tuple(names[step] for step in branch)), names[slug], slug)
    return tree


def proteins_of(placed: Sequence[tuple[Entry, Family]]) -> tuple[Protein, ...]:
    if not placed:
        raise SourceError("GPCRdb sent no proteins")
    holders = Counter(_text(entry.accession) for entry, _ in placed)
    proteins = [_protein(entry, family, holders[_text(entry.accession)] > 1) for entry, family in placed]
    key, count = Counter(protein.key for protein in proteins).most_common(1)[0]
    if count > 1:  # entry names are unique in its database
        raise SourceError(f"GPCRdb sent {key[:40]!r} twice")
    return tuple(sorted(proteins, key=lambda protein: protein.key))


def _protein(entry: Entry, family: Family, shares_accession: bool) -> Protein:
    accession, entry_name, name = _text(entry.accession), _text(entry.entry_name), plain(_text(entry.name))
    sequence = served_sequence(_text(entry.sequence))
    return Protein(
        key=("" if shares_accession else accession) or entry_name or f"unnamed_{digest(sequence).hex()[:8]}",
        accession=accession,
        entry_name=entry_name,
        species=scientific_name(_text(entry.species)),
        labels=family.path,
        sequence=sequence,
        # Were the leaf's name kept here too, renaming a family would change every member.
        name="" if name == family.path[-1] else name,
        gene=_text(entry.genes[0]) if entry.genes else "",
        reviewed=REVIEWED.get(_text(entry.source)),
    )


def _text(value: str | None) -> str:
    return (value or "").strip()
