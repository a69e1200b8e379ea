"""FASTA records as rows. A header is UniProt's, that of our own export, or any other."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from .tables import Row
from .text import MAX_LINE_LENGTH, Lines, refusal

_UNIPROT_ID = re.compile(r"(sp|tr)\|([^|]+)(?:\|(.*))?")
_UNIPROT_TAG = re.compile(r" (OS|OX|GN|PE|SV)=")
_FRAGMENT = re.compile(r" \(Fragments?\)$")
_COLUMNS = (
    "id", "accession", "entry_name", "reviewed", "name", "fragment", "species", "taxon_id", "gene", "sequence",
)  # fmt: skip


def fasta_rows(path: Path, lines: Lines) -> Iterator[Row]:
    start, header, parts, length = 0, "", [], 0
    for number, line in lines:
        first = line[0]
        if first in " \t":
            line = line.lstrip()
            first = line[:1]
        if first == ">":
            if start:
                yield start, *_row(header, "".join(parts))
            start, header, parts, length = number, line[1:].strip(), [], 0
        elif first in ";#":
            continue
        elif start:
            parts.append(line)
            if (length := length + len(line)) > MAX_LINE_LENGTH:
                raise refusal(
                    path, start, f"the sequence is over the limit of {MAX_LINE_LENGTH:,} characters"
                )
        elif len(line) > 20 and line.strip().isalpha():
            raise refusal(path, number, "a sequence stands before the first '>' header")
    if start:
        yield start, *_row(header, "".join(parts))


def _row(header: str, sequence: str) -> tuple[tuple[str, ...], list[str]]:
    word, description = [*header.split(maxsplit=1), "", ""][:2]
    if description.startswith('{"') and (cells := _exported_cells(description)):
        return (*cells, "sequence"), [*cells.values(), sequence]
    if uniprot := _UNIPROT_ID.fullmatch(word):
        identity = ["", uniprot[2], uniprot[3] or "", "yes" if uniprot[1] == "sp" else "no"]
    else:
        identity = [word, "", "", ""]
    name, *tagged = _UNIPROT_TAG.split(" " + description)
    tags = dict(zip(tagged[::2], tagged[1::2], strict=True))
    fragment = ""
    if uniprot and tags:
        name, count = _FRAGMENT.subn("", name)
        fragment = "yes" if count else "no"
    described = [name.strip(), fragment, tags.get("OS", ""), tags.get("OX", ""), tags.get("GN", "")]
    return _COLUMNS, [*identity, *described, sequence]


def _exported_cells(description: str) -> dict[str, str] | None:
    try:
        cells = json.loads(description)
    except (ValueError, RecursionError):
        return None
    return cells if "accession" in cells and all(isinstance(cell, str) for cell in cells.values()) else None
