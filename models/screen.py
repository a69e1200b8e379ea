"""The screen's models, trained from stored releases and cached."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..analysis.screen import Model
from ..common.errors import InputError
from ..common.progress import waiting
from ..records.proteins import GPCRDB, UNIPROT
from ..storage.database import Database
from ..storage.releases import latest_snapshots, load_for_analysis, snapshot_in_use
from ..storage.tables import Snapshot
from .cache import cached

if TYPE_CHECKING:
    from ..analysis.evaluation import LiaoModel
    from ..analysis.screen import Training


def latest_model(database: Database, seed: int, *, liao: bool, gpcrdb_on: bool) -> "Model | LiaoModel":
    with database.read() as session:
        uniprot = latest_snapshots(session).get(UNIPROT)
        gpcrdb = snapshot_in_use(session, GPCRDB, gpcrdb_on=gpcrdb_on)
    if uniprot is None:
        raise InputError(
            "There is no model yet: it is trained on a UniProt release. Fetch one with `gpcrwatch run`, or "
            "`import` a table that has an is_gpcr column as --source uniprot. For a small trial model, "
            "run `gpcrwatch demo` and pass --config gpcrwatch-demo/config.toml"
        )
    if liao:
        return _liao_model(database, uniprot, seed)
    return screen_model(database, [uniprot, gpcrdb] if gpcrdb else [uniprot], seed)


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


def _liao_model(database: Database, uniprot: Snapshot, seed: int) -> "LiaoModel":
    from ..analysis.evaluation import LiaoModel, train_liao

    def build() -> LiaoModel:
        with database.read() as session:
            proteins = load_for_analysis(session, uniprot)
        with waiting("Training Liao's forest"):
            return train_liao(proteins, seed)

    return cached(database, "liao", LiaoModel, _identity([uniprot], seed), build)


def _identity(snapshots: Sequence[Snapshot], seed: int) -> object:
    return {snapshot.source: snapshot.digest.hex() for snapshot in snapshots}, seed
