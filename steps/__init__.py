"""The analyses of the cycle, one module each, in the order in which they run."""

from . import audit, crosscheck, evaluate, motifs, screen
from .step import Step

STEPS = {module.STEP.name: module.STEP for module in (audit, screen, crosscheck, evaluate, motifs)}

# Curators' own findings stand in the ledger and in a report as a step's do, but no cycle runs it.
FLAGS = Step("flag", "Flagged", "What curators found themselves.", most_cards=200)
