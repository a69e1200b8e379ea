"""A small gene tree from sequences that are aligned to one reference."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .reliable import partners
from .sequences import Sequences
from .smith_waterman import align

GAP = ord("-")
SATURATED = 0.82  # the share of differing residues beyond which a distance says nothing


def stack(sequences: Sequences, rows: Sequence[int], reference: int) -> NDArray[np.uint8]:
    """Give a multiple alignment as letters, in the reference's columns. Insertions are left out."""
    aligned = align(sequences, sequences, rows, [reference] * len(rows))
    letters = [np.frombuffer(f"{sequences.texts[row]}-".encode(), np.uint8) for row in rows]
    return np.array(
        [
            one[partners(aligned.of(pair).tolist(), sequences.lengths[reference])]
            for pair, one in enumerate(letters)
        ]
    )


def distances(rows: NDArray[np.uint8]) -> NDArray[np.floating]:
    """Estimate substitutions per site (Kimura 1983) from the columns where both rows have a known residue."""
    known = (rows != GAP) & (rows != ord("X"))
    both = known[:, None] & known
    shared = both.sum(axis=2)
    differing = np.where(shared > 0, (both & (rows[:, None] != rows)).sum(axis=2) / np.maximum(shared, 1), 1)
    np.fill_diagonal(differing, 0)
    differing = differing.clip(0, SATURATED)
    return -np.log(1 - differing - 0.2 * differing**2)


def neighbour_joining(between: NDArray) -> tuple[list[int], list[float]]:
    """Build a tree (Saitou and Nei 1987), rooted at the midpoint of its longest path.

    Give the parent and the branch length of every node but the root. The leaves come first, a node comes
    before its parent, and the root is the last.

    >>> neighbour_joining(np.array([[0, 2, 6], [2, 0, 6], [6, 6, 0]]))
    ([3, 3, 4, 4], [1.0, 1.0, 3.0, 2.0])
    """
    leaves, edges = len(between), _unrooted(between)
    one = max(range(leaves), key=_paths(edges, 0)[1].__getitem__)
    towards, depths = _paths(edges, one)
    node = max((leaf for leaf in range(leaves) if leaf != one), key=depths.__getitem__)
    half = depths[node] / 2
    while depths[towards[node]] > half:
        node = towards[node]
    other, root = towards[node], len(edges)
    edges.append({node: depths[node] - half, other: half - depths[other]})
    edges[node][root] = edges[other][root] = 0
    del edges[node][other], edges[other][node]

    parents, _ = _paths(edges, root)
    order = [*range(leaves), *(node for node in reversed(parents) if node >= leaves)]
    numbers = {node: number for number, node in enumerate(order)}
    return [numbers[parents[node]] for node in order[:-1]], [
        edges[parents[node]][node] for node in order[:-1]
    ]


def _unrooted(between: NDArray) -> list[dict[int, float]]:
    """Give each node's neighbours, with the lengths of the branches to them."""
    between, nodes = between.astype(float), list(range(len(between)))
    edges: list[dict[int, float]] = [{} for _ in nodes]

    def connect(one: int, other: int, length: float) -> None:
        edges[one][other] = edges[other][one] = max(0.0, float(length))

    while (count := len(nodes)) > 2:
        remoteness = between.sum(axis=1) / (count - 2)
        criterion = between - remoteness - remoteness[:, None]
        np.fill_diagonal(criterion, np.inf)
        one, other = sorted(divmod(int(criterion.argmin()), count))
        apart, excess = between[one, other], remoteness[one] - remoteness[other]
        edges.append({})
        connect(nodes[one], len(edges) - 1, (apart + excess) / 2)
        connect(nodes[other], len(edges) - 1, (apart - excess) / 2)
        between[one] = between[:, one] = (between[one] + between[other] - apart) / 2
        nodes[one] = len(edges) - 1
        del nodes[other]
        kept = np.arange(count) != other
        between = between[kept][:, kept]
    connect(nodes[0], nodes[1], between[0, 1])
    return edges


def _paths(edges: list[dict[int, float]], start: int) -> tuple[dict[int, int], dict[int, float]]:
    """Give each node's next step towards `start` and its distance from there, nearer nodes first."""
    towards, depths, waiting = {start: start}, {start: 0.0}, [start]
    for node in waiting:
        for other, length in edges[node].items():
            if other not in towards:
                towards[other], depths[other] = node, depths[node] + length
                waiting.append(other)
    return towards, depths
