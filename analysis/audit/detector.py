"""The audit from end to end."""

from collections.abc import Sequence

from ...common.progress import advance
from ...records.findings import Finding, worst_first
from ...records.proteins import HUMAN, Protein
from .comparisons import AlignmentEvidence
from .corpus import Corpus
from .diagnoses import Diagnoses
from .label_findings import conflicting_copies, inseparable_labels, not_judged
from .protein_findings import protein_findings

TASK, STAGES = "Auditing labels", 3


def audit(proteins: Sequence[Protein], *, reference_species: str = HUMAN, seed: int = 0) -> list[Finding]:
    """List what looks wrong with the proteins' labels, worst first.

    As in König et al. (2018), a label is suspect when models that never saw the protein reject it and agree
    on another. Proteins without a sequence or a label take no part. The seed draws the samples that stand in
    for large labels.
    """
    advance(TASK, 0, STAGES)
    corpus = Corpus(proteins, reference_species, seed)
    advance(TASK, 1, STAGES)
    aligned = AlignmentEvidence(corpus)
    advance(TASK, 2, STAGES)
    diagnoses = Diagnoses(aligned)
    findings = [
        *protein_findings(diagnoses),
        *conflicting_copies(corpus, aligned.suspicion),
        *inseparable_labels(corpus, diagnoses.inseparable),
        *not_judged(proteins, diagnoses),
    ]
    advance(TASK, STAGES, STAGES)
    return sorted(findings, key=worst_first)
