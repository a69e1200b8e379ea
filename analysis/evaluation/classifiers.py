"""Cross-validation of König's three classifiers."""

from collections import Counter
from collections.abc import Callable
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from ...records.evaluation import CLASSIFIERS, FOLDS
from ..kmers import in_batches
from . import svm
from .forest import TREES, grow_forest


class Predictions(NamedTuple):
    """What each sequence was given while its fold was held out."""

    classes: dict[str, NDArray[np.intp]]  # by classifier
    forest_votes: NDArray[np.float64]  # [sequence, class]
    parameters: svm.Parameters  # what the folds' searches chose most often


def cross_validate(features: NDArray, classes: NDArray, folds: NDArray, seed: int) -> Predictions:
    """Predict each fold from the others, which alone decide the scaling and the SVM's parameters."""
    held_out = in_batches(lambda fold: _hold_out(features, classes, folds, fold.start, seed), FOLDS, size=1)
    predicted, votes, parameters = zip(*held_out, strict=True)
    original_order = np.argsort(np.argsort(folds, kind="stable"))
    return Predictions(
        dict(zip(CLASSIFIERS, np.hstack(predicted)[:, original_order], strict=True)),
        np.vstack(votes)[original_order],
        Counter(parameters).most_common(1)[0][0],
    )


def standardiser(features: NDArray) -> Callable[[NDArray], NDArray]:
    """Give the map that brings these rows' columns to mean zero and variance one."""
    scaler = StandardScaler().fit(features)
    return lambda rows: np.asarray(scaler.transform(rows))


def _hold_out(
    features: NDArray, classes: NDArray, folds: NDArray, fold: int, seed: int
) -> tuple[NDArray, NDArray, svm.Parameters]:
    train, test = folds != fold, folds == fold
    scaled = standardiser(features[train])(features)
    distances = svm.distances(scaled, scaled)
    parameters = svm.search(distances, classes, folds, train)
    ballot = svm.vote(svm.rbf(distances, parameters.gamma), classes, train, test, parameters.penalty)
    indicators = classes[train, None] == np.arange(classes.max() + 1)
    forest = grow_forest(scaled[train], indicators, seed * FOLDS + fold, TREES, isqrt(scaled.shape[1]))
    votes = forest.votes(scaled[test])
    with np.errstate(divide="ignore", invalid="ignore"):  # identical sequences leave no variance at all
        bayes = GaussianNB().fit(scaled[train], classes[train]).predict(scaled[test])
    return np.array([ballot.winners, votes.argmax(axis=1), bayes]), votes, parameters
