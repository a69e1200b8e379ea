"""The protocol of König et al. 2018, Sci. Rep., doi:10.1038/s41598-018-28330-z."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import StandardScaler

from ...common.batches import batches
from ...common.errors import TooLittleData
from ...common.progress import advance
from ...records.evaluation import (
    FOLDS,
    ClassScore,
    Confusion,
    Evaluation,
    EvaluationOptions,
    ForestError,
    Score,
    SetAside,
    SystematicError,
    VoteConsistency,
)
from ...records.proteins import Protein
from ..descriptors import Embedding, describe
from ..redundancy import near_copy_groups
from . import measures, svm
from .classifiers import cross_validate
from .cohort import Cohort, gather
from .folds import stratified_folds
from .systematic import Consistency, agreement, consistency_beyond_draw

Describer: TypeAlias = Callable[[Sequence[str]], NDArray]

_SEQUENCES_PER_CHUNK = 2000


def evaluate(
    proteins: Sequence[Protein],
    classes: Sequence[str],
    options: EvaluationOptions,
    embeddings: Mapping[str, Embedding],
    seed: int,
) -> Evaluation:
    """Score three classifiers on each descriptor, and list the sequences that the SVM keeps getting wrong.

    `classes` holds each protein's label. The descriptor "prot2vec" stands for each of `embeddings`.
    """
    cohort = gather(proteins, classes, options, seed)
    describers = _describers(options, embeddings)
    set_aside = cohort.set_aside
    if "prot2vec" in options.descriptors and not embeddings:
        set_aside = [SetAside("descriptor", "prot2vec", "no embedding could be trained"), *set_aside]
    if not describers:
        raise TooLittleData("prot2vec is the only descriptor, and no embedding could be trained")

    sequences = [protein.sequence for protein in cohort.proteins]
    drawn, labelled = sequences[: cohort.drawn], cohort.classes[: cohort.drawn]
    repeats = _repeats(cohort, options.repeats, seed)
    folds = repeats[0, : cohort.drawn]
    groups = near_copy_groups(drawn)
    folds_of_groups = stratified_folds(labelled, seed, groups) if groups.max() + 1 >= FOLDS else None

    scores, grouped, class_scores, confusions, errors, votes, forest_errors = [], [], [], [], [], [], []
    for done, (name, describer) in enumerate(describers.items()):
        advance("Evaluating descriptors", done, len(describers))
        features = describer(drawn)
        predictions = cross_validate(features, labelled, folds, seed)
        for classifier, predicted in predictions.classes.items():
            score, per_class, counts = _measure(name, classifier, cohort, predicted, folds)
            scores.append(score)
            class_scores += per_class
            confusions.append(counts)
        if folds_of_groups is not None:
            # All folds are scored together, since a fold of whole groups may lack a class.
            pooled = cross_validate(features, labelled, folds_of_groups, seed).classes
            grouped += [Score(name, each, *measures.overall(labelled, pooled[each])) for each in pooled]
        votes += _vote_consistency(name, cohort, predictions.forest_votes)
        forest_errors += _forest_errors(name, cohort, predictions.forest_votes)
        gamma, penalty = predictions.parameters
        kernel_rows = partial(_kernel_rows, sequences, describer, StandardScaler().fit(features), gamma)
        found = consistency_beyond_draw(
            kernel_rows, cohort.drawn, cohort.classes, repeats, penalty, options.error_rate_threshold
        )
        errors += _errors(name, cohort, found, options)
    advance("Evaluating descriptors", len(describers), len(describers))

    return Evaluation(
        labels=cohort.labels,
        sizes=tuple(np.bincount(labelled).tolist()),
        descriptors=tuple(describers),
        repeats=options.repeats,
        scores=tuple(scores),
        grouped_scores=tuple(grouped),
        classes=tuple(class_scores),
        confusions=tuple(confusions),
        errors=tuple(sorted(errors, key=lambda error: (-error.error_rate, error.voting_ratio, error.cdv))),
        agreement=tuple(agreement(errors)),
        vote_consistency=tuple(votes),
        forest_errors=tuple(
            sorted(forest_errors, key=lambda error: error.label_votes - error.predicted_votes)
        ),
        set_aside=tuple(set_aside),
    )


def _describers(options: EvaluationOptions, embeddings: Mapping[str, Embedding]) -> dict[str, Describer]:
    describers: dict[str, Describer] = {}
    for descriptor in options.descriptors:
        for name in sorted(embeddings) if descriptor == "prot2vec" else [descriptor]:
            embedding = embeddings.get(name)
            describers[name] = partial(describe, descriptor=descriptor, options=options, embedding=embedding)
    return describers


def _repeats(cohort: Cohort, count: int, seed: int) -> NDArray[np.intp]:
    """Give folds as [repeat, sequence]. The draw is stratified, so that every fold trains on every class."""
    rng, (drawn, rest) = np.random.default_rng(seed), np.split(cohort.classes, [cohort.drawn])
    folds = [stratified_folds(drawn, each) for each in rng.integers(2**32, size=count)]
    return np.hstack([folds, rng.integers(FOLDS, size=(count, len(rest)))])


def _kernel_rows(
    sequences: Sequence[str], describer: Describer, scaler: StandardScaler, gamma: float, chosen: NDArray
) -> NDArray:
    """Compare the chosen sequences with all, of which only a chunk is described at a time."""

    def scaled(indices: Sequence[int]) -> NDArray:
        return np.asarray(scaler.transform(describer([sequences[index] for index in indices])))

    rows, chunks = scaled(chosen.tolist()), batches(range(len(sequences)), _SEQUENCES_PER_CHUNK)
    return np.hstack([svm.rbf(svm.distances(rows, scaled(chunk)), gamma) for chunk in chunks])


def _measure(
    descriptor: str, classifier: str, cohort: Cohort, predicted: NDArray, folds: NDArray
) -> tuple[Score, list[ClassScore], Confusion]:
    labelled = cohort.classes[: cohort.drawn]
    by_fold = [(labelled[folds == fold], predicted[folds == fold]) for fold in range(FOLDS)]
    counts = confusion_matrix(labelled, predicted)
    overall = np.mean([measures.overall(*fold) for fold in by_fold], axis=0).tolist()
    per_class = np.mean([measures.per_class(*fold) for fold in by_fold], axis=0).tolist()
    rows = zip(cohort.labels, counts.sum(axis=1).tolist(), per_class, strict=True)
    return (
        Score(descriptor, classifier, *overall),
        [ClassScore(descriptor, classifier, label, size, *values) for label, size, values in rows],
        Confusion(descriptor, classifier, tuple(map(tuple, counts.tolist()))),
    )


def _errors(
    descriptor: str, cohort: Cohort, found: Consistency, options: EvaluationOptions
) -> Iterator[SystematicError]:
    for index in np.flatnonzero(found.error_rate >= options.error_rate_threshold).tolist():
        rate, predicted, ratio, cdv = (values[index].item() for values in found)
        yield SystematicError(
            *_mistake(descriptor, cohort, index, predicted),
            error_rate=rate,
            voting_ratio=ratio,
            cdv=cdv,
            consistent=ratio <= options.voting_ratio_threshold,
            large=abs(cdv) >= options.cdv_threshold * options.repeats / 100,
        )


def _vote_consistency(descriptor: str, cohort: Cohort, votes: NDArray) -> Iterator[VoteConsistency]:
    for index, label in enumerate(cohort.labels):
        members = cohort.classes[: cohort.drawn] == index
        yield VoteConsistency(descriptor, label, float(votes[members, index].mean()))


def _forest_errors(descriptor: str, cohort: Cohort, votes: NDArray) -> Iterator[ForestError]:
    winners = votes.argmax(axis=1)
    for index in np.flatnonzero(winners != cohort.classes[: cohort.drawn]).tolist():
        shares = votes[index, [cohort.classes[index], winners[index]]].tolist()
        yield ForestError(*_mistake(descriptor, cohort, index, winners[index]), *shares)


def _mistake(
    descriptor: str, cohort: Cohort, index: int, predicted: int
) -> tuple[str, str, str, str, str, str]:
    """Give the fields with which both kinds of error begin."""
    protein, label = cohort.proteins[index], cohort.labels[cohort.classes[index]]
    return protein.key, protein.accession, protein.entry_name, descriptor, label, cohort.labels[predicted]
