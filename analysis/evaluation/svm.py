"""scikit-learn's one-against-one RBF support vector machine, on one kernel that serves many splits."""

from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

PENALTIES = (1.0, 10.0, 100.0)
GAMMAS = (1.0, 1 / 4, 1 / 16, 4.0)  # on `distances`, so 1 is LIBSVM's default; the first of equals wins
_MARGIN = 1 - 1e-3  # less the solver's tolerance
_DECISIONS_AT_ONCE = 2**23


class PairwiseVotes(NamedTuple):
    """What the pairwise classifiers say of each tested sequence, as [sequence, class]."""

    votes: NDArray[np.float32]
    margins: NDArray[np.float32]  # its own class against that one: positive favours its own
    support: NDArray[np.intp]  # the sequences that they rest on


def distances(rows: NDArray, columns: NDArray) -> NDArray[np.float32]:
    """Give the mean squared difference between the features of each row and each column."""
    return (euclidean_distances(rows, columns, squared=True) / rows.shape[1]).astype(np.float32)


def rbf(distances: NDArray[np.float32], gamma: float) -> NDArray[np.float32]:
    return np.exp(np.float32(-gamma) * distances)


def search(distances: NDArray, classes: NDArray, folds: NDArray, allowed: NDArray) -> tuple[float, float]:
    """Pick the most accurate gamma and penalty by cross-validation among the `allowed` sequences alone."""
    splits = [(allowed & (folds != fold), allowed & (folds == fold)) for fold in np.unique(folds[allowed])]
    errors = {}
    for gamma, penalty in product(GAMMAS, PENALTIES):
        kernel = rbf(distances, gamma)
        errors[gamma, penalty] = sum(
            (vote(kernel, classes, train, test, penalty).votes.argmax(axis=1) != classes[test]).sum()
            for train, test in splits
        )
        if not errors[gamma, penalty]:
            break
    return min(errors, key=errors.__getitem__)


def vote(
    kernel: NDArray,
    classes: NDArray,
    train: NDArray,
    test: NDArray,
    penalty: float,
    likely: NDArray[np.bool_] | bool = True,
) -> PairwiseVotes:
    """Train on one mask and test on another. The kernel needs rows only up to the last that trains.

    An SVM depends on its support vectors alone. So it is fitted to the `likely` ones, and again with any
    other that then lies inside its margin, which gives the same classifier sooner.
    """
    scarce = np.bincount(classes, train & likely)[classes] < 3
    fitted = train & (likely | scarce)
    while True:
        support, weights, biases = _fit(kernel, classes, fitted, penalty)
        wanted = np.flatnonzero(test | (train & ~fitted))
        votes, margins = _decide(kernel, classes, wanted, support, weights, biases)
        inside = train[wanted] & ((margins < _MARGIN).sum(axis=1) > 1)  # that against its own class is zero
        if not inside.any():
            return PairwiseVotes(votes[test[wanted]], margins[test[wanted]], support)
        fitted[wanted[inside]] = True


def _fit(kernel: NDArray, classes: NDArray, train: NDArray, penalty: float) -> tuple[NDArray, ...]:
    """Give the support vectors by class, their weights as [other class, vector], and each pair's bias."""
    rows, known = np.flatnonzero(train), np.bincount(classes, train) > 0
    biases = np.subtract.outer(known, known, dtype=np.float32)  # a class that nothing taught always loses
    if known.sum() < 2:
        return rows[:0], biases[:, :0], biases
    model: Any = SVC(C=penalty, kernel="precomputed")
    with config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(kernel[rows, : len(kernel)].take(rows, axis=1), classes[rows])
    support = rows[model.support_]
    weights = np.zeros((len(support), len(known)), np.float32)
    weights[known & (classes[support, None] != np.arange(len(known)))] = np.abs(model.dual_coef_).T.ravel()
    pairs = np.triu(np.outer(known, known), 1)
    biases[pairs] = model.intercept_ if known.sum() > 2 else -model.intercept_  # SVC reverses a lone pair
    biases.T[pairs] = -biases[pairs]
    return support, weights.T, biases


def _decide(
    kernel: NDArray, classes: NDArray, wanted: NDArray, support: NDArray, weights: NDArray, biases: NDArray
) -> tuple[NDArray, NDArray]:
    """Give votes and margins by matrix products: `SVC.decision_function` would take longer than the fit."""
    by_class = [slice(*ends) for ends in pairwise(np.searchsorted(classes[support], range(len(biases) + 1)))]
    votes, margins = np.empty((2, len(wanted), len(biases)), np.float32)
    step = min(_DECISIONS_AT_ONCE // biases.size, 2048)
    for start in range(0, len(wanted), step):
        part, rows = slice(start, start + step), wanted[start : start + step]
        values = kernel.take(support[:, None] * len(classes) + rows)  # quicker than two indices
        sums = np.array([weights[:, members] @ values[members] for members in by_class])
        decisions = sums - sums.swapaxes(0, 1) + biases[:, :, None]  # [class, other class, sequence]
        votes[part] = (decisions > 0).sum(axis=1).T
        margins[part] = decisions[classes[rows], :, np.arange(len(rows))]
    return votes, margins
