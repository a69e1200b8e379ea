"""The motifs of a release, which are searched again only when its draw of receptors changes."""

from collections.abc import Sequence

from ..analysis.motifs import balanced_draw, discover
from ..records.motifs import Motifs
from ..records.proteins import Protein
from ..storage.database import Database
from .cache import cached


def release_motifs(database: Database, proteins: Sequence[Protein], seed: int) -> Motifs:
    draw = balanced_draw(proteins, seed)
    return cached(database, "motifs", Motifs, (draw, seed), lambda: discover(draw, seed))
