"""What really happened between two releases. docs/methods/diff.md gives the rules."""

from .edits import sequence_edits
from .releases import diff

__all__ = ["diff", "sequence_edits"]
