"""GPCRdb's segments and generic numbers for any receptor sequence. See docs/methods/numbering.md.

>>> receptor = human_receptors().named("adrb2_human")
>>> [numbering] = number(["GG" + receptor.sequence])
>>> numbering.segment_at(132), numbering.numbers[132], numbering.motif_at(132)
('TM3', '3.50x50', 'DRY')
"""

from .numbering import CORE, Numbering
from .receptors import Receptor, Receptors, human_receptors
from .transfer import (
    carried,
    carried_segments,
    close_receptors,
    in_helices,
    like_a_receptor,
    nearest_receptors,
    number,
)

__all__ = [
    "CORE",
    "Numbering",
    "Receptor",
    "Receptors",
    "carried",
    "carried_segments",
    "close_receptors",
    "human_receptors",
    "in_helices",
    "like_a_receptor",
    "nearest_receptors",
    "number",
]
