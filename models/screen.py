"""The screen's models, trained from stored releases and cached."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..analysis.naming import Namer
from ..analysis.screen import Model
from ..common.errors import InputError, TooLittleData
from ..common.progress import waiting
from ..records.proteins import GPCRDB, UNIPROT, Protein
from ..storage.database import Database
from ..storage.releases import latest_snapshots, load_for_analysis
from ..storage.tables import Snapshot
from .cache import cached
from .reference import basis_of, stored_reference
from .screener import Screener, starter_screener
from .starter import Starter, load_starter

if TYPE_CHECKING:
    from ..analysis.evaluation import LiaoModel
    from ..analysis.screen import Training

log = logging.getLogger(__name__)

MOST_MISTAKES = 0.03  # the share of the starter's receptors, or of its other proteins, for a stored model


def latest_screener(database: Database, seed: int) -> Screener:
    """Use whatever is stored, and the starter for the rest."""
    with database.read() as session:
        latest = latest_snapshots(session)
    snapshots = [latest[source] for source in (GPCRDB, UNIPROT) if source in latest]
    if not snapshots:
        return starter_screener()
    starter, stored = load_starter(), " and ".join(map(basis_of, snapshots))
    model, basis = starter.model, starter.basis
    if UNIPROT in latest:  # which alone has proteins that are no GPCRs
        try:
            model, basis = _as_good_as(starter, screen_model(database, snapshots, seed)), stored
        except TooLittleData as reason:
            log.warning("The starter's model finds the GPCRs, and not one from %s: %s", stored, reason)
    namer = Namer(stored_reference(database, snapshots), starter.weights)
    return Screener(model, namer, basis, f"{stored}, with {starter.basis} for what is not stored")


def _as_good_as(starter: Starter, model: Model) -> Model:
    """Refuse a model that a small or narrow release has left blind to whole families."""

    def called(by: Model, sequences: list[str]) -> list[str]:
        predictions = by.screen(Protein("", sequence=sequence) for sequence in sequences)
        return [sequence for sequence, one in zip(sequences, predictions, strict=True) if one.is_gpcr]

    reference, others = starter.reference, starter.other_proteins
    receptors = called(
        starter.model, [one.sequence for one in reference.proteins[: reference.representatives]]
    )
    missed, mistaken = len(receptors) - len(called(model, receptors)), len(called(model, others))
    if missed > MOST_MISTAKES * len(receptors) or mistaken > MOST_MISTAKES * len(others):
        raise TooLittleData(
            f"that misses {missed} of {len(receptors):,} known GPCRs, "
            f"and takes {mistaken} of {len(others):,} other membrane proteins for GPCRs"
        )
    return model


def screen_model(database: Database, snapshots: Sequence[Snapshot], seed: int) -> Model:
    """The model alone, which loads faster than the scores that were made with it."""
    identity = _identity(snapshots, seed)
    return cached(database, "screen", Model, identity, lambda: training(database, snapshots, seed).model)


def training(database: Database, snapshots: Sequence[Snapshot], seed: int) -> "Training":
    from ..analysis.screen import Training, train

    def build() -> Training:
        with database.read() as session:
            releases = {snapshot.source: load_for_analysis(session, snapshot) for snapshot in snapshots}
        with waiting("Training the screen"):
            return train(releases, seed=seed)

    return cached(database, "screen-training", Training, _identity(snapshots, seed), build)


def latest_liao_model(database: Database, seed: int) -> "LiaoModel":
    from ..analysis.evaluation import LiaoModel, train_liao

    with database.read() as session:
        uniprot = latest_snapshots(session).get(UNIPROT)
    if uniprot is None:
        raise InputError(
            "Liao's forest is trained on a UniProt release, and none is stored. Fetch one with "
            "`gpcrwatch run`, or `import` a table that has an is_gpcr column as --source uniprot"
        )

    def build() -> LiaoModel:
        with database.read() as session:
            proteins = load_for_analysis(session, uniprot)
        with waiting("Training Liao's forest"):
            return train_liao(proteins, seed)

    return cached(database, "liao", LiaoModel, _identity([uniprot], seed), build)


def _identity(snapshots: Sequence[Snapshot], seed: int) -> object:
    return {snapshot.source: snapshot.digest.hex() for snapshot in snapshots}, seed
