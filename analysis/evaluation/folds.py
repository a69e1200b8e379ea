"""Five stratified folds, as each sequence's fold number."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ...records.evaluation import FOLDS


def stratified_folds(classes: NDArray, seed: int, groups: NDArray | None = None) -> NDArray[np.intp]:
    """Share each class evenly at random, or as evenly as whole groups allow."""
    splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    if groups is not None:
        splitter = StratifiedGroupKFold(FOLDS)
    folds = np.empty(len(classes), np.intp)
    for fold, (_, test) in enumerate(splitter.split(classes, classes, groups)):
        folds[test] = fold
    return folds
