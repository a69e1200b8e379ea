"""One page of UniProt's TSV, accepted only if it is whole."""

import datetime
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from .answers import Answer, Passing
from .dates import english_date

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
_FAILURE = re.compile(r"Error encountered when \w+ data[^\n]*")
_NEXT_QUERY = re.compile(r'<[^>?]*\?([^>]*)>\s*;\s*rel="?next')  # the URL holds raw commas


class Page(NamedTuple):
    release: str
    date: datetime.date | None
    total: int
    rows: list[list[str]]
    next_query: str  # of the next link only the query is used, so it cannot lead to another host


def tsv_query(fields: Sequence[str], **parameters: str | int) -> str:
    return urlencode({**parameters, "fields": ",".join(fields), "format": "tsv"})


def release_of(answer: Answer) -> str:
    answer.refuse_web_page()
    release = answer.headers.get("X-UniProt-Release", "").strip()
    if not RELEASE.fullmatch(release):
        raise Passing("the answer has no valid X-UniProt-Release header")
    return release


def page_of(answer: Answer, fields: Sequence[str]) -> Page:
    release, rows = release_of(answer), rows_of(answer, fields)
    total = answer.headers.get("X-Total-Results", "").strip()
    if not re.fullmatch(r"[0-9]{1,12}", total):
        raise Passing("the answer has no valid X-Total-Results header")
    day, month, year, *_ = *answer.headers.get("X-UniProt-Release-Date", "").split("-"), "", ""
    link = _NEXT_QUERY.search(answer.headers.get("Link", ""))
    return Page(release, english_date(year, month, day), int(total), rows, link[1] if link else "")


def rows_of(answer: Answer, fields: Sequence[str]) -> list[list[str]]:
    answer.refuse_web_page()
    try:
        text = answer.body.decode()
    except UnicodeError:
        raise Passing("the page is not UTF-8 text, or breaks off") from None
    if failure := _FAILURE.search(text):
        raise Passing(f"the page breaks off with UniProt's message {failure[0][:100]!r}")
    # There is no quoting: a cell cannot hold a tab or a line end.
    header, *rows = (list(map(str.strip, line.split("\t"))) for line in text.rstrip("\r\n").split("\n"))
    if header != [HEADERS[field] for field in fields]:
        raise Passing(f"the page has an unexpected header line: {', '.join(header)[:300]!r}")
    for row in rows:
        if len(row) != len(header):
            raise Passing(f"the row of {row[0][:40]!r} has {len(row)} cells, not {len(header)}")
    return rows
