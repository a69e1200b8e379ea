"""Generic numbers: for families that the reference lacks, and for orthologs.

The settings were chosen on the development families. `numbering.development` scores those, and
`numbering` the others.
"""

import csv
import gzip
from collections import Counter, defaultdict

import numpy as np

from benchmarks.measure import print_table
from gpcrwatch.analysis.homology import Sequences, align, local_scores, partners
from gpcrwatch.analysis.numbering import Receptor, Receptors, human_receptors, number
from gpcrwatch.common.digests import digest
from gpcrwatch.records.gene_models import HELICES


def for_development(family):
    return digest(family.casefold())[0] % 2 == 0


def main(data, development=False):
    tallies = defaultdict(Counter)
    for title, trials in ("Family left out", _families()), ("Orthologs", _orthologs(data)):
        for family, truths, references in trials:
            if for_development(family) == development:
                sequences = [each.sequence for each in truths]
                classes = "A" if truths[0].receptor_class.startswith("Class A") else "Others"
                ours = [each.numbers for each in number(sequences, references)]
                for method, found in (
                    ("gpcrwatch", ours),
                    ("Best pairwise", _best_pairwise(sequences, references)),
                ):
                    tallies[title, classes, method] += _tally(truths, found)
    rows = [
        [
            *key,
            n["receptors"],
            *(f"{n[name] / n['residues']:.1%}" for name in ("right", "wrong", "none", "extra")),
        ]
        for key, n in sorted(tallies.items())
    ]
    header = [
        "Trial",
        "Class",
        "Method",
        "Receptors",
        "Right",
        "Wrong",
        "No number",
        "Numbered beyond the helices",
    ]
    print_table("Helix residues", header, rows)


def development(data):
    main(data, development=True)


def _families():
    receptors = human_receptors().all
    class_a = [each for each in receptors if each.receptor_class.startswith("Class A")]
    for family in sorted({each.family for each in class_a}):
        others = Receptors(each for each in receptors if each.family != family)
        yield family, [each for each in class_a if each.family == family], others


def _orthologs(data):
    """GPCRdb has renumbered since this file, so its own human rows are the reference."""
    today = {each.entry_name.split("_")[0]: each for each in human_receptors().all}
    with gzip.open(data / "gpcrdb/residues-2018.tsv.gz", "rt") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    humans, others = [], defaultdict(list)
    for name, _, *fields in rows:
        if (known := today.get(name.split("_")[0])) and all(fields):
            receptor = Receptor(name, *fields, known.receptor_class, known.family)
            (humans if name.endswith("_human") else others[known.family]).append(receptor)
    references, genes = Receptors(humans), {each.entry_name.split("_")[0] for each in humans}
    for family, members in others.items():
        if members := [each for each in members if each.entry_name.split("_")[0] in genes]:
            yield family, members, references


def _best_pairwise(sequences, references):
    queries, targets = Sequences(sequences), references.sequences
    rows = list(range(len(queries)))
    best = local_scores(queries, targets, *np.ix_(rows, range(len(targets)))).argmax(axis=1)
    aligned = align(queries, targets, rows, best)
    for row, other in enumerate(best):
        positions = partners(aligned.of(row).tolist(), targets.lengths[other])
        yield {positions[at]: each for at, each in references.all[other].numbering.numbers.items()}


def _tally(truths, found):
    tally = Counter(receptors=len(truths))
    for truth, numbers in zip(truths, found, strict=True):
        segments, right, _ = truth.numbering
        for at in (at for name, start, end in segments if name in HELICES for at in range(start, end)):
            if at in right:
                tally["residues"] += 1
                tally["none" if at not in numbers else "right" if numbers[at] == right[at] else "wrong"] += 1
        tally["extra"] += sum(
            at >= 0 and at not in right and each[1] in ".x" and each[0] != "8" for at, each in numbers.items()
        )
    return tally
