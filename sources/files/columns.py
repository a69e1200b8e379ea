"""What each column means. Every format, and UniProt's service, becomes proteins through here."""

import re
from collections.abc import Sequence
from operator import itemgetter

from ...records.labels import GPCRDB_LEVELS, UNIPROT_LEVELS
from ...records.proteins import Protein
from ..tree import label_path
from ..values import BadValue, pfam_ids, protein_sequence, scientific_name, uniprot_families
from .tables import column_fault, column_key

LEVEL_PREFIX = "label:"  # marks the label columns of an export whose levels have names of their own

# Each field's column names, best first: ours, UniProt's present and earlier ones, and common short forms.
_NAMES = {
    "unique_key": ("unique_key",),
    "accession": ("accession", "entry", "uniprot_accession", "accession_number", "uniprot", "uniprot_id"),
    "entry_name": ("entry_name", "entryname"),
    "id": ("id", "protein_id", "identifier"),
    "species": ("species", "organism", "organism_name"),
    "sequence": ("sequence", "protein_sequence", "amino_acid_sequence", "seq"),
    "name": ("protein_name", "protein_names", "name"),
    "gene": ("gene", "gene_names_primary", "gene_primary", "gene_name"),
    "genes": ("gene_names",),
    "taxon_id": ("taxon_id", "organism_id"),
    "reviewed": ("reviewed",),
    "source": ("source", "status"),
    "is_gpcr": ("is_gpcr",),
    "keywords": ("keyword_id", "keywordid", "keywords"),
    "fragment": ("fragment",),
    "pfam": ("pfam", "xref_pfam", "cross_reference_pfam"),
    "other_families": ("other_families",),
    "protein_families": ("protein_families",),
}
KNOWN_COLUMNS = frozenset({name for names in _NAMES.values() for name in names}).union(
    GPCRDB_LEVELS, UNIPROT_LEVELS
)

_MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null"})  # from R, Excel, pandas and SQL
_REVIEWED = {"swissprot": True, "swiss-prot": True, "reviewed": True, "trembl": False, "unreviewed": False}
_FLAGS = {
    "": None,
    **dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y", "fragment", "fragments"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "f", "no", "n"), False),
    **_REVIEWED,
}
_GPCR_KEYWORD = re.compile(r"KW-0297|G[- ]protein[- ]coupled receptor")
_IDENTIFIER = re.compile(r"(?=.*[\d_])\S+")
_RESIDUES = re.compile(r"[A-Z]{10,}\*?|[a-z]{20,}\*?")
_ENTRY_NAME = re.compile(r"[A-Za-z0-9]{1,10}_9?[A-Za-z][A-Za-z0-9]{2,4}")


class Layout:
    """Where one header has each field, worked out once so that rows are quick."""

    def __init__(self, names: Sequence[str], labels: Sequence[str] | None = None) -> None:
        self._names = list(names)
        self._keys = [column_key(name) for name in names]
        at = {field: self._find(aliases) for field, aliases in _NAMES.items()}
        if at["accession"] == at["entry_name"] == at["id"] == at["unique_key"] == -1:
            raise BadValue(column_fault("accession", 0, names) + ". 'entry_name' or 'id' would do too")
        self._fields = itemgetter(*at.values())
        self._gene_at, self._families_at = at["gene"], at["protein_families"]
        self._sequence_at = at["sequence"]
        self._has_keywords = at["keywords"] >= 0
        # In UniProt's own table an empty cell under Fragment means a whole protein.
        self._blank_fragment = "no" if at["fragment"] >= 0 and "entry" in self._keys else ""
        self.levels, self._levels_at = self._find_levels(labels)

    def _find(self, keys: Sequence[str]) -> int:
        """Give a column's index, or -1, where `protein` puts an empty cell."""
        for key in keys:
            if (count := self._keys.count(key)) > 1:
                raise BadValue(column_fault(key, count, self._names))
            if count:
                return self._keys.index(key)
        return -1

    def _find_level(self, name: str) -> int:
        for exact in (LEVEL_PREFIX + name, name):
            if self._names.count(exact) == 1:
                return self._names.index(exact)
        key = column_key(name)
        index = self._find([key, column_key(LEVEL_PREFIX + name)])
        if index < 0 and self._families_at >= 0 and key in UNIPROT_LEVELS:
            return len(self._names) + UNIPROT_LEVELS.index(key)  # where `protein` puts the split families
        return index

    def _find_levels(self, labels: Sequence[str] | None) -> tuple[tuple[str, ...], list[int]]:
        if not labels:
            if marked := [at for at, name in enumerate(self._names) if name.startswith(LEVEL_PREFIX)]:
                return tuple(self._names[at].removeprefix(LEVEL_PREFIX) for at in marked), marked
            gpcrdb, uniprot = (
                [level for level in levels if self._find_level(level) >= 0]
                for levels in (GPCRDB_LEVELS, UNIPROT_LEVELS)
            )
            labels = gpcrdb or uniprot
        labels = [name.strip() for name in labels]
        found = [self._find_level(name) for name in labels]
        if -1 in found:
            raise BadValue(column_fault(labels[found.index(-1)], 0, self._names))
        if len(set(found)) < len(found):
            raise BadValue("a column is named as a label level twice")
        return tuple(labels), found

    def may_be_short(self, cells: list[str]) -> bool:
        """Whether a row can have lost just its empty last cells, and is no footnote or shifted row."""
        if len(cells) == 1 and not _IDENTIFIER.fullmatch(cells[0]):
            return False
        if len(cells) == self._sequence_at:
            return not _RESIDUES.fullmatch(cells[-1])
        return len(cells) > self._sequence_at

    def protein(self, cells: list[str]) -> tuple[Protein, tuple[str, ...]]:
        """Give a row's protein, and its labels as they are spelt there."""
        if not _MISSING.isdisjoint(cells):  # but NA is a gene, of the influenza virus
            cells = [
                "" if cell in _MISSING and at != self._gene_at else cell for at, cell in enumerate(cells)
            ]
        cells = [*cells, *uniprot_families(cells[self._families_at] if self._families_at >= 0 else ""), ""]
        (
            key, accession, entry_name, own_id, species, sequence, name, gene, genes, taxon_id,
            reviewed, source, is_gpcr, keywords, fragment, pfam, other_families, _,
        ) = self._fields(cells)  # fmt: skip
        if own_id and not accession:
            if not _ENTRY_NAME.fullmatch(own_id):
                accession = "" if entry_name else own_id
            elif not entry_name:
                entry_name = own_id
        key = key or accession or entry_name
        if not key or (" " in key and sum(map(bool, cells)) == 1):  # a footnote is no protein
            raise BadValue("the row has no accession, entry name or id")
        if self._has_keywords and not is_gpcr:
            is_gpcr = "yes" if _GPCR_KEYWORD.search(keywords) else "no"
        raw_labels = tuple([cells[at] for at in self._levels_at])
        try:
            protein = Protein(
                key,
                accession,
                entry_name,
                scientific_name(species),
                label_path(raw_labels),
                protein_sequence(sequence),
                name,
                gene or genes.partition(" ")[0].rstrip(";"),
                taxon_id.removesuffix(".0"),  # pandas makes floats of a column with gaps
                _flag("reviewed", reviewed) if reviewed else _REVIEWED.get(source.lower()),
                _flag("is_gpcr", is_gpcr),
                _flag("fragment", fragment or self._blank_fragment),
                pfam_ids(pfam),
                other_families or cells[-2],
            )
        except BadValue as fault:
            raise BadValue(f"{key[:40]}: {fault}") from None
        return protein, raw_labels


def _flag(column: str, cell: str) -> bool | None:
    try:
        return _FLAGS[cell.lower()]
    except KeyError:
        raise BadValue(f"{column} is {cell[:40]!r}; use 1 or 0, true or false, yes or no") from None
