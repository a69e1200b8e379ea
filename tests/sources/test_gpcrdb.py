import datetime
import json
from dataclasses import replace

import pytest

from gpcrwatch.common.errors import SourceError
from gpcrwatch.records.proteins import Family
from gpcrwatch.sources.dates import today
from gpcrwatch.sources.gpcrdb import Gpcrdb
from gpcrwatch.sources.tree import families_of
from tests.support.upstream import faults

TREE = "/proteinfamily/$"


@pytest.fixture
def gpcrdb(http, upstream):
    return Gpcrdb(http, upstream.url + "/")


def holding(release, proteins):
    proteins = tuple(sorted(proteins))
    return replace(release, proteins=proteins, families=families_of(p.labels for p in proteins))


def edited(edit):
    return faults.body(lambda data: json.dumps(edit(json.loads(data))).encode())


def downloads(upstream):
    return upstream.requests.count("/services/proteinfamily/proteins/001/")


def test_a_download_has_every_receptor_and_no_g_protein(gpcrdb, receptors):
    release = gpcrdb.download(None)
    assert release.proteins == tuple(protein._replace(reviewed=True) for protein in receptors.proteins)
    assert [family._replace(slug="") for family in release.families] == list(receptors.families)
    assert release.families[3].slug == "001_001_001_001"
    assert (release.label, release.date, release.scope) == ("2026-09-22", receptors.date, gpcrdb.scope)


def test_entries_with_a_shared_or_no_accession_go_by_entry_name(gpcrdb, upstream, receptors):
    entries = receptors.proteins[:4]
    accessions = ["P07550", "P07550", "", "P41145"]
    upstream.serve(
        holding(receptors, (p._replace(accession=a) for p, a in zip(entries, accessions, strict=True)))
    )
    keys = {protein.key for protein in gpcrdb.download(None).proteins}
    assert keys == {"P41145", *(protein.entry_name for protein in entries[:3])}


def test_a_poll_takes_two_requests_and_notices_a_note_or_a_family(gpcrdb, upstream, receptors):
    signals = [gpcrdb.poll(), gpcrdb.poll()]
    assert len(upstream.requests) == 4
    upstream.serve(replace(receptors, date=datetime.date(2026, 12, 1)))
    signals.append(gpcrdb.poll(signals[0]))
    upstream.serve(replace(receptors, families=(*receptors.families, Family(("New",), "New"))))
    signals.append(gpcrdb.poll(signals[0]))
    assert [signals.index(signal) for signal in signals] == [0, 0, 2, 3]


@pytest.mark.parametrize("fault", [faults.status(503), faults.web_page])
def test_broken_release_notes_change_no_signal_and_stop_nothing(gpcrdb, upstream, fault):
    signal = gpcrdb.poll()
    upstream.fail("releasenotes", fault)
    assert gpcrdb.poll(signal) == signal
    assert len(upstream.requests) == 4
    assert gpcrdb.poll(gpcrdb.poll()) == gpcrdb.poll()
    assert gpcrdb.download(None).label == today().isoformat()


@pytest.mark.parametrize("month", range(1, 13))
def test_every_month_of_the_notes_is_understood(gpcrdb, upstream, receptors, month):
    upstream.serve(replace(receptors, date=datetime.date(2025, month, 3), proteins=()))
    assert gpcrdb.poll().endswith(f" 2025-{month:02}-03")


def test_new_content_never_sorts_before_the_held_release(gpcrdb, receptors):
    release = gpcrdb.download(replace(receptors, date=datetime.date(2026, 11, 5)))
    assert (release.label, release.date) == ("2026-09-22", datetime.date(2026, 11, 5))


@pytest.mark.parametrize(
    ("pattern", "fault", "message"),
    [
        ("/proteins/002/", faults.status(500), "did not deliver Class B.*HTTP 500"),
        ("/proteins/002/", faults.status(404), "HTTP 404"),
        ("/proteins/002", faults.status(504), "HTTP 504"),
        ("/proteins/002/", faults.web_page, "web page"),
        ("/proteins/002/", faults.cut_short, "JSON is invalid or breaks off"),
        ("/proteins/002/", faults.body(b""), "JSON is invalid or breaks off"),
        ("/proteins/002/", faults.dropped_connection, "broke off"),
        ("/proteins/002/", faults.body(b'{"detail": "Busy"}'), "unexpected shape"),
        ("/proteins/002/", edited(lambda rows: [rows[0] | {"sequence": None}]), "shape at /0/sequence"),
        ("/proteins/002/", edited(lambda rows: [rows[0] | {"sequence": "M?"}]), "not a protein sequence"),
        ("/proteins/002/", edited(lambda rows: [rows[0] | {"family": "001"}]), "other families"),
        ("/proteins/002/", edited(lambda rows: rows + rows[:1]), "twice"),
        ("/proteins/", faults.empty_list, "no proteins"),
        ("/proteins/", edited(lambda rows: [row | {"name": "?"} for row in rows]), "names disagree"),
        (TREE, faults.web_page, "web page"),
        (TREE, faults.empty_list, "no receptors"),
        (TREE, edited(lambda nodes: [node for node in nodes if node["slug"] != "001_001"]), "incomplete"),
        (TREE, edited(lambda nodes: nodes[:-1]), "stale.* unknown slugs"),
        (TREE, edited(lambda nodes: [node for node in nodes if node["slug"] < "004"]), "unknown slugs"),
    ],
)
def test_a_broken_download_is_refused_and_the_next_one_works(gpcrdb, upstream, pattern, fault, message):
    upstream.fail(pattern, fault)
    with pytest.raises(SourceError, match=message):
        gpcrdb.download(None)
    upstream.heal()
    assert len(gpcrdb.download(None).proteins) == 533


def test_a_stale_tree_is_noticed_when_few_slugs_shifted(gpcrdb, upstream, receptors):
    siblings = sorted({p.labels for p in receptors.proteins if "Opioid receptors" in p.labels})
    upstream.serve(holding(receptors, (p for p in receptors.proteins if p.labels != siblings[-3])))
    upstream.serve_stale_tree(receptors)
    with pytest.raises(SourceError, match=r"stale.* names disagree in 2 of"):
        gpcrdb.download(None)


def test_a_release_during_the_download_is_refused(gpcrdb, upstream):
    upstream.fail(TREE, edited(lambda nodes: nodes[:-1]), skip=1)
    with pytest.raises(SourceError, match="changed during the download"):
        gpcrdb.download(None)


def test_a_class_too_large_for_the_gateway_comes_in_parts(gpcrdb, upstream):
    whole = gpcrdb.download(None)
    upstream.fail("/proteins/001/", faults.status(504))
    assert gpcrdb.download(None) == whole


@pytest.mark.parametrize(("kept", "expected"), [(80, 1), (79, 2)])
def test_a_loss_of_over_a_fifth_is_downloaded_twice(gpcrdb, upstream, receptors, kept, expected):
    class_a = [protein for protein in receptors.proteins if protein.labels[0].startswith("Class A")][:100]
    renamed = (protein._replace(labels=("Rhodopsin-like", *protein.labels[1:])) for protein in class_a[:kept])
    upstream.serve(holding(receptors, renamed))
    assert len(gpcrdb.download(holding(receptors, class_a)).proteins) == kept
    assert downloads(upstream) == expected


@pytest.mark.parametrize("is_first", [True, False])
def test_a_class_that_is_empty_only_once_is_refused(gpcrdb, upstream, receptors, is_first):
    upstream.fail("/proteins/002/", faults.empty_list, times=1)
    with pytest.raises(SourceError, match=r"Class B.* second download did not agree"):
        gpcrdb.download(None if is_first else receptors)
