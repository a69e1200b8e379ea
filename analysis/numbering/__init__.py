"""GPCRdb's segments and generic numbers for any receptor sequence. docs/methods/numbering.md gives the method.

>>> receptor = human_receptors().named("adrb2_human")
>>> [numbering] = number(["GG" + receptor.sequence])
>>> numbering.segment_at(132), numbering.numbers[132], numbering.motif_at(132)
('TM3', '3.50x50', 'DRY')
"""

from .numbering import Numbering
from .receptors import Receptor, Receptors, human_receptors
from .transfer import carried, carried_segments, nearest_receptors, number

__all__ = ["Numbering", "Receptor", "Receptors", "carried", "carried_segments", "human_receptors", "nearest_receptors", "number"]
