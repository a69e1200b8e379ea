"""Cross-validation of König's three classifiers."""

import warnings
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from ..kmers import in_batches
from . import svm


class OutOfFold(NamedTuple):
    """What each sequence was given while its fold was held out."""

    classes: dict[str, NDArray[np.intp]]  # by classifier
    forest_votes: NDArray[np.float64]  # [sequence, class]
    parameters: tuple[float, float]  # the gamma and penalty that the folds' searches chose most often


def cross_validate(features: NDArray, classes: NDArray, folds: NDArray, seed: int) -> OutOfFold:
    """Predict each fold from the others, which alone decide the scaling and the SVM's parameters."""
    by_svm, by_bayes = np.empty((2, len(classes)), np.intp)
    votes, held_out = np.zeros((len(classes), classes.max() + 1)), np.unique(folds).tolist()

    def hold_out(fold: int) -> tuple[float, float]:
        train, test = folds != fold, folds == fold
        scaled = np.asarray(StandardScaler().fit(features[train]).transform(features))
        distances = svm.distances(scaled, scaled)
        gamma, penalty = svm.search(distances, classes, folds, train)
        by_svm[test] = svm.vote(svm.rbf(distances, gamma), classes, train, test, penalty).votes.argmax(axis=1)
        forest = RandomForestClassifier(random_state=seed).fit(scaled[train], classes[train])
        votes[np.ix_(test, forest.classes_)] = forest.predict_proba(scaled[test])
        with np.errstate(divide="ignore", invalid="ignore"):  # identical sequences leave no variance at all
            by_bayes[test] = GaussianNB().fit(scaled[train], classes[train]).predict(scaled[test])
        return gamma, penalty

    with warnings.catch_warnings(record=True):  # forests in threads spoil the filters, and then warn of it
        chosen = in_batches(lambda part: hold_out(held_out[part.start]), len(held_out), size=1)
    return OutOfFold({"svm": by_svm, "rf": votes.argmax(axis=1), "nb": by_bayes}, votes, mode(chosen))
