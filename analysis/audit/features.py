"""What the coefficients weigh. docs/methods/audit.md explains each feature."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...records.labels import shared_depth
from ..homology import Sequences, local_scores
from .comparisons import Comparisons
from .corpus import Corpus
from .placement import UNRELATED

Features: TypeAlias = dict[str, NDArray[np.floating]]

NOISE = 40  # an alignment score that any two proteins reach


def features(corpus: Corpus, compared: Comparisons, sizes: NDArray) -> dict[str, Features]:
    """Give the features of each entry, for a label that is a subtype and for one that is a broad family."""
    shared = {
        "intercept": np.ones(len(sizes)),
        "ridge_margin": compared.rival.support - compared.own.support,
        "clade_size": np.log(np.minimum(sizes, 12)),
    }
    return {
        "subtype": shared | _of_subtype(corpus, compared, shared["clade_size"]),
        "family": shared | _of_family(corpus, compared),
    }


def distance_ratio(corpus: Corpus, compared: Comparisons) -> NDArray[np.floating]:
    """How much farther its own reference is than the rival's, as a log ratio. It tells close ones apart."""
    itself = 1.02 * corpus.sequences.self_scores[compared.entries]
    return np.log((itself - compared.own.reference_score) / (itself - compared.rival.reference_score))


def _of_subtype(corpus: Corpus, compared: Comparisons, clade_size: NDArray) -> Features:
    entries, _, own, rival = compared
    lead = _log(rival.reference_score, UNRELATED) - _log(own.reference_score, UNRELATED)
    return {
        "reference_lead": lead.clip(-0.15, 2),
        "reference_distance_ratio": distance_ratio(corpus, compared).clip(-0.5, 0.8),
        "closeness_to_rival": rival.best_score / corpus.sequences.self_scores[entries],
        "species_lacks_rival": own.has_species.astype(float) - rival.has_species,
        "lineage_has_rival": clade_size * rival.has_species,
    }


def _of_family(corpus: Corpus, compared: Comparisons) -> Features:
    entries, rivals, own, rival = compared
    own_relative, rival_relative = _log(own.best_score), _log(rival.best_score)
    # Backwards, a sequence keeps its composition and repeats but is related to nothing (Karplus et al. 2005).
    backwards = Sequences([corpus.sequences.texts[entry][::-1] for entry in entries.tolist()])
    by_chance = local_scores(backwards, corpus.sequences, np.arange(len(entries)), rival.neighbours[:, 0])
    paths = zip(
        (corpus.paths[entry] for entry in entries), (corpus.names[label] for label in rivals), strict=True
    )
    branches = [other[: shared_depth(label, other) + 1] for label, other in paths]  # where the two part
    return {
        "own_relative": own_relative.clip(0, 0.7),
        "relative_lead": (rival_relative - own_relative).clip(-1, 2.5),
        "rival_beyond_chance": (rival_relative - _log(by_chance)).clip(0, 1.2),
        "second_rival_relative": _log(rival.scores[:, 1]).clip(0, 1.2),
        "rival_size": np.log([min(len(corpus.members[branch]), 5) for branch in branches]),
    }


def _log(scores: NDArray, floor: int = NOISE) -> NDArray[np.floating]:
    return np.log(np.maximum(scores, floor) / floor)
