"""What became of accessions. Active ones are found in bulk, then inactive ones, then the rest singly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import urlencode

from pydantic import BaseModel, TypeAdapter

from ..common.errors import SourceError
from ..common.progress import advance
from ..records.lookups import Lookup, State
from .answers import Answer, Passing, one_line
from .http import Http
from .uniprot_pages import INACTIVE_NAMES, TSV, rows_of, tsv_query
from .values import ACCESSION

BATCH_SIZE = 100  # also the most OR terms that a query may have
_MAX_FAILURES = 3  # in one batch; more mean that the service is down, not that an entry is odd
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
    wanted = list(dict.fromkeys(accessions))
    for start in range(0, len(wanted), BATCH_SIZE):
        batch = wanted[start : start + BATCH_SIZE]
        found = {
            text: Lookup(text, "unknown", reason="not a UniProt accession")
            for text in batch
            if not ACCESSION.fullmatch(text)
        }
        for step in (_active, _inactive, _singly):
            if rest := [accession for accession in batch if accession not in found]:
                found = {lookup.accession: lookup for lookup in step(http, url, rest)} | found
        advance("Looking up accessions", start + len(batch), len(wanted))
        yield [found[accession] for accession in batch]


def _active(http: Http, url: str, accessions: Sequence[str]) -> list[Lookup]:
    """This endpoint leaves out, without a word, whatever is not active."""
    query = tsv_query(_FIELDS, accessions=",".join(accessions))
    rows = http.get(f"{url}/uniprotkb/accessions?{query}", lambda answer: rows_of(answer, _FIELDS), TSV)
    return [
        Lookup(accession, "active", gene=gene, name=name)
        for accession, gene, name in rows
        if name not in INACTIVE_NAMES
    ]


def _inactive(http: Http, url: str, accessions: Sequence[str]) -> list[Lookup]:
    """A short cut, which saves thousands of single requests after one of UniProt's purges."""
    terms = " OR ".join(f"accession:{accession}" for accession in accessions)
    query = urlencode({"query": terms, "format": "json", "size": 500})
    with suppress(SourceError):
        entries = http.get(f"{url}/uniprotkb/search?{query}", lambda answer: answer.json(_RESULTS)).results
        return [lookup for lookup in map(_verdict, entries) if lookup.state != "unknown"]
    return []


def _singly(http: Http, url: str, accessions: Sequence[str]) -> Iterator[Lookup]:
    failures = 0
    for accession in accessions:
        try:
            yield http.get(
                f"{url}/uniprotkb/{accession}?format=json",
                lambda answer, accession=accession: _single(accession, answer),
                statuses=(200, 303, 400, 404, 410),
            )
        except SourceError as fault:
            if (failures := failures + 1) >= _MAX_FAILURES:
                raise
            yield Lookup(accession, "unknown", reason=f"the look-up failed: {fault}")


def _single(accession: str, answer: Answer) -> Lookup:
    successor = _MERGED_INTO.search(answer.headers.get("Location", ""))
    if answer.status == 303 and successor and successor[1] != accession:
        return Lookup(accession, "merged", (successor[1],))
    if answer.status != 200:
        return Lookup(accession, "unknown", reason=f"UniProt answered HTTP {answer.status}")
    lookup = _verdict(answer.json(_ENTRY))
    if lookup.accession == accession:
        return lookup
    if lookup.state == "active":  # a proxy followed the redirect for us
        return Lookup(accession, "merged", (lookup.accession,))
    raise Passing("the answer is about another entry")


def _verdict(entry: _Entry) -> Lookup:
    if entry.entryType.startswith("UniProtKB"):
        return Lookup(entry.primaryAccession, "active")
    reason = entry.inactiveReason
    if not reason or reason.inactiveReasonType not in _STATES:
        return Lookup(entry.primaryAccession, "unknown", reason="UniProt gives no known reason")
    state = _STATES[reason.inactiveReasonType]
    return Lookup(entry.primaryAccession, state, reason.mergeDemergeTo, one_line(reason.deletedReason))
