"""Train the screen on the latest releases, and judge each protein with a model that never saw it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from ...records.findings import Finding, FindingKind
from ...records.progress import advance
from ...records.proteins import UNIPROT, Protein
from .doubts import judge_fold
from .examples import FOLDS, gather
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
    with threadpool_limits(1):
        examples = gather(releases, seed)
        allowed = [np.ones(len(examples.proteins), bool), *map(examples.without_fold, range(FOLDS))]
        parallel = Parallel(THREADS, prefer="threads", return_as="generator")
        models = []
        for model in parallel(delayed(fit_model)(examples, rows) for rows in allowed):
            models.append(model)
            advance("Training the screen", len(models), len(allowed))
        judged = list(
            parallel(delayed(judge_fold)(examples, fold, models[1 + fold]) for fold in range(FOLDS))
        )

    scores = sum(fold_scores for fold_scores, _ in judged)
    training = Training(
        models[0], {source: {} for source in releases}, {source: [] for source in releases}, {}
    )
    for row, (source, protein) in enumerate(zip(examples.sources, examples.proteins, strict=True)):
        training.scores[source][protein.key] = float(scores[row])
        if source == UNIPROT:
            training.folds[protein.key] = int(examples.lots[row] % FOLDS)
    findings = [(row, finding) for _, found in judged for row, finding in found.items()]
    for row, finding in sorted(findings, key=lambda pair: _worst_first(pair[1])):
        training.findings[examples.sources[row]].append(finding)
    return training


def _worst_first(finding: Finding) -> tuple:
    return list(FindingKind).index(finding.kind), -finding.score, finding.members
