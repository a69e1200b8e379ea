"""Find conserved motifs in a class-balanced draw of human receptors, as Liao et al. do."""

from ..records.proteins import UNIPROT
from ..records.report import Results
from .step import Inputs, Product, Step


def run(inputs: Inputs) -> Product:
    from ..analysis.motifs import balanced_draw, discover
    from ..models.cache import cached

    seed = inputs.settings.seed
    draw = balanced_draw(inputs.proteins, seed)
    motifs = cached(inputs.database, "motifs", (draw, seed), lambda: discover(draw, seed))
    return Product(results=Results(motifs=motifs))


STEP = Step("motifs", "Motif discovery", run=run, applies_to=lambda source: source != UNIPROT)
