"""Find conserved motifs in a class-balanced draw of human receptors, as Liao et al. do."""

from ..models.motifs import release_motifs
from ..records.report import Results
from .step import Inputs, Product


def run(inputs: Inputs) -> Product:
    motifs = release_motifs(inputs.database, inputs.release.proteins, inputs.settings.seed)
    return Product(results=Results(motifs=motifs))
