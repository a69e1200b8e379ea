"""How long a diff of two large releases takes, beside reading them from files."""

import datetime
import tempfile
import time
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np

from benchmarks.measure import mutate, print_table
from gpcrwatch.analysis.diff import diff
from gpcrwatch.sources.files import read_release, write_tsv

PROTEINS = 125_000
CHANGED = 50_000


def read(path):
    return read_release(path, "benchmark", path.name, datetime.date(2025, 1, 1))


def with_accession(protein, accession):
    code = protein.entry_name.partition("_")[2]
    return protein._replace(key=accession, accession=accession, entry_name=f"{accession.lower()}_{code}")


def speed(data):
    rng = np.random.default_rng(0)
    real = read(data / "gpcrdb" / "all-species.tsv.gz")
    copies = islice((protein for _ in count() for protein in real.proteins), PROTEINS)
    proteins = [
        with_accession(protein, f"A{number:06}")._replace(sequence=mutate(protein.sequence, 0.02, rng))
        for number, protein in enumerate(copies)
    ]
    revisions = {
        "nothing": lambda p: p,
        "labels": lambda p: p._replace(labels=proteins[rng.integers(PROTEINS)].labels),
        "accessions": lambda p: with_accession(p, f"B{p.accession}"),
        "sequences, by substitutions": lambda p: p._replace(sequence=mutate(p.sequence, 0.02, rng)),
        "sequences, by substitutions and two gaps": lambda p: p._replace(
            sequence=mutate(f"MK{p.sequence[:100]}{p.sequence[105:]}", 0.01, rng)
        ),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "old.tsv"), Path(folder, "new.tsv")
        for name, revise in revisions.items():
            revised = [*map(revise, proteins[:CHANGED]), *proteins[CHANGED:]]
            for path, members in zip(paths, (proteins, revised), strict=True):
                with path.open("w", encoding="utf-8", newline="") as out:
                    write_tsv(replace(real, proteins=tuple(members)), out)
            start = time.process_time()
            old, new = map(read, paths)
            loaded = time.process_time()
            changes = len(diff(old, new).changes)
            rows.append(
                [name, f"{changes:,}", f"{loaded - start:.1f}", f"{time.process_time() - loaded:.1f}"]
            )
    header = [f"What is revised in {CHANGED:,} proteins", "Changes", "Reading both (CPU s)", "Diff (CPU s)"]
    print_table(f"A diff of two releases of {PROTEINS:,} proteins", header, rows)


def main(data: Path) -> None:
    speed(data)
