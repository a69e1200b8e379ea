"""The kinds of finding, and all that the ledger and the reports need to know of each."""

from enum import StrEnum
from typing import NamedTuple

from .changes import ChangeKind


class FindingKind(StrEnum):
    """In the order in which they are listed, worst first."""

    FLAGGED = "flagged"
    MISLABEL = "mislabel"
    CONFLICTING_COPIES = "conflicting_copies"
    OUTLIER = "outlier"
    NO_SUBTYPE_FITS = "no_subtype_fits"
    INSEPARABLE_LABELS = "inseparable_labels"
    INVALID_SEQUENCE = "invalid_sequence"
    FRAGMENT = "fragment"
    MISSING_HELICES = "missing_helices"
    SEQUENCE_DEFECT = "sequence_defect"
    NOT_GPCR_LIKE = "not_gpcr_like"
    MISSING_KEYWORD = "missing_keyword"
    DOUBTFUL_KEYWORD = "doubtful_keyword"
    UNKNOWN_ACCESSION = "unknown_accession"
    OBSOLETE_ACCESSION = "obsolete_accession"
    SEQUENCE_DIFFERS = "sequence_differs"
    MISSING_FROM_GPCRDB = "missing_from_gpcrdb"
    NOT_JUDGED = "not_judged"  # a label too rare to audit; it is listed, but it is no suspect


def claimed(kind: FindingKind) -> FindingKind:
    """The kinds of broken gene model rank together, and a decision on one holds for the others."""
    broken = kind in (FindingKind.FRAGMENT, FindingKind.MISSING_HELICES)
    return FindingKind.SEQUENCE_DEFECT if broken else kind


class Kind(NamedTuple):
    """A fix is a kind of change or an annotation's field. A changed sequence also ends any finding."""

    title: str
    advice: str
    fix: str = ChangeKind.SEQUENCE_CHANGED
    fixes_elsewhere: tuple[str, ...] = ()  # in the other source
    in_partner: bool = False  # its proteins are those of the step's partner release
    pair: bool = False  # `proposed` is the other label of two, and no correction

    @property
    def about_label(self) -> bool:
        return self.fix == ChangeKind.RELABELLED


KINDS = {
    FindingKind.FLAGGED: Kind(
        "Flagged by a curator", "Dismiss it to withdraw the flag.", ChangeKind.RELABELLED
    ),
    FindingKind.MISLABEL: Kind(
        "Probable mislabel",
        "Compare its identity to the references of both labels. Confirm if it is clearly closer to the "
        "proposed one.",
        ChangeKind.RELABELLED,
    ),
    FindingKind.CONFLICTING_COPIES: Kind(
        "Same sequence, different labels",
        "Decide which label the sequence should have, and confirm with that label.",
        ChangeKind.RELABELLED,
        pair=True,
    ),
    FindingKind.OUTLIER: Kind(
        "Unlike its family",
        "Check that the entry is the protein that its name suggests. Confirm with a label or a note.",
        ChangeKind.RELABELLED,
    ),
    FindingKind.NO_SUBTYPE_FITS: Kind(
        "No subtype fits",
        "Another subtype would be just as wrong. Confirm to propose the deepest label that fits.",
        ChangeKind.RELABELLED,
    ),
    FindingKind.INSEPARABLE_LABELS: Kind(
        "Labels hard to separate",
        "Dismiss if other evidence supports both.",
        ChangeKind.RELABELLED,
        pair=True,
    ),
    FindingKind.INVALID_SEQUENCE: Kind("Invalid sequence", "Compare it with the entry's source."),
    FindingKind.FRAGMENT: Kind("Fragment", "Look for a complete sequence of the same gene."),
    FindingKind.NOT_GPCR_LIKE: Kind(
        "Does not look like a GPCR", "Check in UniProt that the entry is a receptor at all."
    ),
    FindingKind.MISSING_HELICES: Kind(
        "Missing helices", "Check whether the sequence is partial or its gene model is broken."
    ),
    FindingKind.SEQUENCE_DEFECT: Kind(
        "Broken gene model", "Compare its exons with an ortholog's. Dismiss if it is a true isoform."
    ),
    FindingKind.MISSING_KEYWORD: Kind(
        "Lacks the GPCR keyword", "Confirm if the entry should carry UniProt's GPCR keyword.", "is_gpcr"
    ),
    FindingKind.DOUBTFUL_KEYWORD: Kind(
        "Doubtful GPCR keyword", "Confirm if the entry should lose UniProt's GPCR keyword.", "is_gpcr"
    ),
    FindingKind.UNKNOWN_ACCESSION: Kind(
        "Unknown accession", "Search UniProt for the entry name or the sequence.", ChangeKind.REACCESSIONED
    ),
    FindingKind.OBSOLETE_ACCESSION: Kind(
        "Obsolete accession",
        "Follow the UniProt link to see what became of the entry.",
        ChangeKind.REACCESSIONED,
    ),
    FindingKind.SEQUENCE_DIFFERS: Kind(
        "Sequence differs",
        "Check whether GPCRdb holds an older version of the sequence.",
        fixes_elsewhere=(ChangeKind.SEQUENCE_CHANGED,),
    ),
    FindingKind.MISSING_FROM_GPCRDB: Kind(
        "Missing from GPCRdb",
        "Dismiss if GPCRdb leaves this receptor out on purpose.",
        "is_gpcr",
        (ChangeKind.ADDED, ChangeKind.REACCESSIONED),
        in_partner=True,
    ),
    FindingKind.NOT_JUDGED: Kind("Not judged", "", ChangeKind.RELABELLED),
}
