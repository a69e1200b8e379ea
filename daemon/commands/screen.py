"""Screening a user's own proteins."""

from contextlib import closing
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ...records.screening import Prediction
from .common import ProteinFile, settings_of, streamed
from .output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    pass

app = typer.Typer()


class Method(StrEnum):
    PROFILES = "profiles"
    LIAO = "liao"


@app.command()
def screen(
    context: typer.Context,
    file: ProteinFile,
    method: Annotated[
        Method, typer.Option(help="Our screen, or the random forest of Liao et al.")
    ] = Method.PROFILES,
    style: FormatOption = Format.TABLE,
) -> None:
    """Say of each protein in a file whether it is a GPCR, by the latest model."""
    from ...models.screen import latest_model
    from ..installation import open_database

    settings = settings_of(context)
    with closing(open_database(settings)) as database:
        on, seed = settings.sources.gpcrdb.enabled, settings.analysis.seed
        model = latest_model(database, seed, liao=method == Method.LIAO, gpcrdb_on=on)
    print_rows(map(Prediction._asdict, model.screen(streamed(file))), style, Prediction._fields)
