"""Options and results of the two papers' protocols: König et al. 2018 and Liao et al. 2016."""

from dataclasses import dataclass
from typing import NamedTuple

from ..common.errors import InputError

DESCRIPTORS = ("aac", "digram", "acc", "pdt", "prot2vec", "svmprot188")
FOLDS = 5


def _require(options: object, name: str, low: float, high: float) -> None:
    value = getattr(options, name)
    if not low <= value <= high:
        raise InputError(f"{name} must be between {low} and {high}, not {value}")


@dataclass(frozen=True)
class DescriptorOptions:
    acc_lag: int = 13
    acc_centred: bool = False  # subtract each z-scale's mean over the sequence
    acc_power: float = 1.0  # the power of the number of pairs that each sum is divided by
    pdt_distance: int = 8

    def __post_init__(self) -> None:
        _require(self, "acc_lag", 1, 200)
        _require(self, "acc_power", 0, 3)
        _require(self, "pdt_distance", 1, 30)


@dataclass(frozen=True)
class EvaluationOptions(DescriptorOptions):
    """The repeats and thresholds are those of König et al."""

    descriptors: tuple[str, ...] = ("aac", "digram", "acc", "pdt", "prot2vec")
    repeats: int = 100
    error_rate_threshold: float = 75.0  # percent; at or above it a sequence is selected
    voting_ratio_threshold: float = 0.5  # at or below it an error is consistent
    cdv_threshold: float = 60.0  # per 100 repeats; at or beyond it an error is large
    max_sequences: int = 1000  # the scores come from a draw of this size; the error analysis covers all

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.descriptors or not set(self.descriptors) <= set(DESCRIPTORS):
            given = ", ".join(self.descriptors) or "nothing"
            raise InputError(f"descriptors must be among {', '.join(DESCRIPTORS)}, not {given}")
        _require(self, "repeats", 1, 1000)
        _require(self, "error_rate_threshold", 1, 100)
        _require(self, "voting_ratio_threshold", 0, 1)
        _require(self, "cdv_threshold", 0, 1000)
        _require(self, "max_sequences", 2 * FOLDS, 20_000)


@dataclass(frozen=True)
class Score:
    """One row of König's Table 3: means over five folds, 0 to 1 (MCC from -1)."""

    descriptor: str
    classifier: str
    accuracy: float
    mcc: float
    f_measure: float  # the classes' F-measures, weighted by their sizes


@dataclass(frozen=True)
class ClassScore:
    """One row of König's Table 5: one class against the rest, as means over five folds."""

    descriptor: str
    classifier: str
    label: str
    size: int
    precision: float
    recall: float
    mcc: float
    f_measure: float


@dataclass(frozen=True)
class Confusion:
    descriptor: str
    classifier: str
    counts: tuple[tuple[int, ...], ...]  # [labelled][predicted], in the order of `Evaluation.labels`


@dataclass(frozen=True)
class SystematicError:
    """One cell group of König's Table 6: a sequence that the SVM gets wrong again and again."""

    key: str
    accession: str
    entry_name: str
    descriptor: str
    label: str
    predicted: str  # the wrong class that was predicted most often
    error_rate: float  # ER, in percent
    voting_ratio: float  # R
    cdv: float  # summed over the repeats; negative favours `predicted`, positive favours `label`
    consistent: bool  # R is at or below its threshold
    large: bool  # the CDV is at or beyond its threshold


@dataclass(frozen=True)
class ForestError:
    """A sequence that the random forest gets wrong."""

    key: str
    accession: str
    entry_name: str
    descriptor: str
    label: str
    predicted: str
    label_votes: float  # the share of the trees that vote for `label`, 0 to 1
    predicted_votes: float


@dataclass(frozen=True)
class VoteConsistency:
    """The mean share of the forest's trees that vote for the labelled class, 0 to 1."""

    descriptor: str
    label: str
    consistency: float


@dataclass(frozen=True)
class Agreement:
    """One sequence of the shortlist, across descriptors."""

    key: str
    accession: str
    entry_name: str
    label: str
    predicted: str  # the class that most of the selecting descriptors give
    selected_by: tuple[str, ...]  # descriptors, out of `Evaluation.descriptors`
    agreeing: int  # how many of those give `predicted`


@dataclass(frozen=True)
class SetAside:
    """What was left out, and why."""

    kind: str  # "protein", "class", "descriptor", or "draw" for the thinning of a large input
    name: str  # the protein's key, the label or the descriptor
    reason: str


@dataclass(frozen=True)
class Evaluation:
    """König's protocol on one set of labelled sequences. Lists of sequences come worst first."""

    labels: tuple[str, ...]  # sorted
    sizes: tuple[int, ...]  # the sequences evaluated under each label
    descriptors: tuple[str, ...]  # as run: "prot2vec" has become its variants, such as "prot2vec1"
    repeats: int
    scores: tuple[Score, ...]
    grouped_scores: tuple[Score, ...]  # near-copies kept in one fold, folds pooled; empty under five groups
    classes: tuple[ClassScore, ...]
    confusions: tuple[Confusion, ...]
    errors: tuple[SystematicError, ...]
    agreement: tuple[Agreement, ...]
    vote_consistency: tuple[VoteConsistency, ...]
    forest_errors: tuple[ForestError, ...]
    set_aside: tuple[SetAside, ...]


class BinaryScore(NamedTuple):
    """One row of Liao's Table 5, with GPCRs as the positives."""

    positives: int
    negatives: int
    sensitivity: float
    specificity: float
    accuracy: float
    balanced_accuracy: float  # what the paper's table heads "Acc"
    mcc: float
    auc: float


@dataclass(frozen=True)
class BinaryScores:
    folds: tuple[BinaryScore, ...]
    overall: BinaryScore  # of all folds' predictions together


@dataclass(frozen=True)
class LiaoValidation:
    """Liao's protocol, cross-validated."""

    scores: dict[str, float]  # out of fold, 0 to 1, for each key that the protocol keeps
    notes: tuple[str, ...]  # sentences on how the positives and negatives were chosen
