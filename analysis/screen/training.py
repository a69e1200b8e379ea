"""Train the screen on the latest releases, and score each protein with a model that never saw it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from ...common.progress import advance
from ...records.findings import Finding, worst_first
from ...records.proteins import UNIPROT, Protein
from .examples import FOLDS, gather
from .findings import score_fold
from .fitting import fit_model
from .model import THREADS, Model


@dataclass(frozen=True)
class Training:
    model: Model
    scores: dict[str, dict[str, float]]  # out of fold, by source and key
    findings: dict[str, list[Finding]]  # by source, worst first within each kind
    folds: dict[str, int]  # of each UniProt protein that has a sequence


def fit(releases: Mapping[str, Sequence[Protein]], *, seed: int = 0) -> Model:
    """Fit only the model that `train` gives."""
    with threadpool_limits(1):
        examples = gather(releases, seed)
        return fit_model(examples, np.ones(len(examples.proteins), bool))


def train(releases: Mapping[str, Sequence[Protein]], *, seed: int = 0) -> Training:
    """Learn from proteins by source. All of GPCRdb's are receptors, and the others say so in `is_gpcr`."""
    with threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool:
        examples = gather(releases, seed)
        allowed = [np.ones(len(examples.proteins), bool), *map(examples.without_fold, range(FOLDS))]
        models = []
        for model in pool.map(partial(fit_model, examples), allowed):
            models.append(model)
            advance("Training the screen", len(models), len(allowed))
        scored = list(pool.map(partial(score_fold, examples), range(FOLDS), models[1:]))

    scores, folds = {source: {} for source in releases}, {}
    for row, fold in enumerate(examples.folds.tolist()):
        source, key = examples.sources[row], examples.proteins[row].key
        scores[source][key] = float(scored[fold][0][row])
        if source == UNIPROT:
            folds[key] = fold
    findings = {source: [] for source in releases}
    for _, found in scored:
        for row, finding in found.items():
            findings[examples.sources[row]].append(finding)
    for listed in findings.values():
        listed.sort(key=worst_first)
    return Training(models[0], scores, findings, folds)
