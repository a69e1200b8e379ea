"""A fitted two-class `RandomForestClassifier` as plain arrays, since its own trees load only by pickle."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from ..arrays import require_array


@dataclass(frozen=True)
class Forest:
    """By tree and node. A split's children come after it; any other node is a leaf."""

    links: NDArray[np.int32]  # the feature, the child for values up to the threshold, and the other child
    values: NDArray[np.float64]  # a split's threshold, or a leaf's share of the second class

    def __post_init__(self) -> None:
        trees, nodes = self.values.shape
        require_array(self.values, np.float64, (max(trees, 1), max(nodes, 1)))
        require_array(self.links, np.int32, (trees, nodes, 3))
        splits = self.links[..., 1] > 0
        children = self.links[splits][:, 1:]
        if ((children <= np.nonzero(splits)[1][:, None]) | (children >= nodes)).any():
            raise ValueError("a split leads out of its tree")

    @classmethod
    def of(cls, fitted: RandomForestClassifier) -> Self:
        trees = [estimator.tree_ for estimator in fitted.estimators_]
        values = np.zeros((len(trees), max(tree.node_count for tree in trees)))
        links = np.zeros((*values.shape, 3), np.int32)
        for row, tree in enumerate(trees):
            links[row, : tree.node_count].T[:] = tree.feature, tree.children_left, tree.children_right
            values[row, : tree.node_count] = np.where(tree.feature < 0, tree.value[:, 0, 1], tree.threshold)
        return cls(links, values)

    def votes(self, features: NDArray) -> NDArray[np.float64]:
        """Give the share of the trees that vote for the second class."""
        return _sum_leaves(self.links, self.values, features.astype(np.float32)) / len(self.links)


@njit(cache=True, nogil=True, boundscheck=True)
def _sum_leaves(links: NDArray, values: NDArray, features: NDArray) -> NDArray:
    sums = np.zeros(len(features))
    for tree in range(len(links)):
        for row in range(len(features)):
            node = 0
            while links[tree, node, 1] > 0:
                node = links[tree, node, 1 + (features[row, links[tree, node, 0]] > values[tree, node])]
            sums[row] += values[tree, node]
    return sums
