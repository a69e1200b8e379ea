"""FASTA records as rows. A header is UniProt's, that of our own export, or any other."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from .tables import Row
from .text import MAX_LINE_LENGTH, refusal, unix_line_ends

_INDENT_OR_COMMENT = re.compile(r"\n(?=[ \t;#])[ \t]*(?:[;#].*)?")
_BARE_SEQUENCE = re.compile(r"\n[A-Za-z]{20,}\*? *$", re.MULTILINE)
_UNIPROT_ID = re.compile(r"(sp|tr)\|([^|]+)(?:\|(.*))?")
_UNIPROT_TAG = re.compile(r" (OS|OX|GN|PE|SV)=")
_COLUMNS = (
    "id", "accession", "entry_name", "reviewed",
    "name", "fragment", "species", "taxon_id", "gene", "sequence",
)  # fmt: skip


def fasta_rows(path: Path, blocks: Iterator[str]) -> Iterator[Row]:
    records = _records(path, blocks)
    _, preamble = next(records)
    if stray := _BARE_SEQUENCE.search(preamble):
        number = preamble.count("\n", 0, stray.end())
        raise refusal(path, number, "a sequence stands before the first '>' header")
    for number, record in records:
        header, _, sequence = record.partition("\n")
        yield _row(number, header.strip(), sequence)


def _records(path: Path, blocks: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Give what precedes the first header, then each record. Splitting blocks is far quicker than lines."""
    number, unfinished = 0, ""
    for block in blocks:
        lines = _INDENT_OR_COMMENT.sub("\n", "\n" + unix_line_ends(block).removesuffix("\n"))
        *records, unfinished = (unfinished + lines).split("\n>")
        for record in records:
            yield number, record
            number += record.count("\n") + 1
        if len(unfinished) > MAX_LINE_LENGTH:
            raise refusal(path, number, f"the record is over the limit of {MAX_LINE_LENGTH:,} characters")
    yield number, unfinished


def _row(number: int, header: str, sequence: str) -> Row:
    word, description, *_ = *header.split(maxsplit=1), "", ""
    if description.startswith('{"') and (cells := _exported_cells(description)):
        return number, (*cells, "sequence"), [*cells.values(), sequence]
    name, *tagged = _UNIPROT_TAG.split(" " + description.replace("\xa0", " "))
    tag = {tagged[at]: tagged[at + 1].strip() for at in range(0, len(tagged), 2)}.get
    name, fragment = name.strip(), ""
    if uniprot := _UNIPROT_ID.fullmatch(word):
        identity = "", uniprot[2], uniprot[3] or "", "yes" if uniprot[1] == "sp" else "no"
        if name.endswith((" (Fragment)", " (Fragments)")):
            name, fragment = name.rpartition(" (")[0], "yes"
        elif tagged:
            fragment = "no"
    else:
        identity = word, "", "", ""
    return (
        number,
        _COLUMNS,
        [*identity, name, fragment, tag("OS", ""), tag("OX", ""), tag("GN", ""), sequence],
    )


def _exported_cells(description: str) -> dict[str, str] | None:
    try:
        cells = json.loads(description)
    except (ValueError, RecursionError):
        return None
    return cells if "accession" in cells and all(isinstance(cell, str) for cell in cells.values()) else None
