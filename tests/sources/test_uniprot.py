import datetime
from dataclasses import replace

import pytest

from gpcrwatch.common.errors import SourceError
from gpcrwatch.records.labels import UNIPROT_LEVELS
from gpcrwatch.records.lookups import DEFAULT_QUERY, Lookup
from gpcrwatch.records.proteins import Protein
from gpcrwatch.sources.uniprot import Uniprot
from tests.support.upstream import Upstream, faults

PAGES, LATER_PAGES = "size=500", "cursor="
RETIRED = [
    Lookup("Q00015", "merged", ("P23141",)),
    Lookup("P29358", "demerged", ("P68250", "P68251")),
    Lookup("C0H4F3", "deleted", reason="Redundant proteome"),
]


@pytest.fixture
def uniprot(http, upstream):
    return Uniprot(http, upstream.url, DEFAULT_QUERY)


def look_up(uniprot, accessions):
    return [lookup for batch in uniprot.look_up(accessions) for lookup in batch]


def test_a_download_follows_next_links_with_commas(uniprot, upstream, swissprot):
    release = uniprot.download(None)
    assert release.proteins == tuple(p._replace(reviewed=True, fragment=False) for p in swissprot.proteins)
    assert (release.label, release.date, release.levels) == ("2026_03", swissprot.date, UNIPROT_LEVELS)
    assert DEFAULT_QUERY in release.scope
    assert len(upstream.requests) == 3
    assert "fields=accession,id," in upstream.requests[-1]


def test_every_field_arrives(uniprot, upstream, swissprot):
    protein = Protein(
        *("P07550", "P07550", "ADRB2_HUMAN", "Homo sapiens", ("A, B family", "C subfamily"), "MKUO"),
        *('"β" receptor', "NA", "9606", False, True, True, "PF00001;PF00002", "D family, E subfamily"),
    )
    upstream.serve(replace(swissprot, proteins=(protein,)))
    release = uniprot.download(None)
    assert release.proteins == (protein,)
    assert [family.path for family in release.families] == [protein.labels[:1], protein.labels]


def test_a_poll_is_one_request(uniprot, upstream):
    assert uniprot.poll() == "2026_03"
    assert len(upstream.requests) == 1


def test_a_next_link_cannot_lead_elsewhere(uniprot, upstream):
    with Upstream() as other:

        def elsewhere(reply):
            link = reply.headers["Link"].replace(upstream.url.replace("http", "https"), other.url)
            return faults.header("Link", link)(reply)

        upstream.fail(PAGES, elsewhere, times=1)
        assert len(uniprot.download(None).proteins) == 1229
    assert other.requests == []


@pytest.mark.parametrize(
    ("pattern", "fault", "message"),
    [
        (LATER_PAGES, faults.streaming_error, "Error encountered when streaming data"),
        (PAGES, faults.streaming_error_without_rows, "Error encountered when streaming data"),
        (LATER_PAGES, faults.lost_row, "1227 distinct rows, but its X-Total-Results announced 1229"),
        (PAGES, faults.header("Link", None), "500 distinct rows"),
        (PAGES, faults.header("X-Total-Results", 600), "1000 distinct rows"),
        (PAGES, faults.header("X-Total-Results", None), "no valid X-Total-Results"),
        (PAGES, faults.header("X-Total-Results", 150_000_000), "over the limit"),
        (LATER_PAGES, faults.header("X-Total-Results", 1230), "changed from 1229 to 1230"),
        (LATER_PAGES, faults.header("X-UniProt-Release", "2026_04"), "mix the releases 2026_03 and 2026_04"),
        (PAGES, faults.header("X-UniProt-Release", "../x"), "no valid X-UniProt-Release"),
        (LATER_PAGES, faults.status(429), "HTTP 429"),
        (PAGES, faults.bad_request("'kewyord' is not a valid search field"), "kewyord"),
        (LATER_PAGES, faults.web_page, "web page"),
        (LATER_PAGES, faults.body(lambda data: data[:-5]), "residues, but its Length is"),
        (LATER_PAGES, faults.body(lambda data: data + b"P12345\tCUT"), "has 2 cells, not 13"),
        (LATER_PAGES, faults.body(lambda data: data.replace(b"Pfam", b"PFAM")), "unexpected header"),
        (LATER_PAGES, faults.body(lambda data: data.replace(b"\tMA", b"\tM?")), "not a protein sequence"),
        (LATER_PAGES, faults.body(b""), "unexpected header"),
    ],
)
def test_a_broken_download_is_refused_and_the_next_one_works(uniprot, upstream, pattern, fault, message):
    upstream.fail(pattern, fault)
    with pytest.raises(SourceError, match=message):
        uniprot.download(None)
    upstream.heal()
    assert len(uniprot.download(None).proteins) == 1229


def test_links_that_loop_end(uniprot, upstream):
    replies = []
    upstream.fail(PAGES, lambda reply: replies.append(reply) or replies[0])
    with pytest.raises(SourceError, match="500 distinct rows"):
        uniprot.download(None)


def test_a_page_that_breaks_off_once_is_asked_for_again(uniprot, upstream):
    upstream.fail(LATER_PAGES, faults.streaming_error, times=1)
    assert len(uniprot.download(None).proteins) == 1229


def test_no_hits_are_no_release(uniprot, upstream, swissprot):
    upstream.serve(replace(swissprot, proteins=()))
    with pytest.raises(SourceError, match="no proteins"):
        uniprot.download(None)


def test_a_release_older_than_the_held_or_announced_one_is_refused(uniprot, upstream, swissprot):
    with pytest.raises(SourceError, match="2026_03, older than the stored 2026_04"):
        uniprot.download(replace(swissprot, label="2026_04.2"))
    upstream.fail("size=1&", faults.header("X-UniProt-Release", "2026_04"))
    uniprot.poll()
    with pytest.raises(SourceError, match="older than the announced 2026_04"):
        uniprot.download(swissprot)


def test_an_imported_release_does_not_block_or_outrank_the_service(uniprot, swissprot):
    held = replace(swissprot, label="our copy", date=datetime.date(2026, 12, 1))
    assert uniprot.download(held).date == held.date


def test_look_ups_come_in_batches(uniprot, upstream, swissprot):
    proteins = swissprot.proteins[:250]
    batches = list(uniprot.look_up([protein.key for protein in proteins] * 2))
    assert [len(batch) for batch in batches] == [100, 100, 50]
    assert batches[2][-1] == Lookup(proteins[-1].key, "active", gene=proteins[-1].gene)
    assert len(upstream.requests) == 3


@pytest.mark.parametrize("search_works", [True, False])
def test_inactive_entries_are_told_apart(uniprot, upstream, search_works):
    upstream.retire(*RETIRED)
    if not search_works:
        upstream.fail("/search", faults.bad_request("No"))
    assert look_up(uniprot, [lookup.accession for lookup in RETIRED]) == RETIRED
    assert len(upstream.requests) == (2 if search_works else 5)


def test_a_malformed_accession_reaches_no_query(uniprot, upstream):
    lookups = look_up(uniprot, ["x) OR (evil", "P07550", "P07550\nevil", "", "Q99999"])
    assert [lookup.state for lookup in lookups] == ["unknown", "active", "unknown", "unknown", "unknown"]
    assert "evil" not in "".join(upstream.requests)


@pytest.mark.parametrize(
    "fault",
    [
        *map(faults.status, (404, 410, 503)),
        faults.web_page,
        faults.cut_short,
        faults.body(lambda data: data.replace(b"DELETED", b"PENDING")),
        faults.body(lambda data: data.replace(b"C0H4F3", b"C0H4F4")),
    ],
)
def test_a_doubtful_look_up_never_reads_as_deleted(uniprot, upstream, fault):
    upstream.retire(*RETIRED)
    upstream.fail("format=json", fault)
    assert [lookup.state for lookup in look_up(uniprot, ["C0H4F3"])] == ["unknown"]


@pytest.mark.parametrize("pattern", ["/accessions", "format=json"])
def test_an_outage_ends_the_look_ups(uniprot, upstream, pattern):
    upstream.fail(pattern, faults.status(503))
    with pytest.raises(SourceError, match="HTTP 503"):
        look_up(uniprot, [f"Q9999{digit}" for digit in range(10)])
    assert len(upstream.requests) < 15
