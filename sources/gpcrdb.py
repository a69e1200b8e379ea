"""The client of GPCRdb, whose API names no release and counts no rows."""

import datetime
import logging
import re
from collections import Counter, defaultdict

from pydantic import TypeAdapter

from ..common.digests import digest
from ..common.errors import SourceError
from ..common.progress import advance
from ..records.labels import GPCRDB_LEVELS
from ..records.proteins import GPCRDB, Family, Protein, Release
from .answers import Answer, TooSlow
from .dates import english_date, today
from .gpcrdb_tree import Entry, Node, proteins_in, receptor_tree
from .http import Http

log = logging.getLogger(__name__)

_NODES, _ENTRIES = TypeAdapter(list[Node]), TypeAdapter(list[Entry])
_NOTE_DATE = re.compile(r"<strong>\s*([A-Z][a-z]{2,8})\.? (\d\d?), (\d{4})\s*</strong>")
_LARGE_LOSS = 1 / 5


class Gpcrdb:
    name = GPCRDB
    scope = "all receptors; fields=entry_name,name,accession,family,species,source,sequence,genes"
    refresh_after: datetime.timedelta | None = datetime.timedelta(days=7)  # fixes go live between notes

    def __init__(self, http: Http, url: str) -> None:
        self._http, self._url = http, url.rstrip("/")

    def poll(self, previous: str = "") -> str:
        """Give the tree's digest and the latest note's date. A page that fails is taken as unchanged."""
        tree = digest(repr(self._tree())).hex()
        return f"{tree} {self._note_date(retry=False) or previous.partition(' ')[2]}".strip()

    def download(self, held: Release | None) -> Release:
        tree, proteins = self._content()
        if doubt := _large_loss(held, proteins) if held else _empty_class(tree, proteins):
            log.info("GPCRdb: %s; downloading again to be sure", doubt)
            if self._content() != (tree, proteins):
                raise SourceError(f"GPCRdb: {doubt}, and a second download did not agree with the first")
        day = self._note_date(retry=True) or today()
        families = {family.path: family for family in reversed(tree.values())}  # of twins, the first
        deeper = range(len(GPCRDB_LEVELS) + 1, max(map(len, families)) + 1)
        return Release(
            source=GPCRDB,
            label=day.isoformat(),
            date=max(day, held.date) if held else day,
            levels=(*GPCRDB_LEVELS, *(f"level_{depth}" for depth in deeper)),
            proteins=proteins,
            families=tuple(sorted(families.values())),
            scope=self.scope,
        )

    def _note_date(self, retry: bool) -> datetime.date | None:
        try:
            return self._http.get(f"{self._url}/pages/releasenotes/", _latest_note, "text/html", retry=retry)
        except SourceError as fault:
            log.info("Going on without GPCRdb's release notes: %s", fault)
            return None

    def _tree(self) -> dict[str, Family]:
        url = f"{self._url}/services/proteinfamily/"
        return receptor_tree(self._http.get(url, lambda answer: answer.json(_NODES)))

    def _content(self) -> tuple[dict[str, Family], tuple[Protein, ...]]:
        tree = self._tree()
        slugs = _children(tree, "")
        entries = []
        for done, slug in enumerate(slugs):
            advance("Downloading GPCRdb", done, len(slugs))
            try:
                entries += self._class(slug, tree)
            except SourceError as fault:
                name = tree[slug].path[0] if slug in tree else f"class {slug}"
                raise SourceError(f"GPCRdb did not deliver {name}: {fault}") from None
        advance("Downloading GPCRdb", len(slugs), len(slugs))
        if self._tree() != tree:
            raise SourceError("GPCRdb's family tree changed during the download")
        return tree, proteins_in(tree, entries)

    def _class(self, slug: str, tree: dict[str, Family]) -> list[Entry]:
        try:
            return self._entries(slug, tree)
        except TooSlow as fault:
            log.info("%s; asking for the class in parts", fault)
            return [entry for part in _children(tree, f"{slug}_") for entry in self._entries(part, tree)]

    def _entries(self, slug: str, tree: dict[str, Family]) -> list[Entry]:
        url = f"{self._url}/services/proteinfamily/proteins/{slug}/"
        entries = self._http.get(
            url,
            lambda answer: answer.json(_ENTRIES) if answer.status == 200 else [],
            statuses=(200,) if slug in tree else (200, 404),
        )
        if not all(entry.family.startswith(slug) for entry in entries):
            raise SourceError(f"the answer for {slug} holds proteins of other families")
        return entries


def _children(tree: dict[str, Family], prefix: str) -> list[str]:
    """Give one slug more than the tree has: if there are proteins under it, the tree is stale."""
    known = {slug for slug in tree if slug.startswith(prefix) and "_" not in slug.removeprefix(prefix)}
    return sorted(known | {f"{prefix}{position:03}" for position in range(1, len(known) + 2)})


def _latest_note(answer: Answer) -> datetime.date:
    found = _NOTE_DATE.search(answer.body.decode(errors="replace"))
    if day := found and english_date(found[3], found[1], found[2]):
        return day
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
