from dataclasses import replace

import pytest

from gpcrwatch.common.errors import SourceError
from gpcrwatch.daemon.settings import DEFAULT_QUERY
from gpcrwatch.records.labels import UNIPROT_LEVELS
from gpcrwatch.records.lookups import Lookup
from gpcrwatch.records.proteins import Protein
from gpcrwatch.sources.dates import today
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
        (PAGES, faults.bad_request("'kewyord' is not a valid search field"), "kewyord"),
        (LATER_PAGES, faults.web_page, "web page"),
        (LATER_PAGES, faults.body(lambda data: data[:-5]), "residues, but its Length is"),
        (LATER_PAGES, faults.body(lambda data: data + b"P12345\tCUT"), "has 2 cells, not 13"),
        (LATER_PAGES, faults.body(lambda data: data.replace(b"Pfam", b"PFAM")), "unexpected header"),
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
        uniprot.download(replace(swissprot, label="2026_04.2", scope="polled"))
    upstream.fail("size=1&", faults.header("X-UniProt-Release", "2026_04"))
    uniprot.poll()
    with pytest.raises(SourceError, match="older than the announced 2026_04"):
        uniprot.download(swissprot)


@pytest.mark.parametrize(("label", "scope"), [("2027_01", ""), ("2062_03", "polled")])
def test_neither_an_import_nor_a_mistyped_year_bars_the_service(uniprot, swissprot, label, scope):
    assert uniprot.download(replace(swissprot, label=label, scope=scope)).label == "2026_03"


def test_a_release_date_in_the_future_is_not_taken(uniprot, upstream):
    upstream.fail("", faults.header("X-UniProt-Release-Date", "03-June-2062"))
    assert uniprot.download(None).date == today()


@pytest.mark.parametrize(
    ("sent", "odd", "stored"),
    [
        (b"\tMGQPGNG", b"\tMGQ*GNG", {"sequence": "MGQ*GNG"}),
        (b"\treviewed", b"\tin review", {"reviewed": None}),
        (b"\tsound name", b"\tna\xefve", {"name": "na\ufffdve"}),
        (
            b"\tsound name",
            b"\tError encountered when streaming data",
            {"name": "Error encountered when streaming data"},
        ),
    ],
)
def test_one_odd_row_is_stored_as_it_came(uniprot, upstream, swissprot, sent, odd, stored):
    protein = Protein(
        "P07550", "P07550", "A_HUMAN", "Homo sapiens", (), "MGQPGNG", "sound name", "", "", True, False, False
    )
    upstream.serve(replace(swissprot, proteins=(protein,)))
    upstream.fail(PAGES, faults.body(lambda data: data.replace(sent, odd)))
    assert uniprot.download(None).proteins == (protein._replace(**stored),)


def test_look_ups_come_in_large_batches_that_fit_a_url(uniprot, upstream, swissprot):
    deleted = [f"A0A{number:03}AAA1" for number in range(700)]
    upstream.retire(*(Lookup(accession, "deleted") for accession in deleted))
    asked = [*deleted, *(protein.key for protein in swissprot.proteins)]
    assert sorted(each.accession for each in look_up(uniprot, asked * 2)) == sorted(asked)
    assert len(upstream.requests) == 3 + 7 and max(map(len, upstream.requests)) < 7500


def test_a_lower_limit_on_a_batch_is_met(uniprot, upstream, swissprot):
    upstream.fail("/accessions", faults.bad_request("Only '100' accessions are allowed"), times=1)
    assert len(look_up(uniprot, [protein.key for protein in swissprot.proteins[:250]])) == 250
    assert len(upstream.requests) == 4


@pytest.mark.parametrize(("pattern", "before"), [("/accessions", 0), ("/search", 1), ("?format=json", 2)])
def test_a_429_is_never_answered_with_other_requests(uniprot, upstream, waits, pattern, before):
    upstream.fail(pattern, faults.status(429, 60))
    with pytest.raises(SourceError, match="HTTP 429"):
        look_up(uniprot, [f"Q9ZZ{number // 10}{number % 10}" for number in range(100)])
    assert len(upstream.requests) == before + 3 and len(set(upstream.requests[before:])) == 1
    assert waits == [60, 60]


@pytest.mark.parametrize("search_works", [True, False])
def test_inactive_entries_are_told_apart(uniprot, upstream, search_works):
    upstream.retire(*RETIRED)
    if not search_works:
        upstream.fail("/search", faults.bad_request("No"))
    assert set(look_up(uniprot, [lookup.accession for lookup in RETIRED])) == set(RETIRED)
    assert len(upstream.requests) == (2 if search_works else 5)


def test_a_malformed_accession_reaches_no_query(uniprot, upstream):
    lookups = look_up(uniprot, ["x) OR (evil", "P07550", "P07550\nevil", "", "Q99999"])
    assert [lookup[:2] for lookup in lookups] == [("P07550", "active"), ("Q99999", "unknown")]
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
def test_a_doubtful_look_up_is_no_answer(uniprot, upstream, fault):
    upstream.retire(*RETIRED)
    upstream.fail("format=json", fault)
    assert look_up(uniprot, ["C0H4F3"]) == []


def test_an_outage_ends_the_look_ups(uniprot, upstream):
    accessions = [f"Q9ZZ{number // 10}{number % 10}" for number in range(100)]
    upstream.fail("format=json", faults.status(503))
    assert look_up(uniprot, accessions) == [] and len(upstream.requests) < 15
    upstream.fail("/accessions", faults.status(503))
    with pytest.raises(SourceError, match="HTTP 503"):
        look_up(uniprot, accessions)
