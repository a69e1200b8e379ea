"""The papers' measures, from confusion matrices. A ratio of zero to zero counts as zero."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from ...common.errors import TooLittleData
from ...records.evaluation import BinaryScore, BinaryScores

THRESHOLD = 0.5


def confusion(labelled: NDArray, predicted: NDArray, classes: int) -> NDArray[np.intp]:
    """Count as [labelled, predicted]."""
    return np.bincount(labelled * classes + predicted, minlength=classes**2).reshape(classes, classes)


def overall(counts: NDArray) -> NDArray[np.float64]:
    """Give accuracy, the multi-class MCC (Gorodkin 2004) and the F-measure, weighted by class size."""
    labelled, predicted = counts.sum(axis=1, dtype=float), counts.sum(axis=0, dtype=float)
    total, correct = labelled.sum(), counts.trace()
    spread = np.sqrt((total**2 - labelled @ labelled) * (total**2 - predicted @ predicted))
    mcc = _ratio(correct * total - labelled @ predicted, spread)
    return np.array([correct / total, mcc, per_class(counts)[:, 3] @ labelled / total])


def per_class(counts: NDArray) -> NDArray[np.float64]:
    """Give a row of precision, recall, MCC and F-measure for each class against the rest."""
    labelled, predicted = counts.sum(axis=1, dtype=float), counts.sum(axis=0, dtype=float)
    total, correct = labelled.sum(), counts.diagonal()
    spread = np.sqrt(labelled * predicted * (total - labelled) * (total - predicted))
    return np.column_stack(
        [
            _ratio(correct, predicted),
            _ratio(correct, labelled),
            _ratio(correct * total - labelled * predicted, spread),
            _ratio(2 * correct, labelled + predicted),
        ]
    )


def binary_scores(
    truth: Mapping[str, bool], scores: Mapping[str, float], folds: Mapping[str, int]
) -> BinaryScores:
    """Make Liao's Table 5 for the keys in `scores`. A score of one half or more means a GPCR.

    A fold that lacks one of the two kinds has no row of its own, but counts in the overall one.
    """
    is_gpcr = np.array([truth[key] for key in scores], bool)
    values, fold_of = np.array(list(scores.values())), np.array([folds[key] for key in scores])
    if is_gpcr.all() or not is_gpcr.any():
        raise TooLittleData("sensitivity and specificity need both GPCRs and other proteins")
    masks = [fold_of == fold for fold in np.unique(fold_of)]
    rows = [_binary_score(is_gpcr[mask], values[mask]) for mask in masks if 0 < is_gpcr[mask].mean() < 1]
    return BinaryScores(tuple(rows), _binary_score(is_gpcr, values))


def _binary_score(is_gpcr: NDArray[np.bool_], scores: NDArray) -> BinaryScore:
    counts = confusion(is_gpcr, scores >= THRESHOLD, 2)
    negatives, positives = counts.sum(axis=1).tolist()
    specificity, sensitivity = per_class(counts)[:, 1].tolist()
    accuracy, mcc, _ = overall(counts).tolist()
    balanced, auc = (sensitivity + specificity) / 2, float(roc_auc_score(is_gpcr, scores))
    return BinaryScore(positives, negatives, sensitivity, specificity, accuracy, balanced, mcc, auc)


def _ratio(numerator: NDArray, denominator: NDArray) -> NDArray[np.float64]:
    return numerator / np.where(denominator == 0, np.inf, denominator)
