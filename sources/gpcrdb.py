"""The client of GPCRdb, whose API names no release and counts no rows."""

import datetime
import logging
import re
from collections import Counter, defaultdict

from pydantic import TypeAdapter

from ..common.digests import digest
from ..common.errors import SourceError
from ..common.progress import advance
from ..records.labels import GPCRDB_LEVELS, show
from ..records.proteins import GPCRDB, Family, Protein, Release
from .dates import english_date, latest_possible, server_day
from .gpcrdb_placement import Placement
from .gpcrdb_tree import Node, proteins_of, receptor_tree
from .http import Http
from .responses import Response

log = logging.getLogger(__name__)

_NODES = TypeAdapter(list[Node])
_NOTE_DATE = re.compile(r"<strong>\s*([A-Z][a-z]{2,8})\.? (\d\d?), (\d{4})\s*</strong>")
_LARGE_LOSS = 1 / 5


class Gpcrdb:
    name = GPCRDB
    scope = "all receptors; fields=entry_name,name,accession,family,species,source,sequence,genes"
    refresh_after: datetime.timedelta | None = datetime.timedelta(days=7)  # fixes go live between notes

    def __init__(self, http: Http, url: str) -> None:
        self.http, self.url = http, url.rstrip("/")

    def poll(self, previous: str = "") -> str:
        """Give the tree's digest and the notes' dates. A page that fails is taken as unchanged."""
        tree = digest(repr(self.tree())).hex()
        # A note with a mistyped year stays on top, so the dates below it count too.
        notes = ",".join(map(str, self._notes_or_none(retry=False)[:3]))
        return f"{tree} {notes or previous.partition(' ')[2]}".strip()

    def download(self, held: Release | None) -> Release:
        notes = self._notes_or_none(retry=True)
        tree, proteins, scope = content = self._content()
        if loss := _large_loss(held, proteins) if held else _empty_class(tree, proteins):
            log.info("GPCRdb: %s; downloading again to be sure", loss)
            if self._content() != content:
                raise SourceError(f"GPCRdb: {loss}, and a second download did not agree with the first")
        possible = latest_possible(self.http.last_response)
        day = next((note for note in notes if note <= possible), server_day(self.http.last_response))
        families = {family.path: family for family in reversed(tree.values())}  # of twins, the first
        deeper = range(len(GPCRDB_LEVELS) + 1, max(map(len, families)) + 1)
        return Release(
            source=GPCRDB,
            label=day.isoformat(),
            date=day,
            levels=(*GPCRDB_LEVELS, *(f"level_{depth}" for depth in deeper)),
            proteins=proteins,
            families=tuple(sorted(families.values())),
            scope=scope,
        )

    def tree(self) -> dict[str, Family]:
        url = f"{self.url}/services/proteinfamily/"
        return receptor_tree(self.http.get(url, lambda response: response.json(_NODES)))

    def notes(self, *, retry: bool = True) -> list[datetime.date]:
        """The dates of the release notes, newest first."""
        return self.http.get(f"{self.url}/pages/releasenotes/", _note_dates, "text/html", retry=retry)

    def _notes_or_none(self, retry: bool) -> list[datetime.date]:
        try:
            return self.notes(retry=retry)
        except SourceError as fault:
            log.info("Going on without GPCRdb's release notes: %s", fault)
            return []

    def _content(self) -> tuple[dict[str, Family], tuple[Protein, ...], str]:
        tree = self.tree()
        placement, placed = Placement(self.http, self.url, tree), []
        slugs = placement.ligand_types()
        for done, slug in enumerate(slugs):
            advance("Downloading GPCRdb", done, len(slugs))
            try:
                placed += placement.under(slug)
            except SourceError as fault:
                name = show(tree[slug].path) if slug in tree else slug
                raise type(fault)(f"GPCRdb did not deliver {name}: {fault}") from None
        advance("Downloading GPCRdb", len(slugs), len(slugs))
        proteins = proteins_of(placed)
        if self.tree() != tree:
            raise SourceError("GPCRdb's family tree changed during the download")
        has_genes = any(entry.genes is not None for entry, _ in placed)
        return tree, proteins, self.scope if has_genes else self.scope.removesuffix(",genes")


def _note_dates(response: Response) -> list[datetime.date]:
    found = _NOTE_DATE.findall(response.body.decode(errors="replace"))
    if days := {english_date(year, month, day) for month, day, year in found} - {None}:
        return sorted(filter(None, days), reverse=True)
    raise SourceError("the page shows no date")


def _large_loss(held: Release, proteins: tuple[Protein, ...]) -> str:
    """Name a class that lost over a fifth. Under whatever name, it is where most of its members are now."""
    class_now = {protein.key: protein.labels[0] for protein in proteins}
    fates = defaultdict(Counter)
    for protein in held.proteins:
        fates[protein.labels[0] if protein.labels else "the release"][class_now.get(protein.key)] += 1
    for name, fate in fates.items():
        lost = fate.total() - max((count for now, count in fate.items() if now), default=0)
        if lost > _LARGE_LOSS * fate.total():
            return f"{name} lost {lost} of its {fate.total()} proteins"
    return ""


def _empty_class(tree: dict[str, Family], proteins: tuple[Protein, ...]) -> str:
    empty = {family.path[0] for family in tree.values()} - {protein.labels[0] for protein in proteins}
    return f"{min(empty)} has no proteins" if empty else ""
