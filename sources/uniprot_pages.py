"""One page of UniProt's TSV, accepted only if it is whole."""

import datetime
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from .dates import english_date
from .responses import Response, TransientError

TSV = "text/plain;format=tsv"
HEADERS = {
    "accession": "Entry",
    "id": "Entry Name",
    "reviewed": "Reviewed",
    "protein_name": "Protein names",
    "gene_primary": "Gene Names (primary)",
    "organism_name": "Organism",
    "organism_id": "Organism (ID)",
    "protein_families": "Protein families",
    "keywordid": "Keyword ID",
    "xref_pfam": "Pfam",
    "fragment": "Fragment",
    "length": "Length",
    "sequence": "Sequence",
}
INACTIVE_NAMES = ("deleted", "merged", "demerged")  # what an inactive row has for a protein name
RELEASE = re.compile(r"\d{4}_\d\d")

# UniProt writes this into a 200 when it fails after sending the status.
_FAILURE = re.compile(r"Error encountered when \w+ data[^\t\n]*$", re.MULTILINE)
_NEXT_QUERY = re.compile(r'<[^>?]*\?([^>]*)>\s*;\s*rel="?next')  # the URL holds raw commas


class Page(NamedTuple):
    release: str
    date: datetime.date | None
    total: int
    rows: list[list[str]]
    next_query: str  # of the next link only the query is used, so it cannot lead to another host


def tsv_query(fields: Sequence[str], **parameters: str | int) -> str:
    return urlencode({**parameters, "fields": ",".join(fields), "format": "tsv"}, safe=",")


def release_of(response: Response) -> str:
    response.refuse_web_page()
    release = response.headers.get("X-UniProt-Release", "").strip()
    if not RELEASE.fullmatch(release):
        raise TransientError("the answer has no valid X-UniProt-Release header")
    return release


def page_of(response: Response, fields: Sequence[str]) -> Page:
    release, rows = release_of(response), rows_of(response, fields)
    total = response.headers.get("X-Total-Results", "").strip()
    if not re.fullmatch(r"[0-9]{1,12}", total):
        raise TransientError("the answer has no valid X-Total-Results header")
    day, month, year, *_ = *response.headers.get("X-UniProt-Release-Date", "").split("-"), "", ""
    link = _NEXT_QUERY.search(response.headers.get("Link", ""))
    return Page(release, english_date(year, month, day), int(total), rows, link[1] if link else "")


def rows_of(response: Response, fields: Sequence[str]) -> list[list[str]]:
    response.refuse_web_page()
    text = response.body.decode(errors="replace")  # a page that breaks off shows in its last row
    if failure := _FAILURE.search(text):
        raise TransientError(f"the page breaks off with UniProt's message {failure[0][:100]!r}")
    # There is no quoting: a cell cannot hold a tab or a line end.
    header, *rows = (list(map(str.strip, line.split("\t"))) for line in text.rstrip("\r\n").split("\n"))
    if header != [HEADERS[field] for field in fields]:
        raise TransientError(f"the page has an unexpected header line: {', '.join(header)[:300]!r}")
    for row in rows:
        if len(row) != len(header):
            raise TransientError(f"the row of {row[0][:40]!r} has {len(row)} cells, not {len(header)}")
    return rows
