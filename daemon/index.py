"""The page that leads to every report."""

from datetime import UTC, datetime
from pathlib import Path

from sqlmodel import Session

from ..reports import write_index
from ..storage.overview import summaries
from .health import check_health
from .settings import Settings


def refresh_index(session: Session, settings: Settings) -> Path:
    now = datetime.now(UTC)
    health = check_health(session, settings, now)
    return write_index(
        summaries(session), health, settings.reports.directory, sample=settings.reports.sample, now=now
    )
