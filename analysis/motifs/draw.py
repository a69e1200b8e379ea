"""The receptors that a cycle searches for motifs."""

from collections import Counter
from collections.abc import Sequence

from ...common.errors import TooLittleData
from ...records.proteins import HUMAN, Protein
from ..redundancy import stable_order

DRAW_SIZE = 66  # as in Liao et al. 2016


def balanced_draw(proteins: Sequence[Protein], seed: int) -> list[Protein]:
    """Draw human receptors from each top-level class in turn; a class that runs out leaves room for the rest.

    Each class queues by a digest of the keys, so a protein that comes or goes changes at most one other.
    """
    receptors = (p for p in proteins if p.is_gpcr is not False and not p.fragment)
    human = [p for p in receptors if p.species == HUMAN and p.labels and p.sequence]
    if len(human) < 2:
        raise TooLittleData(f"motifs need two human receptors with a class and a sequence, not {len(human)}")
    queued, turns = Counter(), {}
    for protein in stable_order(human, seed, lambda protein: protein.key):
        queued[protein.labels[0]] += 1
        turns[protein] = queued[protein.labels[0]], protein.labels[0]
    return sorted(turns, key=turns.__getitem__)[:DRAW_SIZE]
