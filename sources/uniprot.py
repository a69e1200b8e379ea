"""The client of UniProt, whose paged search names its release and counts its rows."""

import datetime
from collections.abc import Iterable, Iterator

from ..common.errors import SourceError
from ..common.progress import advance
from ..records.lookups import Lookup
from ..records.proteins import UNIPROT, Protein, Release
from .dates import latest_possible, server_day
from .files.columns import Layout
from .http import Http
from .responses import Response, TransientError
from .tree import families_of
from .uniprot_lookup import look_up
from .uniprot_pages import HEADERS, INACTIVE_NAMES, RELEASE, TSV, Page, page_of, release_of, tsv_query
from .values import BadValue, served_sequence

MAX_PROTEINS = 2_000_000
_FIELDS = tuple(HEADERS)
_NAME, _LENGTH, _SEQUENCE = map(_FIELDS.index, ("protein_name", "length", "sequence"))
_FLAGS = {"reviewed": ("reviewed", "unreviewed"), "fragment": ("fragment", "fragments")}
_LAYOUT = Layout(tuple(HEADERS.values()))


class Uniprot:
    name = UNIPROT
    refresh_after: datetime.timedelta | None = None  # a release never changes

    def __init__(self, http: Http, url: str, query: str) -> None:
        self.http, self.url, self.query = http, url.rstrip("/"), query
        self._announced = ""
        self.scope = f"{' '.join(query.split())}; fields={','.join(_FIELDS)}"

    def poll(self, previous: str = "") -> str:
        """Give the release's name, which every answer carries."""
        query = tsv_query(["accession"], query="accession:P07550", size=1)
        self._announced = self.http.get(f"{self.url}/uniprotkb/search?{query}", release_of, TSV)
        return self._announced

    def download(self, held: Release | None) -> Release:
        first = page = self.first_page(size=500)
        self._check_first(first, held)
        seen: set[str] = set()
        entries: dict[str, tuple[Protein, tuple[str, ...]]] = {}
        while True:
            before = len(seen)
            seen.update(row[0] for row in page.rows)
            entries.update((row[0], entry_of(row)) for row in page.rows if not _is_inactive(row))
            advance("Downloading UniProt", min(len(seen), first.total), first.total)
            if not page.next_query or not before < len(seen) <= first.total:  # or the links could loop
                break
            page = self.page(page.next_query)
            if page.release != first.release:
                raise SourceError(f"UniProt's pages mix the releases {first.release} and {page.release}")
            if page.total != first.total:
                raise SourceError(f"UniProt's X-Total-Results changed from {first.total} to {page.total}")
        if len(seen) != first.total:
            raise SourceError(
                f"UniProt sent {len(seen)} distinct rows, but its X-Total-Results announced {first.total}"
            )
        if not entries:
            raise SourceError(f"UniProt sent no proteins for the query {self.query!r}")
        response = self.http.last_response
        day = first.date if first.date and first.date <= latest_possible(response) else server_day(response)
        return Release(
            source=UNIPROT,
            label=first.release,
            date=day,
            levels=_LAYOUT.levels,
            proteins=tuple(entries[accession][0] for accession in sorted(entries)),
            families=families_of(raw_labels for _, raw_labels in entries.values()),
            scope=self.scope,
        )

    def look_up(self, accessions: Iterable[str]) -> Iterator[list[Lookup]]:
        """Give the answers that can be had, batch by batch. An outage or a rate limit raises SourceError."""
        return look_up(self.http, self.url, accessions)

    def first_page(self, size: int) -> Page:
        return self.page(tsv_query(_FIELDS, query=self.query, size=size))

    def page(self, query: str) -> Page:
        return self.http.get(f"{self.url}/uniprotkb/search?{query}", _checked_page, TSV)

    def _check_first(self, page: Page, held: Release | None) -> None:
        """Cached pages can outlive their release by hours."""
        stored = RELEASE.match(held.label) if held and held.scope else None
        possible = (
            f"{latest_possible(self.http.last_response).year + 1}_02"  # a mistyped year must bar nothing
        )
        for release, role in ((stored[0] if stored else "", "stored"), (self._announced, "announced")):
            if page.release < release < possible:
                raise SourceError(f"UniProt sent release {page.release}, older than the {role} {release}")
        if page.total > MAX_PROTEINS:
            raise SourceError(
                f"The UniProt query finds {page.total:,} proteins, over the limit of {MAX_PROTEINS:,}"
            )


def _checked_page(response: Response) -> Page:
    page = page_of(response, _FIELDS)
    for row in page.rows:
        if (row[_LENGTH] or "0") != str(len(row[_SEQUENCE])) and not _is_inactive(row):
            length = row[_LENGTH][:20]
            raise TransientError(
                f"{row[0][:40]!r} has {len(row[_SEQUENCE])} residues, but its Length is {length!r}"
            )
    return page


def _is_inactive(row: list[str]) -> bool:
    return not row[_SEQUENCE] and row[_NAME] in INACTIVE_NAMES


def entry_of(row: list[str]) -> tuple[Protein, tuple[str, ...]]:
    """An odd sequence is kept as it came, and an odd flag is unknown."""
    cells = [
        "" if field == "sequence" or cell.lower() not in _FLAGS.get(field, (cell.lower(),)) else cell
        for field, cell in zip(_FIELDS, row, strict=True)
    ]
    try:
        protein, raw_labels = _LAYOUT.protein(cells)
        return protein._replace(sequence=served_sequence(row[_SEQUENCE])), raw_labels
    except BadValue as fault:
        raise SourceError(f"UniProt sent a bad row: {fault}") from None
