"""The screen beside hmmsearch with profiles of Pfam's seven-helix domains."""

import gzip
import os
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from gpcrwatch.analysis.screen import fit
from gpcrwatch.records.proteins import HUMAN, UNIPROT
from gpcrwatch.sources.files import read_proteins, read_rows

from .measure import GPCRWATCH, mutate, print_table, run

SPEED_PROTEINS = 200_000
MUTATED_SHARE = 0.05


def main(data: Path) -> None:
    accuracy(data)
    speed(data)


def accuracy(data):
    folder = data / "uniprot"
    proteins = list(read_proteins(folder / "screen.tsv.gz"))
    truth = {protein.key: protein.is_gpcr for protein in proteins}
    rows = []
    for split in ("fold", "remote_fold"):
        folds = column(folder / "screen.tsv.gz", split)
        scored = [protein for protein in proteins if protein.key in folds]
        called = set()
        for fold in set(folds.values()):
            model = fit({UNIPROT: [protein for protein in scored if folds[protein.key] != fold]})
            called |= screen(model, [protein for protein in scored if folds[protein.key] == fold])
        rows.append([f"gpcrwatch, by `{split}`", *outcome(called, scored, truth)])
    rows.append(["hmmsearch, which saw the human ones", *outcome(hmmsearch(folder, scored), scored, truth)])
    header = ["Method", "GPCRs found", "False positives", "Mistakes"]
    print_table(f"Screen: cross-validation on {len(scored):,} Swiss-Prot proteins", header, rows)

    model = fit({UNIPROT: [protein for protein in proteins if protein.species != HUMAN]})
    labels = column(folder / "human-2025-10-labels.tsv.gz", "is_gpcr")
    truth = {key: label == "1" for key, label in labels.items()}
    human = [protein for protein in read_proteins(folder / "human-2025-10.fasta.gz") if protein.key in truth]
    rows = [
        ["gpcrwatch, trained without human proteins", *outcome(screen(model, human), human, truth)],
        ["hmmsearch, built from these proteins", *outcome(hmmsearch(folder, human), human, truth)],
    ]
    print_table(f"Screen: the human proteome, {len(human):,} proteins", header, rows)

    likely = list(read_proteins(folder / "gpcr-like.tsv.gz"))
    groups = column(folder / "gpcr-like.tsv.gz", "group")
    counts = [
        Counter(map(groups.get, keys)) for keys in (groups, screen(model, likely), hmmsearch(folder, likely))
    ]
    rows = [[group, *(count[group] for count in counts)] for group, _ in counts[0].most_common()]
    rows.append(["All", *(count.total() for count in counts)])
    print_table(
        "Screen: likely GPCRs found by that model", ["Group", "Proteins", "gpcrwatch", "hmmsearch"], rows
    )


def speed(data):
    """With the starter reference, and so with naming. A tenth of the file shows whether memory grows."""
    folder, rng = data / "uniprot", np.random.default_rng(0)
    human = [protein.sequence for protein in read_proteins(folder / "human-2025-10.fasta.gz")]
    rows = []
    with tempfile.TemporaryDirectory() as work:
        fasta = Path(work, "proteins.fasta")
        for count in (SPEED_PROTEINS // 10, SPEED_PROTEINS):
            write_fasta(
                fasta, enumerate(mutate(one, MUTATED_SHARE, rng) for one in islice(cycle(human), count))
            )
            usage, cpu = timed(*GPCRWATCH, "screen", fasta, "--format", "tsv", cwd=work)
            verdicts = [line.split("\t")[1] for line in usage.output.splitlines()[1:]]
            assert len(verdicts) == count
            rows.append(["gpcrwatch screen", count, usage, cpu, verdicts.count("true")])
        (usage, cpu), hits = run_hmmsearch(folder, fasta)
        rows.append(["hmmsearch --cpu 2", SPEED_PROTEINS, usage, cpu, len(hits)])
    table = [
        [tool, f"{count:,}", f"{usage.seconds:.1f}", f"{cpu:.1f}", f"{usage.megabytes:.0f}", f"{found:,}"]
        for tool, count, usage, cpu, found in rows
    ]
    header = ["Tool", "Proteins", "Seconds", "CPU seconds", "Peak MB", "GPCRs"]
    print_table("Screen: mutated human proteins, whole process", header, table)


def timed(*command, cwd=None):
    """Also give the CPU seconds, which other work on the machine disturbs less."""
    before = os.times()
    usage = run(*command, cwd=cwd)
    after = os.times()
    return usage, after.children_user + after.children_system - before.children_user - before.children_system


def column(path, name):
    """The filled cells of one column, by accession."""
    return {row["accession"]: row[name] for _, row in read_rows(path, ["accession", name]) if row[name]}


def screen(model, proteins):
    return {prediction.id for prediction in model.screen(proteins) if prediction.is_gpcr}


def outcome(called, proteins, truth):
    receptors = {protein.key for protein in proteins if truth[protein.key]}
    return (
        f"{len(called & receptors):,} of {len(receptors):,}",
        len(called - receptors),
        len(called ^ receptors),
    )


def hmmsearch(folder, proteins):
    with tempfile.TemporaryDirectory() as name:
        fasta = Path(name) / "proteins.fasta"
        write_fasta(fasta, ((protein.key, protein.sequence) for protein in proteins))
        return run_hmmsearch(folder, fasta)[1]


def run_hmmsearch(folder, fasta):
    """Give the usage, and the proteins that any profile hits with E < 0.01."""
    profiles, table = fasta.with_suffix(".hmm"), fasta.with_suffix(".hits")
    profiles.write_bytes(gzip.decompress((folder / "7tm-profiles.hmm.gz").read_bytes()))
    usage = timed(
        "hmmsearch", "--cpu", 2, "-E", 0.01, "--noali", "-o", "/dev/null", "--tblout", table, profiles, fasta
    )
    return usage, {line.split()[0] for line in table.read_text().splitlines() if not line.startswith("#")}


def write_fasta(path, records):
    with path.open("w") as out:
        for name, sequence in records:
            lines = (sequence[start : start + 60] for start in range(0, len(sequence), 60))
            out.write("\n".join([f">{name}", *lines, ""]))
