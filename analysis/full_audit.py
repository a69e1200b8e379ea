"""The audit of labels and the gene-model checks, as the cycle and `audit FILE` run them."""

from collections.abc import Sequence

from ..records.findings import worst_first
from ..records.kinds import FindingKind
from ..records.proteins import Protein
from .audit import audit
from .gene_models import Checked, check_proteins


def full_audit(proteins: Sequence[Protein], *, reference_species: str, seed: int) -> Checked:
    """Labels come first, so that no protein under a doubtful one serves as an ortholog."""
    found = audit(proteins, reference_species=reference_species, seed=seed)
    found = [each for each in found if each.kind != FindingKind.FRAGMENT]
    doubted = {key for each in found if each.kind != FindingKind.NOT_JUDGED for key in each.members}
    broken, checks = check_proteins(proteins, reference_species=reference_species, doubted=doubted)
    return Checked(sorted(found + broken, key=worst_first), checks)
