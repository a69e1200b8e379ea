"""Fit one model: the profiles, the topology classifier, and the weight that each deserves."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ...records.errors import TooLittleData
from .examples import FOLDS, OTHER_PROTEIN, RECEPTOR, Examples
from .families import COVERED, NO_FAMILY, Families, find_families
from .model import CHANCE_DECAY, Landmarks, Model
from .placement import shelve
from .profiles import RELATED, match, scan
from .topology import Candidates

FEWEST = 10  # receptors, and other membrane proteins
LANDMARKS_PER_SIDE = 300
PRIOR_ODDS = 0.15  # of a receptor among the candidates, whatever their share of the training set
TOPOLOGY_C = 30.0


def fit_model(examples: Examples, allowed: NDArray[np.bool_]) -> Model:
    """Learn from the allowed rows alone.

    The two kinds of evidence are weighed by stacking (Wolpert 1992, Neural Netw 5:241). Whole subfamilies
    are held out for it, since any method recognises the orthologs of what it has seen.
    """
    receptors, others = examples.sample(RECEPTOR, allowed), examples.sample(OTHER_PROTEIN, allowed)
    for side, what in ((receptors, "GPCRs"), (others, "membrane proteins that are known not to be GPCRs")):
        if len(side.rows) < FEWEST:
            raise TooLittleData(
                f"The screen needs {FEWEST} dissimilar {what} to learn from, and has {len(side.rows)}."
            )
    families = find_families(receptors.chains, receptors.bundles)
    trusted = _trusted(families, others)
    leaders = families.subfamilies()
    weights = np.bincount(leaders)[leaders] ** -0.5
    inner = examples.lots[receptors.rows[leaders]] // FOLDS % FOLDS
    if len(np.unique(inner[trusted])) < 2:
        inner = examples.lots[receptors.rows] // FOLDS % FOLDS
    if len(np.unique(inner[trusted])) < 2:
        raise TooLittleData("The screen needs more complete GPCRs, with all seven helices, to learn from.")

    is_receptor = np.arange(len(inner) + len(others.rows)) < len(inner)
    weights = np.append(weights * PRIOR_ODDS * len(others.rows) / weights.sum(), np.ones(len(others.rows)))
    inner = np.append(inner, examples.lots[others.rows] // FOLDS % FOLDS)
    landmarks, whitening = _choose_landmarks(receptors.features, others.features, leaders)
    basis = landmarks.likeness(np.vstack([receptors.features, others.features])) @ whitening

    evidence, classifiers = np.zeros((len(inner), 2)), []
    for fold in np.unique(inner):
        held = inner == fold
        classifier = LogisticRegression(C=TOPOLOGY_C, max_iter=500)
        classifiers.append(classifier.fit(basis[~held], is_receptor[~held], weights[~held]))
        profiles = families.profiles(trusted & ~held[is_receptor])
        bits = [
            match(side.chains.take(held[rows]), profiles).bits
            for side, rows in ((receptors, is_receptor), (others, ~is_receptor))
        ]
        evidence[held] = np.column_stack([classifier.decision_function(basis[held]), np.concatenate(bits)])
    stack = LogisticRegression(max_iter=500).fit(evidence / [3, 20], is_receptor, weights)
    topology_weight, bit_weight = stack.coef_[0] / [3, 20]

    profiles = families.profiles(trusted)
    return Model(
        profiles,
        landmarks,
        (topology_weight * whitening @ np.mean([one.coef_[0] for one in classifiers], axis=0)).astype("f4"),
        float(bit_weight),
        float(stack.intercept_[0] + topology_weight * np.mean([one.intercept_ for one in classifiers])),
        max(RELATED + 5, float(np.quantile(evidence[~is_receptor, 1], 0.99)) + 10 / CHANCE_DECAY),
        shelve(*examples.references(allowed), profiles),
    )


def _trusted(families: Families, others: Candidates) -> NDArray[np.bool_]:
    """Mark the members of real families. One that is mostly non-GPCRs stems from a wrong label."""
    members = families.family != NO_FAMILY
    if not members.any():
        return members
    suspects = others.chains.take(scan(others.chains, families.profiles()).max(axis=1) > COVERED)
    found = match(suspects, families.profiles())
    sizes = np.bincount(families.family[members])
    outsiders = np.bincount(found.profile[found.bits > COVERED], minlength=len(sizes))
    return members & (outsiders <= sizes)[families.family]


def _choose_landmarks(receptors: NDArray, others: NDArray, leaders: NDArray) -> tuple[Landmarks, NDArray]:
    """Also give the matrix that makes a linear model a kernel one (Nyström; Williams and Seeger 2001)."""
    leaders_first = np.argsort(leaders != np.arange(len(leaders)), kind="stable")
    points = np.vstack([receptors[leaders_first[:LANDMARKS_PER_SIDE]], others[:LANDMARKS_PER_SIDE]])
    centre, scale = others.mean(axis=0), np.vstack([points, others]).std(axis=0) + 1e-3
    landmarks = Landmarks(centre, scale, (points - centre) / scale)
    values, vectors = np.linalg.eigh(landmarks.likeness(points))
    return landmarks, vectors / np.sqrt(values + 1e-3)
