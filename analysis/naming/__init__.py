"""Say which receptor a GPCR is, or that it has no human ortholog. docs/methods/screen.md has the method.

`building` and `fitting` are imported by name, since a screen with a ready reference needs neither.
"""

from .confidence import Weights
from .namer import Namer
from .reference import Known, Receptor, Reference

__all__ = ["Known", "Namer", "Receptor", "Reference", "Weights"]
