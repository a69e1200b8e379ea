"""Find conserved motifs in a class-balanced draw of human receptors, as Liao et al. do."""

from ..analysis.motifs import balanced_draw, discover
from ..records.report import Results
from .analyse import Inputs, Product
from .models import cached


def run(inputs: Inputs) -> Product:
    seed = inputs.settings.seed
    draw = balanced_draw(inputs.release.proteins, seed)
    motifs = cached(inputs.database, "motifs", (draw, seed), lambda: discover(draw, seed))
    return Product(results=Results(motifs=motifs))
