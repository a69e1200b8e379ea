"""index.html: the health of each source, its trends and every report."""

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..records.health import SourceHealth
from ..records.report import ReleaseSummary
from .folder import writing
from .paths import INDEX, PAIRS, report_path
from .rendering import render


class _Source(NamedTuple):
    name: str
    health: SourceHealth | None
    releases: list[ReleaseSummary]  # oldest first
    pages: dict[str, str]  # the link to each release's report, where it exists
    pairs: dict[str, list[tuple[str, str]]]  # each release's other comparisons: the label and the link


def write_index(
    releases: Sequence[ReleaseSummary],
    health: Sequence[SourceHealth],
    directory: Path,
    *,
    sample: bool,
    now: datetime.datetime,
) -> Path:
    """Write the index. Releases of one date keep the order in which they are given."""
    states = {state.source: state for state in health}
    by_date = sorted(releases, key=lambda release: release.date)
    with writing(directory) as folder:
        sources = [
            _source(
                name, states.get(name), [release for release in by_date if release.source == name], directory
            )
            for name in dict.fromkeys([*states, *(release.source for release in releases)])
        ]
        unsent = max((state.unsent_mail for state in health), default=0)
        # `report` writes this page too, so its own date would say nothing of the watch.
        last_cycle = max((state.last_cycle for state in health if state.last_cycle), default=None)
        page = render(
            "index.html", sources=sources, unsent=unsent, sample=sample, now=now, last_cycle=last_cycle
        )
        folder.write(INDEX, page)
    return directory / INDEX


def _source(name: str, health: SourceHealth | None, releases: list[ReleaseSummary], root: Path) -> _Source:
    def link(label: str, against: str | None = None) -> str:
        path = report_path(root, name, label, against)
        return path.relative_to(root).as_posix() if path.is_file() else ""

    labels = [release.label for release in releases]
    pairs = {
        label: [(other, found) for other in labels if (found := link(label, other))]
        for label in labels
        if (report_path(root, name, label).parent / PAIRS).is_dir()
    }
    return _Source(name, health, releases, {label: link(label) for label in labels}, pairs)
