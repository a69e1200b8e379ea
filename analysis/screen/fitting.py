"""Fit one model: the profiles, the topology classifier, and the weight that each deserves."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ...common.errors import TooLittleData
from .examples import FOLDS, OTHER_PROTEIN, RECEPTOR, Examples
from .families import NO_FAMILY, Families, find_families
from .matching import match
from .model import CHANCE_DECAY, Landmarks, Model
from .profiles import RELATED
from .scanning import scan
from .topology import Candidates

FEWEST = 10
LANDMARKS_PER_SIDE = 300
PRIOR_ODDS = 0.15  # of a receptor among the candidates, whatever their share of the training set
TOPOLOGY_C = 30.0  # the inverse of the penalty on the weights
SURELY_RELATED = RELATED + 5
_UNITS = np.array([3, 20])  # of log-odds and of bits, so that the stack's penalty treats them alike


def fit_model(examples: Examples, allowed: NDArray[np.bool_]) -> Model:
    """Learn from the allowed rows alone.

    The two kinds of evidence are weighed by stacking (Wolpert 1992, Neural Netw 5:241). Whole subfamilies
    are held out for it, since any method recognises the orthologs of what it has seen.
    """
    receptors, others = examples.sample(RECEPTOR, allowed), examples.sample(OTHER_PROTEIN, allowed)
    for side, what in ((receptors, "GPCRs"), (others, "membrane proteins that are known not to be GPCRs")):
        if len(side.rows) < FEWEST:
            raise TooLittleData(
                f"the screen needs {FEWEST} dissimilar {what} in each training set, "
                f"and one has {len(side.rows)}"
            )
    families = find_families(receptors.batch, receptors.bundles)
    trusted = _trusted(families, others)
    leaders = families.subfamilies()
    weights = np.bincount(leaders)[leaders] ** -0.5
    inner = examples.hashes[receptors.rows[leaders]] // FOLDS % FOLDS
    if len(np.unique(inner[trusted])) < 2:  # too few subfamilies, so hold out single receptors
        inner = examples.hashes[receptors.rows] // FOLDS % FOLDS
    if len(np.unique(inner[trusted])) < 2:
        raise TooLittleData("the screen needs more GPCRs with all seven helices to learn from")

    is_receptor = np.arange(len(inner) + len(others.rows)) < len(inner)
    weights = np.append(weights * PRIOR_ODDS * len(others.rows) / weights.sum(), np.ones(len(others.rows)))
    inner = np.append(inner, examples.hashes[others.rows] // FOLDS % FOLDS)
    landmarks, whitening = _choose_landmarks(receptors.features, others.features, leaders)
    basis = landmarks.kernel(np.vstack([receptors.features, others.features])) @ whitening

    evidence, classifiers = np.zeros((len(inner), 2)), []
    for fold in np.unique(inner):
        held = inner == fold
        classifier = LogisticRegression(C=TOPOLOGY_C, max_iter=500)
        classifiers.append(classifier.fit(basis[~held], is_receptor[~held], weights[~held]))
        profiles = families.profiles(trusted & ~held[is_receptor])
        bits = [
            match(side.batch.take(held[rows]), profiles).bits
            for side, rows in ((receptors, is_receptor), (others, ~is_receptor))
        ]
        evidence[held] = np.column_stack([classifier.decision_function(basis[held]), np.concatenate(bits)])
    stack = LogisticRegression(max_iter=500).fit(evidence / _UNITS, is_receptor, weights)
    topology_weight, bit_weight = stack.coef_[0] / _UNITS

    per_landmark = whitening @ np.mean([one.coef_[0] for one in classifiers], axis=0)
    offset = np.mean([one.intercept_ for one in classifiers])
    top_percent = float(np.quantile(evidence[~is_receptor, 1], 0.99))
    return Model(
        profiles=families.profiles(trusted),
        landmarks=landmarks,
        landmark_weights=(topology_weight * per_landmark).astype(np.float32),
        bit_weight=float(bit_weight),
        intercept=float(stack.intercept_[0] + topology_weight * offset),
        beyond_chance=max(SURELY_RELATED, top_percent + 10 / CHANCE_DECAY),
    )


def _trusted(families: Families, others: Candidates) -> NDArray[np.bool_]:
    """Mark the members of real families. One that is half non-GPCRs stems from a wrong label."""
    members = families.family != NO_FAMILY
    if not members.any():
        return members
    # The scan leaves out the bits that spacing can add.
    similar = others.batch.take(scan(others.batch, families.profiles()).max(axis=1) > RELATED - 10)
    found = match(similar, families.profiles())
    sizes = np.bincount(families.family[members])
    outsiders = np.bincount(found.profile[found.bits > SURELY_RELATED], minlength=len(sizes))
    return members & (outsiders < sizes)[families.family]


def _choose_landmarks(receptors: NDArray, others: NDArray, leaders: NDArray) -> tuple[Landmarks, NDArray]:
    """Also give the matrix that makes a linear model a kernel one (Nyström; Williams and Seeger 2001)."""
    leaders_first = np.argsort(leaders != np.arange(len(leaders)), kind="stable")
    points = np.vstack([receptors[leaders_first[:LANDMARKS_PER_SIDE]], others[:LANDMARKS_PER_SIDE]])
    centre, scale = others.mean(axis=0), np.vstack([points, others]).std(axis=0) + 1e-3
    landmarks = Landmarks(centre, scale, (points - centre) / scale)
    values, vectors = np.linalg.eigh(landmarks.kernel(points))
    return landmarks, vectors / np.sqrt(values + 1e-3)
