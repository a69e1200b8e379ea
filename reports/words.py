"""What the reports call things."""

import datetime
from typing import NamedTuple

from ..records.changes import ChangeKind
from ..records.findings import FindingKind
from ..records.suspects import Outcome, Standing


class Trouble(NamedTuple):
    step: str  # the analysis that finds it
    title: str
    advice: str


TROUBLES = {
    FindingKind.MISLABEL: Trouble(
        "audit",
        "Probable mislabel",
        "Compare its identity to the references of both labels. Confirm if it is clearly closer to the "
        "proposed one.",
    ),
    FindingKind.CONFLICTING_COPIES: Trouble(
        "audit",
        "Same sequence, different labels",
        "Decide which label the sequence should have, and confirm with --label.",
    ),
    FindingKind.OUTLIER: Trouble(
        "audit", "Unlike its family", "Check that the entry is the protein that its name suggests."
    ),
    FindingKind.NO_SUBTYPE_FITS: Trouble(
        "audit",
        "No subtype fits",
        "Another subtype would be just as wrong. Confirm to propose the parent level instead.",
    ),
    FindingKind.INSEPARABLE_LABELS: Trouble(
        "audit",
        "Labels hard to separate",
        "Dismiss if other evidence supports the two labels.",
    ),
    FindingKind.FRAGMENT: Trouble("audit", "Fragment", "Look for a complete sequence of the same gene."),
    FindingKind.NOT_GPCR_LIKE: Trouble(
        "screen", "Does not look like a GPCR", "Check in UniProt that the entry is a receptor at all."
    ),
    FindingKind.MISSING_HELICES: Trouble(
        "screen", "Missing helices", "Check whether the sequence is partial or its gene model is broken."
    ),
    FindingKind.MISSING_KEYWORD: Trouble(
        "screen", "Lacks the GPCR keyword", "Confirm if the entry should carry UniProt's GPCR keyword."
    ),
    FindingKind.DOUBTFUL_KEYWORD: Trouble(
        "screen", "Doubtful GPCR keyword", "Confirm if the entry should lose UniProt's GPCR keyword."
    ),
    FindingKind.OBSOLETE_ACCESSION: Trouble(
        "crosscheck", "Obsolete accession", "Follow the UniProt link to see what became of the entry."
    ),
    FindingKind.SEQUENCE_DIFFERS: Trouble(
        "crosscheck", "Sequence differs", "Check whether GPCRdb holds an older version of the sequence."
    ),
    FindingKind.MISSING_FROM_GPCRDB: Trouble(
        "crosscheck", "Missing from GPCRdb", "Dismiss if GPCRdb leaves this receptor out on purpose."
    ),
    FindingKind.NOT_JUDGED: Trouble("audit", "Not judged", ""),
}

# For these kinds, a finding's `proposed` is the other label of two, and no correction.
PAIRS_OF_LABELS = (FindingKind.CONFLICTING_COPIES, FindingKind.INSEPARABLE_LABELS)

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

STANDINGS = {
    Standing.NEW: "New",
    Standing.OPEN: "Still open",
    Standing.CONFIRMED: "Confirmed",
    Standing.BASELINE: "Baseline",
    Standing.DISMISSED: "Dismissed",
}

OUTCOMES = {
    Outcome.FIXED_AS_PROPOSED: "Fixed as proposed",
    Outcome.FIXED: "Fixed another way",
    Outcome.REMOVED: "Protein removed",
    Outcome.GONE: "No longer found",
    Outcome.STILL_OPEN: "Still open",
}

# Steps, descriptors and classifiers. One that is not listed goes by its own name.
_TITLES = {
    "diff": "Comparison",
    "audit": "Label audit",
    "screen": "GPCR screen",
    "crosscheck": "Cross-check",
    "evaluate": "Classifier evaluation",
    "motifs": "Motif discovery",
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


def title(name: str) -> str:
    return _TITLES.get(name, name)


def number(value: int) -> str:
    return f"{value:,}"


def signed(value: int) -> str:
    return f"{value:+,}".replace("-", "−") if value else "0"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`counted(3, "change")` is "3 changes"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def clip(text: str, length: int) -> str:
    """Fit text on one line of at most `length` characters."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def moment(time: datetime.datetime | None) -> str:
    return f"{time.astimezone(datetime.UTC):%Y-%m-%d %H:%M} UTC" if time else "never"
