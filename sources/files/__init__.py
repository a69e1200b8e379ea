"""Users' files: FASTA, UniProt flat files and tables. docs/reference/files.md describes them."""

from .export import write_fasta, write_tsv
from .reader import read_proteins, read_release
from .tables import read_rows
from .text import read_text

__all__ = ["read_proteins", "read_release", "read_rows", "read_text", "write_fasta", "write_tsv"]
