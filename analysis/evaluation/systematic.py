"""König et al.'s systematic analysis of classification errors: ER, R and CDV."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from ...records.evaluation import FOLDS, Agreement, SystematicError
from . import svm

_SECOND_LOOKS = 3
_TRIAL_REPEATS = 3


class Consistency(NamedTuple):
    """One value per sequence. All but the first mean something only where that is above zero."""

    error_rate: NDArray[np.float64]
    predicted: NDArray[np.intp]  # the wrong class that won most often
    voting_ratio: NDArray[np.float64]
    cdv: NDArray[np.float64]


def consistency_beyond_draw(
    kernel_rows: Callable[[NDArray], NDArray],
    drawn: int,
    classes: NDArray,
    repeats: Sequence[NDArray],
    penalty: float,
) -> Consistency:
    """Test all sequences, training on the first `drawn` and on those of the rest that these get wrong.

    A sequence is often missed only because its relatives were not drawn. Those that are well classified
    would hardly move an SVM, so this comes close to training on all.
    """

    def test(repeats: Sequence[NDArray]) -> Consistency:
        order = np.append(pool, np.setdiff1d(np.arange(len(classes)), pool))
        found = consistency(
            kernel.take(order, axis=1), classes[order], [folds[order] for folds in repeats], penalty
        )
        return Consistency._make(values[np.argsort(order)] for values in found)

    pool = np.arange(drawn)
    kernel = kernel_rows(pool)
    for _ in range(_SECOND_LOOKS if drawn < len(classes) else 0):
        missed = np.setdiff1d(np.flatnonzero(test(repeats[:_TRIAL_REPEATS]).error_rate), pool)[:drawn]
        if not len(missed):
            break
        pool, kernel = np.append(pool, missed), np.vstack([kernel, kernel_rows(missed)])
    return test(repeats)


def consistency(kernel: NDArray, classes: NDArray, repeats: Sequence[NDArray], penalty: float) -> Consistency:
    """Test each sequence once in each repeat's folds. Only those with a row in the kernel are trained on."""
    everyone = np.arange(len(classes))
    wins, votes, margins = np.zeros((3, len(classes), classes.max() + 1))
    ballots: Any = Parallel(n_jobs=-1, prefer="threads", return_as="generator")(
        delayed(_repeat)(kernel, classes, folds, penalty) for folds in repeats
    )
    for ballot in ballots:
        wins[everyone, ballot.winners] += 1
        votes += ballot.votes
        margins += ballot.margins
    wins[everyone, classes] = 0
    predicted = wins.argmax(axis=1)
    return Consistency(
        100 * wins.sum(axis=1) / len(repeats),
        predicted,
        votes[everyone, classes] / np.maximum(votes[everyone, predicted], 1),
        margins[everyone, predicted],
    )


def _repeat(kernel: NDArray, classes: NDArray, folds: NDArray, penalty: float) -> svm.Ballot:
    shape = len(classes), classes.max() + 1
    ballot = svm.Ballot(np.empty(shape, np.int32), np.empty(shape))
    for fold in range(FOLDS):
        test = folds == fold
        ballot.votes[test], ballot.margins[test] = svm.vote(
            kernel, classes, ~test[: len(kernel)], test, penalty
        )
    return ballot


def agreement(errors: Sequence[SystematicError]) -> list[Agreement]:
    """List each selected sequence once, first those on which the most descriptors agree."""
    by_protein: dict[tuple[str, str, str, str], list[SystematicError]] = defaultdict(list)
    for error in errors:
        by_protein[error.key, error.accession, error.entry_name, error.label].append(error)
    rows = []
    for protein, selections in by_protein.items():
        predicted, agreeing = Counter(error.predicted for error in selections).most_common(1)[0]
        rows.append(Agreement(*protein, predicted, tuple(error.descriptor for error in selections), agreeing))
    return sorted(rows, key=lambda row: (-len(row.selected_by), -row.agreeing, row.key))
