"""Audit a release's labels."""

from ..analysis.audit import audit
from ..records.proteins import UNIPROT
from ..records.suspects import suspects_of
from .step import Inputs, Product


def run(inputs: Inputs) -> Product:
    release, settings = inputs.release, inputs.settings
    # UniProt's other proteins are there to train the screen.
    proteins = [p for p in release.proteins if p.is_gpcr] if release.source == UNIPROT else release.proteins
    findings = audit(proteins, reference_species=settings.reference_species, seed=settings.seed)
    return Product(suspects_of(findings, release), raised_by=inputs.snapshot.id)
