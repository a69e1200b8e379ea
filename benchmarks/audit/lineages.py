"""Whole lineages under a sibling's label, as placing orthologs by gene name puts them."""

import csv
import gzip
from collections import defaultdict

import numpy as np

from gpcrwatch.records.proteins import HUMAN

from .planting import siblings

LINEAGES = (
    *("Actinopterygii", "Amphibia", "Aves", "Lepidosauria", "Testudines", "Metatheria"),
    *("Rodentia", "Chiroptera", "Carnivora", "Artiodactyla", "Ecdysozoa"),
)
MARGINS = (1.0, 1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.4, 1.5, 1.75, 2.0)


def lineages_of(proteins, data):
    """Give each protein's lineage, or None, by its taxon or else by the end of its entry name."""
    known = {}
    with gzip.open(data / "gpcrdb" / "taxa.tsv.gz", "rt") as file:
        for taxon in csv.DictReader(file, delimiter="\t"):
            lineage = next((name for name in taxon["lineage"].split("; ") if name in LINEAGES), None)
            known |= dict.fromkeys([taxon["taxon_id"], *taxon["codes"].split()], lineage)
    return [known.get(protein.taxon_id or protein.entry_name.partition("_")[2]) for protein in proteins]


def plant_lineages(truth, lineages, seed, count=80):
    """Give a receptor's proteins in one lineage a sibling's label. Every second time, swap the two."""
    rng, labels = np.random.default_rng(seed), truth.labels
    members = defaultdict(lambda: defaultdict(list))
    for row, (label, lineage) in enumerate(zip(labels, lineages, strict=True)):
        members[label][lineage].append(row)
    unused, planted = sorted(members), 0
    for receptor in [unused[at] for at in rng.permutation(len(unused))]:
        others = [other for other in unused if siblings(receptor, other)]
        large = [name for name in LINEAGES if len(members[receptor][name]) >= 3]
        if planted < count and receptor in unused and others and large:
            sibling, lineage = others[rng.integers(len(others))], large[rng.integers(len(large))]
            for right, wrong in [(receptor, sibling), (sibling, receptor)][: 1 + planted % 2]:
                for row in members[right][lineage]:
                    labels[row] = wrong
            unused.remove(receptor)
            unused.remove(sibling)
            planted += 1
    return labels


def quarter_of_genera(proteins, seed):
    """Give the rows of a random quarter of the genera, and those of the references."""
    genera = [protein.species.partition(" ")[0] for protein in proteins]
    names = sorted(set(genera))
    kept = set(np.random.default_rng(seed).choice(names, len(names) // 4, replace=False))
    return [row for row, one in enumerate(proteins) if genera[row] in kept or one.species == HUMAN]
