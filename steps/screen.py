"""Retrain the screen on both sources, and judge each protein out of fold."""

from collections.abc import Sequence

from ..analysis.evaluation import binary_scores, cross_validate_liao
from ..analysis.screen import Training
from ..common.errors import TooLittleData
from ..models.screen import screen_model, training
from ..records.proteins import UNIPROT, Protein
from ..records.report import Results, ScreenComparison
from ..records.suspects import suspects_of
from .step import Inputs, Product


def run(inputs: Inputs) -> Product:
    snapshots = [snapshot for snapshot in (inputs.snapshot, inputs.partner) if snapshot]
    source, seed = inputs.snapshot.source, inputs.settings.seed
    if all(snapshot.source != UNIPROT for snapshot in snapshots):
        raise TooLittleData("the screen learns its non-GPCRs from UniProt, and no UniProt release is stored")
    trained = training(inputs.database, snapshots, seed)
    screen_model(inputs.database, snapshots, seed)  # so that `screen FILE` finds it ready
    comparison, note = None, ""
    if source == UNIPROT:
        try:
            comparison = _beside_liao(inputs.release.proteins, trained, seed)
        except TooLittleData as reason:
            note = f"Liao's forest was left out: {reason}"
    return Product(
        suspects_of(trained.findings[source], inputs.release),
        raised_by=inputs.snapshot.id,
        results=Results(screen_comparison=comparison),
        screen_scores=trained.scores[source],
        note=note,
    )


def _beside_liao(proteins: Sequence[Protein], trained: Training, seed: int) -> ScreenComparison:
    liao = cross_validate_liao(proteins, trained.folds, seed)
    truth = {protein.key: bool(protein.is_gpcr) for protein in proteins}
    ours = {key: trained.scores[UNIPROT][key] for key in liao.scores}
    tables = [binary_scores(truth, scores, trained.folds) for scores in (ours, liao.scores)]
    return ScreenComparison(ours=tables[0], liao=tables[1], notes=liao.notes)
