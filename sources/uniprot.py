"""The client of UniProt, whose paged search names its release and counts its rows."""

import datetime
from collections.abc import Iterable, Iterator

from ..common.errors import SourceError
from ..common.progress import advance
from ..records.lookups import Lookup
from ..records.proteins import UNIPROT, Protein, Release
from .answers import Answer, Passing
from .dates import today
from .files.columns import Layout
from .http import Http
from .tree import families_of
from .uniprot_lookup import look_up
from .uniprot_pages import HEADERS, INACTIVE_NAMES, RELEASE, TSV, Page, page_of, release_of, tsv_query
from .values import BadValue

MAX_PROTEINS = 2_000_000
_FIELDS = tuple(HEADERS)
_NAME, _LENGTH, _SEQUENCE = map(_FIELDS.index, ("protein_name", "length", "sequence"))
_LAYOUT = Layout(tuple(HEADERS.values()))


class Uniprot:
    name = UNIPROT
    refresh_after: datetime.timedelta | None = None  # a release never changes

    def __init__(self, http: Http, url: str, query: str) -> None:
        self._http, self._url, self._query = http, url.rstrip("/"), query
        self._announced = ""
        self.scope = f"{' '.join(query.split())}; fields={','.join(_FIELDS)}"

    def poll(self, previous: str = "") -> str:
        """Give the release's name, which every answer carries."""
        query = tsv_query(["accession"], query="accession:P07550", size=1)
        self._announced = self._http.get(f"{self._url}/uniprotkb/search?{query}", release_of, TSV)
        return self._announced

    def download(self, held: Release | None) -> Release:
        first = page = self._page(tsv_query(_FIELDS, query=self._query, size=500))
        self._check_first(first, held)
        seen: set[str] = set()
        entries: dict[str, tuple[Protein, tuple[str, ...]]] = {}
        while True:
            before = len(seen)
            seen.update(row[0] for row in page.rows)
            entries.update((row[0], _entry(row)) for row in page.rows if not _is_inactive(row))
            advance("Downloading UniProt", min(len(seen), first.total), first.total)
            if not page.next_query or not before < len(seen) <= first.total:  # or the links could loop
                break
            page = self._page(page.next_query)
            if page.release != first.release:
                raise SourceError(f"UniProt's pages mix the releases {first.release} and {page.release}")
            if page.total != first.total:
                raise SourceError(f"UniProt's X-Total-Results changed from {first.total} to {page.total}")
        if len(seen) != first.total:
            raise SourceError(
                f"UniProt sent {len(seen)} distinct rows, but its X-Total-Results announced {first.total}"
            )
        if not entries:
            raise SourceError(f"UniProt sent no proteins for the query {self._query!r}")
        day = first.date or today()
        return Release(
            source=UNIPROT,
            label=first.release,
            date=max(day, held.date) if held else day,
            levels=_LAYOUT.levels,
            proteins=tuple(entries[accession][0] for accession in sorted(entries)),
            families=families_of(raw_labels for _, raw_labels in entries.values()),
            scope=self.scope,
        )

    def look_up(self, accessions: Iterable[str]) -> Iterator[list[Lookup]]:
        """Give one answer per distinct accession, batch by batch. An outage raises SourceError."""
        return look_up(self._http, self._url, accessions)

    def _page(self, query: str) -> Page:
        return self._http.get(f"{self._url}/uniprotkb/search?{query}", _checked_page, TSV)

    def _check_first(self, page: Page, held: Release | None) -> None:
        """Cached pages can outlive their release by hours."""
        stored = RELEASE.match(held.label) if held else None
        for release, role in ((stored[0] if stored else "", "stored"), (self._announced, "announced")):
            if page.release < release:
                raise SourceError(f"UniProt sent release {page.release}, older than the {role} {release}")
        if page.total > MAX_PROTEINS:
            raise SourceError(
                f"The UniProt query finds {page.total:,} proteins, over the limit of {MAX_PROTEINS:,}"
            )


def _checked_page(answer: Answer) -> Page:
    page = page_of(answer, _FIELDS)
    for row in page.rows:
        if row[_LENGTH] != str(len(row[_SEQUENCE])) and not _is_inactive(row):
            length = row[_LENGTH][:20]
            raise Passing(f"{row[0][:40]!r} has {len(row[_SEQUENCE])} residues, but its Length is {length!r}")
    return page


def _is_inactive(row: list[str]) -> bool:
    return not row[_SEQUENCE] and row[_NAME] in INACTIVE_NAMES


def _entry(row: list[str]) -> tuple[Protein, tuple[str, ...]]:
    try:
        return _LAYOUT.protein(row)
    except BadValue as fault:
        raise SourceError(f"UniProt sent a bad row: {fault}") from None
