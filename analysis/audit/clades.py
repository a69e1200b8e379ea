"""Which labels the sequences themselves bear out, and which proteins stand or fall together.

Proteins are joined by single linkage, which never joins two anchors. That is a seeded minimum spanning forest
(Cousty et al. 2009): trust flows from each anchor along the closest links, whatever the labels on the way.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ..homology import NONE
from ..kmers import in_batches
from .corpus import Corpus
from .neighbours import Neighbours

LINKED = 0.17  # the 3-mer similarity, at about 50% identity, that trust flows along


class Clades(NamedTuple):
    """By entry."""

    numbers: NDArray[np.intp]  # shared by the entries that branch off together and have one label
    sizes: NDArray[np.intp]
    attached: NDArray[np.bool_]  # it is linked to an anchor of its label, and its nearest relative agrees
    presumed: NDArray[np.bool_]  # it is attached, or in a broad family where nothing contradicts it


def find_clades(corpus: Corpus, neighbours: Neighbours) -> Clades:
    everyone = np.arange(len(corpus))
    seeds = corpus.certain.copy()
    seeds[[corpus.anchors[label] for label in set(corpus.paths) if not corpus.is_rare(label)]] = True
    seed, branch = _forest(spanning_links(neighbours), seeds)

    _, contradicted = corpus.sides(everyone, neighbours.entries[:, 0])
    alone = contradicted & (neighbours.similarity[:, 0] >= LINKED) & ~corpus.certain
    branch = np.where(alone, len(corpus) + everyone, branch)
    _, numbers, sizes = np.unique(
        branch * len(corpus.names) + corpus.labels, return_inverse=True, return_counts=True
    )
    sizes = sizes[numbers]

    agrees, _ = corpus.sides(everyone, seed)
    attached = corpus.certain | (agrees & ~alone & (neighbours.similarity[:, 0] >= LINKED))
    largest = np.zeros(2 * len(corpus), np.intp)
    np.maximum.at(largest, branch, sizes)
    broad = np.array([path not in corpus.subtypes for path in corpus.paths])
    unopposed = ~corpus.sides(everyone, seed)[1] & ~alone & (sizes == largest[branch])
    return Clades(numbers, sizes, attached, attached | (unopposed & (broad | agrees)))


def spanning_links(neighbours: Neighbours) -> list[tuple[int, int]]:
    """Give the links that single linkage makes, closest first."""
    count = len(neighbours.entries)

    def spanning(rows: NDArray, columns: NDArray, distances: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        tree = minimum_spanning_tree(coo_array((distances, (rows, columns)), (count, count))).tocoo()
        return tree.row, tree.col, tree.data

    def of_rows(rows: slice) -> tuple[NDArray, NDArray, NDArray]:
        row, rank = np.nonzero(neighbours.similarity[rows] >= LINKED)
        row += rows.start
        return spanning(row, neighbours.entries[row, rank], 2 - neighbours.similarity[row, rank])

    # A link that the tree of some rows does without is needed by no tree, which bounds the memory.
    ones, others, distances = spanning(
        *map(np.concatenate, zip(*in_batches(of_rows, count, 4000), strict=True))
    )
    order = np.argsort(distances, kind="stable")
    return list(zip(ones[order].tolist(), others[order].tolist(), strict=True))


def _forest(links: list[tuple[int, int]], seeds: NDArray) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Give each entry its seed, or NONE, and the number of the cluster that it was in until then."""
    seed = [entry if is_seed else NONE for entry, is_seed in enumerate(seeds.tolist())]
    branch = list(range(len(seed)))
    members = [[entry] for entry in branch]
    for one, other in links:
        if seed[one] == seed[other] == NONE:
            small, large = sorted((branch[one], branch[other]), key=lambda number: len(members[number]))
            for entry in members[small]:
                branch[entry] = large
            members[large] += members[small]
        elif NONE in (seed[one], seed[other]):
            loose, held = (one, other) if seed[one] == NONE else (other, one)
            for entry in members[branch[loose]]:
                seed[entry] = seed[held]
    return np.array(seed), np.array(branch)
