"""A one-against-one RBF support vector machine on a kernel that is computed once for many splits.

The solver is sequential minimal optimisation with second-order selection (Fan, Chen and Lin 2005), as in
LIBSVM, and the tests hold it to scikit-learn's `SVC`. That class spends more time checking and copying
its input than these small problems take to solve, and an evaluation solves thousands.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

PENALTIES = (1.0, 10.0, 100.0)
GAMMAS = (1.0, 1 / 4, 1 / 16, 4.0)  # on `distances`, so 1 is LIBSVM's default; the first of equals wins
TOLERANCE = 1e-3
_MAX_STEPS = 1_000_000


class Parameters(NamedTuple):
    gamma: float
    penalty: float  # C


class Ballot(NamedTuple):
    """What the pairwise classifiers say of each tested sequence, as [sequence, class]."""

    votes: NDArray[np.int32]
    margins: NDArray[np.float64]  # its own class against that one: positive favours its own

    @property
    def winners(self) -> NDArray[np.intp]:
        return self.votes.argmax(axis=1)


def distances(rows: NDArray, columns: NDArray) -> NDArray[np.float32]:
    """Give the mean squared difference between the features of each row and each column."""
    squares = (rows**2).sum(axis=1)[:, None] + (columns**2).sum(axis=1) - 2 * (rows @ columns.T)
    return (np.maximum(squares, 0) / rows.shape[1]).astype(np.float32)


def rbf(distances: NDArray[np.float32], gamma: float) -> NDArray[np.float32]:
    return np.exp(np.float32(-gamma) * distances)


def search(distances: NDArray[np.float32], classes: NDArray, folds: NDArray, allowed: NDArray) -> Parameters:
    """Pick the grid's most accurate point by cross-validation among the `allowed` sequences alone."""
    splits = [(allowed & (folds != fold), allowed & (folds == fold)) for fold in np.unique(folds[allowed])]
    correct = dict.fromkeys((Parameters(*point) for point in product(GAMMAS, PENALTIES)), 0)
    for gamma in GAMMAS:
        kernel = rbf(distances, gamma)
        for penalty, (train, test) in product(PENALTIES, splits):
            winners = vote(kernel, classes, train, test, penalty).winners
            correct[Parameters(gamma, penalty)] += int((winners == classes[test]).sum())
    return max(correct, key=correct.__getitem__)


def vote(kernel: NDArray[np.float32], classes: NDArray, train: NDArray, test: NDArray, c: float) -> Ballot:
    """Train on one mask and test on another. The kernel needs rows only up to the last that trains."""
    trained = np.flatnonzero(train)
    trained = trained[np.argsort(classes[trained], kind="stable")]
    sizes = np.bincount(classes[trained], minlength=classes.max() + 1)
    tested = np.flatnonzero(test)
    shape = len(tested), len(sizes)
    ballot = Ballot(np.zeros(shape, np.int32), np.zeros(shape))
    ballot.votes[:, sizes == 0] = -1  # a class that nothing taught must not win a tie
    largest = np.sort(sizes)[-2:].sum()
    workspace = np.empty(largest, np.intp), np.empty(largest**2, np.float32), np.empty((3, largest))
    starts = np.append(0, np.cumsum(sizes))
    to_tested = kernel.take(tested, axis=1)  # side by side, so that the sums run in vector registers
    _vote(kernel, trained, starts, to_tested, classes[tested], c, *ballot, *workspace, np.empty(len(tested)))
    return ballot


# The callers allocate and the loops are spelled out, since array expressions take seconds to compile.
@njit(cache=True, nogil=True)
def _vote(
    kernel: NDArray,
    trained: NDArray,
    starts: NDArray,
    to_tested: NDArray,
    labelled: NDArray,
    penalty: float,
    votes: NDArray,
    margins: NDArray,
    members: NDArray,
    rows: NDArray,
    state: NDArray,
    decisions: NDArray,
) -> None:
    for first in range(len(starts) - 1):
        for second in range(first + 1, len(starts) - 1):
            positives = starts[first + 1] - starts[first]
            size = positives + starts[second + 1] - starts[second]
            if positives == 0 or positives == size:
                continue
            for k in range(size):
                members[k] = trained[starts[first] + k if k < positives else starts[second] + k - positives]
            bias = _solve(kernel, members, positives, size, penalty, rows, state)
            for t in range(len(labelled)):
                decisions[t] = bias
            for k in range(size):
                weight, row = state[0, k], to_tested[members[k]]
                if weight != 0:
                    for t in range(len(labelled)):
                        decisions[t] += weight * row[t]
            for t in range(len(labelled)):
                votes[t, first if decisions[t] > 0 else second] += 1
                if labelled[t] == first:
                    margins[t, second] = decisions[t]
                elif labelled[t] == second:
                    margins[t, first] = -decisions[t]


@njit(cache=True, nogil=True, error_model="numpy")
def _solve(
    kernel: NDArray,
    members: NDArray,
    positives: int,
    size: int,
    penalty: float,
    rows: NDArray,
    state: NDArray,
) -> float:
    """Leave each member's signed weight in `state[0]` and give the bias. The positives come first."""
    weights, residuals, gathered = state[0], state[1], state[2]
    for k in range(size):
        weights[k], residuals[k], gathered[k] = 0.0, 1.0 if k < positives else -1.0, 0.0
    highest = lowest = 0.0
    for _ in range(_MAX_STEPS):
        # Raise the weight with the largest residual, and lower the one that then gains most.
        up, highest = 0, -np.inf
        for k in range(size):
            if residuals[k] >= highest and weights[k] < (penalty if k < positives else 0.0):
                up, highest = k, residuals[k]
        up_row = _row(kernel, members, size, up, rows, gathered)
        down, lowest, best_gain = 0, np.inf, 0.0
        for k in range(size):
            if weights[k] > (0.0 if k < positives else -penalty):
                lowest = min(lowest, residuals[k])
                gap, curvature = max(highest - residuals[k], 0.0), max(2.0 - 2.0 * up_row[k], 1e-12)
                if gap * gap > best_gain * curvature:
                    down, best_gain = k, gap * gap / curvature
        if highest - lowest < TOLERANCE:
            break
        down_row = _row(kernel, members, size, down, rows, gathered)
        ceiling, floor = penalty if up < positives else 0.0, 0.0 if down < positives else -penalty
        step = (highest - residuals[down]) / max(2.0 - 2.0 * up_row[down], 1e-12)
        step = min(step, ceiling - weights[up], weights[down] - floor)
        weights[up] = ceiling if step == ceiling - weights[up] else weights[up] + step
        weights[down] = floor if step == weights[down] - floor else weights[down] - step
        for k in range(size):
            residuals[k] -= step * (np.float64(up_row[k]) - down_row[k])
    total, free = 0.0, 0
    for k in range(size):
        if 0 < abs(weights[k]) < penalty:
            total, free = total + residuals[k], free + 1
    return total / free if free else (highest + lowest) / 2


@njit(cache=True, nogil=True)
def _row(
    kernel: NDArray, members: NDArray, size: int, member: int, rows: NDArray, gathered: NDArray
) -> NDArray:
    """Give one member's kernel values in a row, gathering them on first use: most are never needed."""
    row = rows[member * size : (member + 1) * size]
    if not gathered[member]:
        gathered[member], source = 1.0, kernel[members[member]]
        for k in range(size):
            row[k] = source[members[k]]
    return row
