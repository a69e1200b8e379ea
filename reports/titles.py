"""What the reports call things."""

import re

from ..common.english import clip
from ..records.changes import ChangeKind
from ..records.ledger import Outcome, Status

CHANGES = {
    ChangeKind.ADDED: "Added",
    ChangeKind.REMOVED: "Removed",
    ChangeKind.RELABELLED: "Relabelled",
    ChangeKind.SEQUENCE_CHANGED: "Sequence changed",
    ChangeKind.RENAMED: "New entry name",
    ChangeKind.REACCESSIONED: "New accession",
    ChangeKind.ANNOTATION_CHANGED: "Annotation changed",
    ChangeKind.FAMILY_ADDED: "Family added",
    ChangeKind.FAMILY_REMOVED: "Family removed",
    ChangeKind.FAMILY_RENAMED: "Family renamed",
    ChangeKind.FAMILY_MOVED: "Family moved",
}

STATUSES = {
    Status.NEW: "New",
    Status.OPEN: "Still open",
    Status.CONFIRMED: "Confirmed",
    Status.BASELINE: "Baseline",
    Status.DISMISSED: "Dismissed",
}

OUTCOMES = {
    Outcome.FIXED_AS_PROPOSED: "Fixed as proposed",
    Outcome.FIXED: "Fixed another way",
    Outcome.REMOVED: "Protein removed",
    Outcome.GONE: "No longer found",
    Outcome.STILL_OPEN: "Still open",
}

# Descriptors and classifiers. One that is not listed goes by its own name.
_TITLES = {
    "aac": "AAC",
    "digram": "Digram",
    "acc": "ACC",
    "pdt": "PDT",
    "prot2vec": "Prot2Vec",
    "prot2vec1": "Prot2Vec1",
    "prot2vec2": "Prot2Vec2",
    "svmprot188": "188D",
    "svm": "SVM",
    "rf": "Random forest",
    "nb": "Naive Bayes",
}

DESCRIPTORS = {
    "aac": "amino acid composition",
    "digram": "frequencies of pairs of neighbouring residues",
    "acc": "auto- and cross-covariance of five physicochemical scales",
    "pdt": "physicochemical distance transformation",
    "prot2vec": "a sum of word vectors of 3-mers, learnt from this release",
    "prot2vec1": "a sum of word vectors of 3-mers, learnt from Swiss-Prot",
    "prot2vec2": "a sum of word vectors of 3-mers, learnt from GPCRdb",
    "svmprot188": "SVM-Prot’s 188 features of composition and physicochemical classes",
}


def first_clause(error: str) -> str:
    """The start of an error, up to where its details begin."""
    return clip(re.split(r"(?<=\w)[.;] |\n| ?[(<{]", error.strip(), maxsplit=1)[0].rstrip(":. "), 110)


def title(name: str) -> str:
    return _TITLES.get(name, name)


def number(value: int) -> str:
    return f"{value:,}"


def signed(value: int) -> str:
    return f"{value:+,}".replace("-", "−") if value else "0"
