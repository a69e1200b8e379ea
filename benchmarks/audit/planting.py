"""Labelled protein sets with known errors."""

import csv
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from gpcrwatch.records.labels import GPCRDB_LEVELS, shared_depth
from gpcrwatch.records.proteins import HUMAN, Protein
from gpcrwatch.sources.files import read_proteins

from ..measure import mutate


class Truth(NamedTuple):
    """Proteins are known by their row, so that no name gives a label away."""

    proteins: list[Protein]
    unscored: frozenset[int] = frozenset()

    @property
    def labels(self):
        return [protein.labels for protein in self.proteins]

    def relabelled(self, labels):
        """Give the proteins as `write` shows them, keyed by their rows."""
        pairs = enumerate(zip(self.proteins, labels, strict=True))
        return [
            Protein(str(row), species=one.species, labels=label, sequence=one.sequence)
            for row, (one, label) in pairs
        ]

    def without_species(self):
        return self._replace(proteins=[protein._replace(species="") for protein in self.proteins])

    def write(self, labels, path):
        """Save the proteins under these labels, and give the names of the label columns."""
        levels = [f"level_{depth + 1}" for depth in range(max(map(len, labels)))]
        with path.open("w", newline="") as file:
            table = csv.writer(file, delimiter="\t", lineterminator="\n")
            table.writerow(["accession", "species", "sequence", *levels])
            for row, (protein, label) in enumerate(zip(self.proteins, labels, strict=True)):
                padding = [""] * (len(levels) - len(label))
                table.writerow([f"S{row}", protein.species, protein.sequence, *label, *padding])
        return levels


def gpcrdb(data):
    proteins = read_proteins(data / "gpcrdb" / "all-species.tsv.gz")
    proteins = [protein for protein in proteins if len(protein.labels) == len(GPCRDB_LEVELS)]
    listed = data / "gpcrdb" / "doubtful-labels.tsv"
    doubtful = set(listed.read_text().split() if listed.exists() else ())
    return Truth(proteins, frozenset(row for row, one in enumerate(proteins) if one.entry_name in doubtful))


def swissprot(data, label_of, columns=None):
    proteins = read_proteins(data / "uniprot" / "screen.tsv.gz", columns)
    return Truth([protein._replace(labels=label) for protein in proteins if (label := label_of(protein))])


def swissprot_sets(data):
    return {
        "one Pfam domain": swissprot(data, lambda one: (one.pfam,) * bool(one.pfam and ";" not in one.pfam)),
        "GPCR group": swissprot(data, lambda one: one.labels * bool(one.is_gpcr), ["group"]),
        "UniProt family": swissprot(data, lambda one: one.labels),
    }


def tenfold(truth, rng):
    """Add nine copies of each protein, with 2 to 10% of their residues drawn anew and no species."""
    copies = [
        protein._replace(species="", sequence=mutate(protein.sequence, rng.uniform(0.02, 0.1), rng))
        for _ in range(9)
        for protein in truth.proteins
    ]
    count = len(truth.proteins)
    return Truth(truth.proteins + copies, frozenset(r + n * count for r in truth.unscored for n in range(10)))


def one_family(ancestor, rng):
    """Evolve 30,000 proteins in 300 labels, which are about 85% identical in sets of ten."""
    proteins = []
    for subfamily in range(30):
        root = mutate(ancestor, 0.25, rng)
        for number in range(10):
            founder, label = mutate(root, 0.08, rng), ("Family", f"R{subfamily}.{number}")
            proteins.append(Protein("", species=HUMAN, labels=label, sequence=founder))
            members = (mutate(founder, rng.uniform(0.01, 0.2), rng) for _ in range(99))
            proteins += [Protein("", labels=label, sequence=member) for member in members]
    return Truth(proteins)


def siblings(label, other):
    return label != other and label[:-1] == other[:-1]


def other_family(label, other):
    return 1 <= shared_depth(label, other) < len(label) - 1


def other_class(label, other):
    return label[0] != other[0]


def plant(truth, seed, rate=0.02, swaps=siblings, near_copies=None):
    """Give wrong labels to a share of the proteins, drawn from labels with five or more members.

    A label's only human protein is spared. With `near_copies`, each error also takes in one to four of the
    protein's near-copies, as long as half of the label stays.
    """
    rng, labels = np.random.default_rng(seed), truth.labels
    sizes = Counter(labels)
    humans = Counter(protein.labels for protein in truth.proteins if protein.species == HUMAN)
    choices = {
        label: [other for other in sizes if swaps(label, other)] for label in sizes if sizes[label] >= 5
    }
    eligible = {
        row
        for row, protein in enumerate(truth.proteins)
        if choices.get(protein.labels)
        and row not in truth.unscored
        and not (protein.species == HUMAN and humans[protein.labels] == 1)
    }
    taken, left = defaultdict(int), round(rate * len(labels))
    for row in rng.permutation(sorted(eligible)).tolist():
        label, group = truth.proteins[row].labels, [row]
        if near_copies is not None:
            copies = [one for one in near_copies[row] if one in eligible and labels[one] == label]
            group += copies[: rng.integers(1, 5)]
            if labels[row] != label or len(group) < 2 or taken[label] + len(group) > sizes[label] / 2:
                continue
        wrong = choices[label][rng.integers(len(choices[label]))]
        for member in group:
            labels[member] = wrong
        taken[label] += len(group)
        left -= len(group)
        if left <= 0:
            break
    return labels
