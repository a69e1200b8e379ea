import numpy as np
import pytest

from gpcrwatch.analysis.homology import Sequences, distances, neighbour_joining, stack
from tests.support.diffs import sequence


def paths(parents, lengths, leaves):
    """Give the distances between the leaves along the tree, and from each to the root."""
    below = np.eye(len(parents) + 1, leaves, dtype=bool)
    for node, parent in enumerate(parents):
        assert parent > node
        below[parent] |= below[node]
    branches = list(zip(below, lengths, strict=False))
    return sum(length * (row[:, None] != row) for row, length in branches), sum(
        length * row for row, length in branches
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_distances_of_any_tree_give_that_tree_rooted_at_its_midpoint(seed):
    rng = np.random.default_rng(seed)
    leaves = int(rng.integers(2, 16))
    parents, free = [0] * (2 * leaves - 2), list(range(leaves))
    for node in range(leaves, 2 * leaves - 1):
        for _ in range(2):
            parents[free.pop(rng.integers(len(free)))] = node
        free.append(node)
    between, _ = paths(parents, rng.uniform(0, 1, len(parents)) * (rng.random(len(parents)) > 0.2), leaves)
    found, depths = paths(*neighbour_joining(between), leaves)
    assert found == pytest.approx(between)
    assert depths.max() == pytest.approx(between.max() / 2)


def test_identical_sequences_make_a_tree_without_length():
    assert set(neighbour_joining(np.zeros((4, 4)))[1]) == {0}


def test_rows_are_stacked_in_the_references_columns_and_gaps_are_no_distance():
    whole = sequence(1, 100)
    rows = stack(Sequences([whole, whole[:50] + "W" * 9 + whole[50:], whole[40:], "X" * 30]), range(4), 0)
    assert [row.tobytes().decode() for row in rows] == [whole, whole, "-" * 40 + whole[40:], "-" * 100]
    assert distances(rows)[0].tolist() == [0, 0, 0, pytest.approx(3.09, abs=0.01)]


def test_distances_are_kimuras():
    rows = np.array([list(b"AAAAAAAAAA"), list(b"AAAAAAACCC")], np.uint8)
    assert distances(rows)[0, 1] == pytest.approx(-np.log(1 - 0.3 - 0.2 * 0.09))
