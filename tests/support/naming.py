"""Sequences to name, made from the starter's human receptors."""

import random

from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.models.starter import load_starter


def human(gene):
    reference = load_starter().reference
    return next(
        reference.proteins[at].sequence for at, one in enumerate(reference.receptors) if one.gene == gene
    )


def diverged(sequence, share=0.1, seed=0):
    rng = random.Random(seed)
    return "".join(rng.choice(AMINO_ACIDS) if rng.random() < share else residue for residue in sequence)


def known(name):
    return next(one.sequence for one in load_starter().reference.proteins if one.name == name)
