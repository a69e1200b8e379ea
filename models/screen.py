"""The screen's models, trained from stored releases and cached."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from ..common.errors import InputError
from ..common.progress import waiting
from ..records.proteins import GPCRDB, UNIPROT, Protein
from ..records.screening import Prediction
from ..storage.database import Database
from ..storage.releases import latest_snapshots, load_release, snapshot_in_use
from ..storage.tables import Snapshot
from .cache import cached

if TYPE_CHECKING:
    from ..analysis.screen import Training


class Screener(Protocol):
    def screen(self, proteins: Iterable[Protein]) -> Iterator[Prediction]: ...


def latest_model(database: Database, seed: int, *, liao: bool, gpcrdb_on: bool) -> Screener:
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
        return cached(
            database, "liao", _identity([uniprot], seed), lambda: _train_liao(database, uniprot, seed)
        )
    return screen_model(database, [uniprot, gpcrdb] if gpcrdb else [uniprot], seed)


def screen_model(database: Database, snapshots: Sequence[Snapshot], seed: int) -> Screener:
    """The model alone, which loads faster than the scores that were made with it."""
    return cached(
        database, "screen", _identity(snapshots, seed), lambda: training(database, snapshots, seed).model
    )


def training(database: Database, snapshots: Sequence[Snapshot], seed: int) -> "Training":
    def build() -> "Training":
        from ..analysis.screen import train

        with database.read() as session:
            releases = {snapshot.source: load_release(session, snapshot).proteins for snapshot in snapshots}
        with waiting("Training the screen"):
            return train(releases, seed=seed)

    return cached(database, "screen-training", _identity(snapshots, seed), build)


def _train_liao(database: Database, uniprot: Snapshot, seed: int) -> Screener:
    from ..analysis.evaluation import train_liao

    with database.read() as session:
        proteins = load_release(session, uniprot).proteins
    with waiting("Training Liao's forest"):
        return train_liao(proteins, seed)


def _identity(snapshots: Sequence[Snapshot], seed: int) -> object:
    return {snapshot.source: snapshot.digest.hex() for snapshot in snapshots}, seed
