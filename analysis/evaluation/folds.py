"""Dealing sequences into five folds."""

import numpy as np
from numpy.typing import NDArray

from ...records.evaluation import FOLDS


def random_folds(classes: NDArray, rng: np.random.Generator) -> NDArray[np.intp]:
    """Deal each class evenly."""
    folds = np.empty(len(classes), np.intp)
    folds[np.lexsort((rng.random(len(classes)), classes))] = np.arange(len(classes)) % FOLDS
    return folds


def grouped_folds(classes: NDArray, groups: NDArray) -> NDArray[np.intp]:
    """Deal whole groups, the largest first, each to the fold that holds the fewest of its classes."""
    folds = np.empty(len(classes), np.intp)
    held = np.zeros((FOLDS, classes.max() + 1), int)
    for group in np.argsort(-np.bincount(groups), kind="stable"):
        members = groups == group
        counts = np.bincount(classes[members], minlength=held.shape[1])
        folds[members] = fold = np.lexsort((held.sum(axis=1), held @ counts))[0]
        held[fold] += counts
    return folds
