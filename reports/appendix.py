"""The papers' measures, arranged for the appendix."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ..records.evaluation import Confusion, Evaluation
from ..records.motifs import MotifSequence
from ..records.report import PastScore
from .titles import title

MOST_SEQUENCES = 80  # in the block diagram


class Best(NamedTuple):
    confusion: Confusion
    grouped: bool  # the grouped folds decided
    ties: int  # others with the same MCC there


def best(evaluation: Evaluation) -> Best | None:
    """The descriptor and classifier whose details the page shows. Random folds only break a tie."""
    confusions = {(each.descriptor, each.classifier): each for each in evaluation.confusions}
    random, grouped = (
        {(score.descriptor, score.classifier): round(score.mcc, 3) for score in scores}
        for scores in (evaluation.scores, evaluation.grouped_scores)
    )
    deciding = grouped or random
    pair = max(
        (each for each in deciding if each in confusions),
        key=lambda each: (deciding[each], random[each]),
        default=None,
    )
    if pair is None:
        return None
    return Best(confusions[pair], bool(grouped), list(deciding.values()).count(deciding[pair]) - 1)


def svm_trends(past: Sequence[PastScore]) -> list[tuple[str, list[str], dict[str, list[float | None]]]]:
    """For each branch scored more than once: its releases, and the SVM's MCC in each by descriptor."""
    branches: dict[str, list[PastScore]] = defaultdict(list)
    for entry in past:
        if entry.score.classifier == "svm":
            branches[entry.branch].append(entry)
    trends = []
    for branch, entries in branches.items():
        releases = list(dict.fromkeys(entry.release for entry in entries))
        mcc = {(entry.score.descriptor, entry.release): entry.score.mcc for entry in entries}
        lines = {title(name): [mcc.get((name, release)) for release in releases] for name, _ in mcc}
        if len(releases) > 1:
            trends.append((branch, releases, lines))
    return trends


def drawn(sequences: Sequence[MotifSequence]) -> list[MotifSequence]:
    """The rows of the block diagram. If there are too many, each label keeps an equal share."""
    by_label: dict[str, list[int]] = defaultdict(list)
    for index, sequence in enumerate(sequences):
        by_label[sequence.label].append(index)
    in_turn = [index for turn in zip_longest(*by_label.values()) for index in turn if index is not None]
    return [sequences[index] for index in sorted(in_turn[:MOST_SEQUENCES])]
