"""What an analysis wants a curator to look at."""

from dataclasses import dataclass, field

from .evidence import Evidence
from .gene_models import GeneModel
from .kinds import FindingKind, claimed
from .labels import LabelPath


@dataclass(frozen=True)
class Finding:
    """What looks wrong with one protein, a group of proteins, or (with no members) a label."""

    kind: FindingKind
    members: tuple[str, ...]  # protein keys, the most telling first
    label: LabelPath
    proposed: LabelPath  # empty when there is no proposal; for a pair of labels, the other one
    score: float  # 0 to 1, higher is worse
    summary: str  # the evidence in a plain sentence or two
    evidence: Evidence = field(default_factory=Evidence)
    # For a group: each member's own evidence in a sentence, in the order of `members`.
    member_summaries: tuple[str, ...] = ()
    gene_model: GeneModel | None = None  # of a finding about a broken one

    def summary_of(self, position: int) -> str:
        """One member's own evidence. `summary` speaks of the first."""
        if self.member_summaries:
            return self.member_summaries[position]
        return (
            f"Found together with {self.members[0]}, of which: {self.summary}" if position else self.summary
        )


def worst_first(finding: Finding) -> tuple[int, float, tuple[str, ...], LabelPath]:
    """The order of every list of findings."""
    return _RANK[claimed(finding.kind)], -finding.score, finding.members, finding.label


_RANK = {kind: rank for rank, kind in enumerate(FindingKind)}
