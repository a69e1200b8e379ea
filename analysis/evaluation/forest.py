"""A random forest (Breiman 2001) of scikit-learn's trees.

`RandomForestClassifier` spends over a millisecond per tree on checks, far longer than a small tree takes
to grow. A regression tree on class indicators needs few of them and makes the same splits, since the
variance of the indicators is the Gini impurity.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

TREES = 100


@dataclass(frozen=True)
class Forest:
    trees: tuple[DecisionTreeRegressor, ...]

    def votes(self, features: NDArray) -> NDArray[np.float64]:
        """Give the share of the trees that vote for each indicator, as [row, indicator]."""
        rows = np.ascontiguousarray(features, np.float32)
        total = sum(tree.predict(rows, check_input=False) for tree in self.trees)
        return np.reshape(total, (len(rows), self.trees[0].n_outputs_)) / len(self.trees)


def grow_forest(
    features: NDArray, indicators: NDArray[np.bool_], seed: int, trees: int, tried: int
) -> Forest:
    """Grow each tree in full on a bootstrap sample, choosing each split among `tried` random features."""
    columns = np.asfortranarray(features, np.float32)  # a split reads one feature of many rows
    targets = indicators.astype(float)
    random = np.random.RandomState(np.random.MT19937(seed))
    grown = []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(trees):
            draws = np.bincount(random.randint(len(columns), size=len(columns)), minlength=len(columns))
            tree = DecisionTreeRegressor(max_features=tried, random_state=random)
            grown.append(tree.fit(columns, targets, draws.astype(float), check_input=False))
    return Forest(tuple(grown))
