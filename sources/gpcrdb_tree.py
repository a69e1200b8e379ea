"""GPCRdb's family tree and protein lists, and whether the two fit together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..common.errors import SourceError
from ..records.labels import plain
from ..records.proteins import HUMAN, Family, Protein
from .tree import label_path
from .values import BadValue, protein_sequence, scientific_name

_LEAF_DEPTH = 4
_STALE = "GPCRdb's family tree is stale or does not fit its proteins"


@dataclass(frozen=True, slots=True)
class Node:
    slug: str
    name: str


@dataclass(frozen=True, slots=True)
class Entry:
    entry_name: str
    name: str
    accession: str | None
    family: str
    species: str
    source: str
    sequence: str
    genes: tuple[str, ...] = ()


def receptor_tree(nodes: Sequence[Node]) -> dict[str, Family]:
    """Give the families by slug. 000 is the root, 100 holds the G proteins and 200 the arrestins."""
    receptors = [node for node in nodes if node.slug.startswith("0") and node.slug != "000"]
    names = {node.slug: node.name.strip() for node in receptors}
    if not names or len(names) != len(receptors):
        raise SourceError(f"GPCRdb's family tree {'repeats a slug' if names else 'has no receptors'}")
    tree = {}
    for slug in sorted(names):
        lineage = list(accumulate(slug.split("_"), "{}_{}".format))
        if not (slug.replace("_", "").isdecimal() and all(plain(names.get(step, "")) for step in lineage)):
            raise SourceError(f"GPCRdb's family tree is incomplete at the slug {slug[:40]!r}")
        tree[slug] = Family(label_path(tuple(names[step] for step in lineage)), names[slug], slug)
    return tree


def proteins_in(tree: dict[str, Family], entries: Sequence[Entry]) -> tuple[Protein, ...]:
    if not entries:
        raise SourceError("GPCRdb sent no proteins")
    if unknown := sorted({entry.family for entry in entries} - tree.keys()):
        raise SourceError(f"{_STALE}: they have {len(unknown)} unknown slugs, such as {unknown[0][:40]!r}")
    _check_names(tree, entries)
    holders = Counter(entry.accession for entry in entries)
    proteins = sorted(
        (_protein(entry, tree[entry.family], holders[entry.accession] > 1) for entry in entries),
        key=lambda protein: protein.key,
    )
    key, count = Counter(protein.key for protein in proteins).most_common(1)[0]
    if count > 1 or not proteins[0].key:
        raise SourceError(
            f"GPCRdb sent {key[:40]!r} twice" if count > 1 else "GPCRdb sent a nameless protein"
        )
    return tuple(proteins)


def _check_names(tree: dict[str, Family], entries: Sequence[Entry]) -> None:
    """A receptor bears the name of its leaf. The tree is cached, so after a release its slugs may be off."""
    leaves = {
        slug: family.path[-1].lower() for slug, family in tree.items() if len(family.path) >= _LEAF_DEPTH
    }
    borne = defaultdict(set)
    for entry in entries:
        if entry.family in leaves:
            borne[entry.family].add(plain(entry.name).lower())
    misfits = {slug for slug, names in borne.items() if leaves[slug] not in names}
    # Even a small shift shows: a leaf lacks its own receptor, which sits in another leaf that lacks its own.
    vacated = set(leaves.values()) - {leaves[slug] for slug in borne.keys() - misfits}
    shifted = {slug for slug in misfits if borne[slug] & vacated}
    # Orthologs only inherit their names, so where there are human receptors those decide.
    judged = {entry.family for entry in entries if entry.species == HUMAN} & borne.keys() or borne.keys()
    if len(shifted) > 1 or len(misfits & judged) > max(2, len(judged) / 5):
        slug = min(shifted or misfits)
        raise SourceError(
            f"{_STALE}: names disagree in {len(misfits)} of {len(borne)} families; "
            f"{slug} is {tree[slug].path[-1][:80]!r} but holds {min(borne[slug])[:80]!r}"
        )


def _protein(entry: Entry, family: Family, shares_accession: bool) -> Protein:
    try:
        sequence = protein_sequence(entry.sequence)
    except BadValue as fault:
        raise SourceError(f"GPCRdb's {entry.entry_name[:40]!r}: {fault}") from None
    accession, entry_name, name = (entry.accession or "").strip(), entry.entry_name.strip(), plain(entry.name)
    return Protein(
        key=accession if accession and not shares_accession else entry_name,
        accession=accession,
        entry_name=entry_name,
        species=scientific_name(entry.species),
        labels=family.path,
        sequence=sequence,
        # Were the leaf's name kept here too, renaming a family would change every member.
        name="" if name == family.path[-1] else name,
        gene=entry.genes[0].strip() if entry.genes else "",
        reviewed={"SWISSPROT": True, "TREMBL": False}.get(entry.source),
    )
