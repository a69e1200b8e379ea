"""From the settings to the things that they name."""

from ..records.settings import Presentation
from ..storage.database import Database
from .settings import Settings


def open_database(settings: Settings, *, create: bool = False) -> Database:
    return Database(settings.storage.database, create=create, busy_seconds=settings.storage.busy_seconds)


def presentation(settings: Settings) -> Presentation:
    command = ("gpcrwatch", "--config", str(settings.file)) if settings.file else ("gpcrwatch",)
    return Presentation(settings.reports.directory, command, settings.analysis.steps, settings.reports.sample)
