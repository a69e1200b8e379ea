"""Find conserved motifs in a class-balanced draw of human receptors, as Liao et al. do."""

from ..records.proteins import UNIPROT
from ..records.report import Results
from .step import Inputs, Product, Step


def run(inputs: Inputs) -> Product:
    from ..models.motifs import release_motifs

    motifs = release_motifs(inputs.database, inputs.proteins, inputs.settings.seed)
    return Product(results=Results(motifs=motifs))


STEP = Step("motifs", "Motif discovery", run=run, applies_to=lambda source: source != UNIPROT)
