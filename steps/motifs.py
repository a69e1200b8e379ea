"""Find conserved motifs in a class-balanced draw of human receptors, as Liao et al. do."""

from ..analysis.motifs import balanced_draw, discover
from ..models.cache import cached
from ..records.report import Results
from .step import Inputs, Product


def run(inputs: Inputs) -> Product:
    seed = inputs.settings.seed
    draw = balanced_draw(inputs.release.proteins, seed)
    motifs = cached(inputs.database, "motifs", (draw, seed), lambda: discover(draw, seed))
    return Product(results=Results(motifs=motifs))
