"""What became of accessions. Active ones are found in bulk, then inactive ones, then the rest singly."""

import logging
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import urlencode

from pydantic import BaseModel, TypeAdapter

from ..common.batches import batches
from ..common.errors import SourceError
from ..common.progress import advance
from ..records.lookups import Lookup, State
from ..records.proteins import ACCESSION
from .http import Http
from .responses import RateLimited, Refused, Response, TransientError, one_line
from .uniprot_pages import INACTIVE_NAMES, TSV, release_of, rows_of, tsv_query

log = logging.getLogger(__name__)

BATCH_SIZE = 650  # UniProt takes 1,000, but this many of ten letters fill the 8 KB that servers allow a URL
SEARCH_SIZE = 100  # the most OR terms that a query may have
MAX_SINGLE = 200  # in one cycle
_MAX_FAILURES = 3  # in a row; more mean that the service is down, not that an entry is odd
_FIELDS = ("accession", "gene_primary", "protein_name")
_STATES: dict[str, State] = {"MERGED": "merged", "DEMERGED": "demerged", "DELETED": "deleted"}
_MERGED_INTO = re.compile(rf"/uniprotkb/({ACCESSION.pattern})\b")


class _Reason(BaseModel):
    inactiveReasonType: str
    mergeDemergeTo: tuple[str, ...] = ()
    deletedReason: str = ""


class _Entry(BaseModel):
    entryType: str
    primaryAccession: str
    inactiveReason: _Reason | None = None


class _Results(BaseModel):
    results: list[_Entry]


_ENTRY, _RESULTS = TypeAdapter(_Entry), TypeAdapter(_Results)


def look_up(http: Http, url: str, accessions: Iterable[str]) -> Iterator[list[Lookup]]:
    wanted = [text for text in dict.fromkeys(accessions) if ACCESSION.fullmatch(text)]
    left = dict.fromkeys(wanted)

    def answered(lookups: Iterable[Lookup]) -> list[Lookup]:
        fresh = [each for each in lookups if left.pop(each.accession, "not asked") is None]
        advance("Looking up accessions", len(wanted) - len(left), len(wanted))
        return fresh

    yield from map(answered, _in_bulk(http, url, wanted))
    try:
        for batch in batches(list(left), SEARCH_SIZE):
            yield answered(search_inactive(http, url, batch))
    except RateLimited:
        raise
    except SourceError as fault:
        log.info("The search for inactive entries failed: %s", fault)
    # In a random order, lest the same few that always fail keep the others waiting.
    for lookup in _singly(http, url, random.sample(list(left), min(len(left), MAX_SINGLE))):
        yield answered([lookup])
    advance("Looking up accessions", 1, 1)


def _in_bulk(
    http: Http, url: str, accessions: Sequence[str], size: int = BATCH_SIZE
) -> Iterator[list[Lookup]]:
    for start in range(0, len(accessions), size):
        try:
            yield find_active(http, url, accessions[start : start + size])
        except Refused:  # the limit is a setting of theirs
            if size == SEARCH_SIZE:
                raise
            yield from _in_bulk(http, url, accessions[start:], SEARCH_SIZE)
            return


def find_active(http: Http, url: str, accessions: Sequence[str]) -> list[Lookup]:
    """This endpoint leaves out, without a word, whatever is not active."""
    query = tsv_query(_FIELDS, accessions=",".join(accessions))
    rows = http.get(f"{url}/uniprotkb/accessions?{query}", lambda response: rows_of(response, _FIELDS), TSV)
    return [
        Lookup(accession, "active", gene=gene, name=name)
        for accession, gene, name in rows
        if name not in INACTIVE_NAMES
    ]


def search_inactive(http: Http, url: str, accessions: Sequence[str]) -> list[Lookup]:
    """This saves thousands of single requests after one of UniProt's purges."""
    terms = " OR ".join(f"accession:{accession}" for accession in accessions)
    query = urlencode({"query": terms, "format": "json", "size": 500})
    entries = http.get(f"{url}/uniprotkb/search?{query}", lambda response: response.json(_RESULTS)).results
    return list(filter(None, map(_lookup, entries)))


def ask_for_one(http: Http, url: str, accession: str) -> Lookup:
    return http.get(
        f"{url}/uniprotkb/{accession}?format=json",
        lambda response: _single(accession, response),
        statuses=(200, 303, 400, 404),
    )


def _singly(http: Http, url: str, accessions: Sequence[str]) -> Iterator[Lookup]:
    failures = 0
    for accession in accessions:
        try:
            yield ask_for_one(http, url, accession)
            failures = 0
        except RateLimited:
            raise
        except SourceError as fault:
            log.info("No answer for %s: %s", accession, fault)
            if (failures := failures + 1) == _MAX_FAILURES:
                return


def _single(accession: str, response: Response) -> Lookup:
    successor = _MERGED_INTO.search(response.headers.get("Location", ""))
    if response.status == 303 and successor and successor[1] != accession:
        return Lookup(accession, "merged", (successor[1],))
    if response.status in (400, 404):
        release_of(response)  # without it, this is a gateway's error page, and says nothing of the accession
        return Lookup(accession, "unknown")
    lookup = _lookup(response.json(_ENTRY))
    if lookup is None:
        raise SourceError("the entry is inactive for a reason that we do not know")
    if lookup.accession == accession:
        return lookup
    if lookup.state == "active":  # a proxy followed the redirect for us
        return Lookup(accession, "merged", (lookup.accession,))
    raise TransientError("the answer is about another entry")


def _lookup(entry: _Entry) -> Lookup | None:
    if entry.entryType.startswith("UniProtKB"):
        return Lookup(entry.primaryAccession, "active")
    reason = entry.inactiveReason
    if not reason or reason.inactiveReasonType not in _STATES:
        return None
    state = _STATES[reason.inactiveReasonType]
    return Lookup(entry.primaryAccession, state, reason.mergeDemergeTo, one_line(reason.deletedReason))
