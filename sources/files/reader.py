"""The one reader of protein files. The content tells the format, not the file's name."""

import datetime
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...common.errors import InputError
from ...records.proteins import Protein, Release
from ..tree import families_of
from ..values import BadValue, is_nucleic_acid
from .columns import KNOWN_COLUMNS, Layout
from .fasta import fasta_rows
from .tables import Row, column_key, find_header, table_rows
from .text import lines_of, read_blocks, refusal


def read_proteins(path: Path, labels: Sequence[str] | None = None) -> Iterator[Protein]:
    """Stream the proteins in the file's order. Keys may repeat. `labels` names the label columns."""
    return (protein for _, _, protein, _ in _entries(path, labels))


def read_release(
    path: Path, source: str, label: str, date: datetime.date, labels: Sequence[str] | None = None
) -> Release:
    """Read a whole file, in which each protein must stand once."""
    lines: dict[str, int] = {}
    proteins, raw_paths, levels = [], set(), ()
    for number, row_levels, protein, raw_labels in _entries(path, labels):
        if (first := lines.setdefault(protein.key, number)) != number:
            what = "accession" if protein.key == protein.accession else "name"
            raise refusal(path, number, f"duplicate {what} {protein.key}, which is also on line {first}")
        if row_levels and levels and row_levels != levels:
            raise refusal(path, number, "the label levels differ from those of the proteins above")
        levels = row_levels or levels
        proteins.append(protein)
        raw_paths.add(raw_labels)
    if not proteins:
        raise InputError(f"{path} holds no proteins.")
    return Release(source, label, date, levels, tuple(sorted(proteins)), families_of(raw_paths))


def _entries(
    path: Path, labels: Sequence[str] | None
) -> Iterator[tuple[int, tuple[str, ...], Protein, tuple[str, ...]]]:
    columns, layout = None, None
    for number, names, cells in _rows(path, labels):
        try:
            if layout is None or names != columns:
                columns, layout = names, Layout(names, labels)
            protein, raw_labels = layout.protein(cells)
        except BadValue as fault:
            raise refusal(path, number, fault) from None
        if is_nucleic_acid(protein.sequence):
            cause = "not a protein sequence: it is DNA or RNA, so translate it first"
            raise refusal(path, number, f"{protein.key}: {cause}")
        yield number, layout.levels, protein, raw_labels


def _rows(path: Path, labels: Sequence[str] | None) -> Iterator[Row]:
    head, blocks = read_blocks(path)
    if head[0][1].startswith("ID   ") and head[0][1].rstrip().endswith("AA."):
        from .flatfile import flatfile_rows  # Biopython brings numpy, which is slow to import

        return flatfile_rows(path, lines_of(blocks))
    known = KNOWN_COLUMNS.union(map(column_key, labels or ()))
    header = find_header(head, known)
    first_record = next((number for number, line in head if line.lstrip().startswith(">")), None)
    is_table = len(known.intersection(map(column_key, header.names))) > 1 and header.names[0][:1] != "#"
    if first_record and not (is_table and header.line < first_record):  # a cell, too, may begin with ">"
        return fasta_rows(path, blocks)
    try:
        layout = Layout(header.names, labels)
    except BadValue as fault:
        hint = "" if len(header.names) > 1 else ". If this is FASTA, each sequence needs a '>' header"
        raise refusal(path, header.line, f"{fault}{hint}") from None
    return table_rows(path, lines_of(blocks), header, layout.may_be_short)
