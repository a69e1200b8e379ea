"""Conserved motifs by expectation maximisation, after MEME (Bailey and Elkan 1994)."""

from .discovery import discover
from .draw import balanced_draw

__all__ = ["balanced_draw", "discover"]
