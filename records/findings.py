"""What an analysis wants a curator to look at."""

from dataclasses import dataclass, field
from enum import StrEnum

from .evidence import Evidence
from .labels import LabelPath


class FindingKind(StrEnum):
    """In the order in which they are listed, worst first."""

    # The audit
    MISLABEL = "mislabel"
    CONFLICTING_COPIES = "conflicting_copies"
    OUTLIER = "outlier"
    NO_SUBTYPE_FITS = "no_subtype_fits"
    INSEPARABLE_LABELS = "inseparable_labels"
    FRAGMENT = "fragment"
    # The screen
    NOT_GPCR_LIKE = "not_gpcr_like"
    MISSING_HELICES = "missing_helices"
    MISSING_KEYWORD = "missing_keyword"
    DOUBTFUL_KEYWORD = "doubtful_keyword"
    # The cross-check
    OBSOLETE_ACCESSION = "obsolete_accession"
    SEQUENCE_DIFFERS = "sequence_differs"
    MISSING_FROM_GPCRDB = "missing_from_gpcrdb"
    # A label too rare to audit. It is listed, but it is no suspect.
    NOT_JUDGED = "not_judged"


@dataclass(frozen=True)
class Finding:
    """A doubt about one protein, a group of proteins, or (with no members) a label."""

    kind: FindingKind
    members: tuple[str, ...]  # protein keys, the most telling first
    label: LabelPath
    proposed: LabelPath  # empty when there is no proposal; for a pair of labels, the other one
    score: float  # 0 to 1, higher is worse
    summary: str  # the evidence in a plain sentence or two
    evidence: Evidence = field(default_factory=Evidence)
    # For a group: each member's own evidence in a sentence, in the order of `members`.
    member_summaries: tuple[str, ...] = ()


def worst_first(finding: Finding) -> tuple[int, float, tuple[str, ...], LabelPath]:
    """The order of every list of findings."""
    return _RANK[finding.kind], -finding.score, finding.members, finding.label


_RANK = {kind: rank for rank, kind in enumerate(FindingKind)}
