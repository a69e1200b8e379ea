"""UniProt's flat-file entries as rows, parsed by Biopython."""

import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from Bio import SwissProt

from .tables import Row
from .text import Lines, refusal

MAX_ENTRY_LINES = 200_000
_COLUMNS = (
    "accession", "entry_name", "reviewed", "name", "fragment", "gene", "species", "taxon_id",
    "protein_families", "keywords", "pfam", "sequence",
)  # fmt: skip
# References and features are most of an entry, and the part that older releases spell differently.
_LINES_USED = ("ID", "AC", "DE", "GN", "OS", "OX", "CC", "DR   Pfam", "KW", "SQ", "  ", "//")
_EVIDENCE = re.compile(r" ?\{[^{}]*\}\.?")


def flatfile_rows(path: Path, lines: Lines) -> Iterator[Row]:
    start, entry = 0, []
    for number, line in lines:
        if line.isspace():
            continue
        start = start or number
        if number - start > MAX_ENTRY_LINES:
            raise refusal(path, start, f"the entry is over the limit of {MAX_ENTRY_LINES:,} lines")
        if line.startswith("ID") and entry:
            break
        if line.startswith(_LINES_USED):
            entry.append(line.rstrip() + "\n")
        if line.startswith("//"):
            try:
                cells = _cells("".join(entry))
            except (ValueError, LookupError, AssertionError) as error:
                raise refusal(path, start, f"not a valid UniProt entry: {error}") from None
            yield start, _COLUMNS, cells
            start, entry = 0, []
    if entry:
        raise refusal(path, start, "the entry breaks off before its closing '//'")


def _cells(entry: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):
        record = SwissProt.read(io.StringIO(entry))
    if len(record.sequence) != record.sequence_length:
        raise ValueError(f"it has {len(record.sequence)} residues and declares {record.sequence_length}")
    description = _EVIDENCE.sub("", str(record.description))
    name = re.search(r"Full=([^;]*)", description)
    comments = _EVIDENCE.sub("", "\n".join(record.comments))
    return [
        record.accessions[0],
        str(record.entry_name),
        "yes" if record.data_class in ("Reviewed", "STANDARD") else "no",
        name[1] if name else description,
        "yes" if re.search(r"Flags:.*Fragment", description) else "no",
        "; ".join(_EVIDENCE.sub("", gene["Name"]) for gene in record.gene_name if "Name" in gene),
        str(record.organism).rstrip("."),
        "".join(record.taxonomy_id[:1]),
        "; ".join(re.findall(r"^SIMILARITY:.*?[Bb]elongs to the (.*)", comments, re.MULTILINE)),
        "; ".join(record.keywords),
        ";".join(reference[1] for reference in record.cross_references),
        record.sequence,
    ]
