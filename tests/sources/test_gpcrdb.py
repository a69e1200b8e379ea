import datetime
import json
from dataclasses import replace

import pytest

from gpcrwatch.common.errors import SourceError
from gpcrwatch.records.proteins import Family, Protein
from gpcrwatch.sources.dates import today
from gpcrwatch.sources.gpcrdb import Gpcrdb
from gpcrwatch.sources.tree import families_of
from tests.support.releases import named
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
    return upstream.requests.count("/services/proteinfamily/proteins/001_001/")


@pytest.fixture(params=["today's form", "old form"])
def either_form(request, upstream):
    upstream.old_form = request.param == "old form"


def test_a_download_has_every_receptor_and_no_g_protein(gpcrdb, upstream, receptors, either_form):
    release = gpcrdb.download(None)
    assert release.proteins == tuple(protein._replace(reviewed=True) for protein in receptors.proteins)
    assert [family._replace(slug="") for family in release.families] == list(receptors.families)
    assert release.families[3].slug == "001_001_001_001"
    assert (release.label, release.date, release.scope) == ("2026-09-22", receptors.date, gpcrdb.scope)
    asked = [path.split("/")[-2] for path in upstream.requests if "/proteins/" in path]
    assert all("_" in slug for slug in asked) and len(asked) < 25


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
    assert gpcrdb.poll().endswith(f" 2025-{month:02}-03,2013-09-02")


def test_a_note_dated_in_the_future_dates_nothing_and_hides_no_later_note(gpcrdb, upstream, receptors):
    upstream.add_note(datetime.date(2062, 6, 3))
    signal = gpcrdb.poll()
    assert gpcrdb.download(None).date == receptors.date
    upstream.add_note(later := datetime.date(2026, 11, 5))
    assert gpcrdb.poll(signal) != signal and gpcrdb.download(None).label == str(later)


def test_receptors_named_after_their_gene_are_placed(gpcrdb, upstream, receptors, either_form):
    opioid = next(p for p in receptors.proteins if "Opioid receptors" in p.labels)
    family, sibling = opioid.labels[:-1], opioid.labels[-1]
    strays = [
        Protein(
            f"Q0000{n}",
            f"Q0000{n}",
            f"s{n}_mouse",
            "Mus musculus",
            (*family, leaf),
            "MKT",
            name,
            reviewed=True,
        )
        for n, (leaf, name) in enumerate(
            [("TAAR4P", "TAAR4"), ("Other", "OPN9"), ("Other", "TMT3"), (sibling, "X1")]
        )
    ]
    # This one bears a sibling's name, and no other protein shows that names are not enough.
    disguised = strays[0]._replace(name=sibling)
    for added in (strays, [disguised]):
        upstream.serve(holding(receptors, [*receptors.proteins, *added]))
        assert set(added) < set(gpcrdb.download(None).proteins)


def test_one_family_name_under_two_ligand_types_is_told_apart(gpcrdb, upstream, receptors):
    twins = [
        p._replace(labels=("A", kind, "Orphans", "GPR1"))
        for p, kind in zip(receptors.proteins, "xyz", strict=False)
    ]
    upstream.serve(holding(receptors, twins))
    assert [p.labels for p in gpcrdb.download(None).proteins] == [p.labels for p in twins]


@pytest.mark.parametrize(
    ("odd", "stored"),
    [
        ({"sequence": "MK*TL"}, {"sequence": "MK*TL"}),
        ({"sequence": "mk 1?β"}, {"sequence": "mk 1?β"}),
        ({"sequence": "not available"}, {"sequence": "not available"}),
        ({"sequence": "A" * 100_001}, {"sequence": "A" * 100_001}),
        ({"sequence": None, "species": None, "genes": None}, {"sequence": "", "species": "", "gene": ""}),
        ({"source": "OTHER", "genes": [None]}, {"reviewed": None, "gene": ""}),
        ({"name": None, "family": None, "receptor_class": None}, {}),
        ({"name": "Renamed in one place only"}, {"name": "Renamed in one place only"}),
    ],
)
def test_one_odd_entry_is_stored_as_it_came(gpcrdb, upstream, receptors, odd, stored):
    victim = named(receptors, "adrb2_human")
    upstream.fail(
        "/proteins/", edited(lambda rows: [r | odd if r["accession"] == victim.key else r for r in rows])
    )
    release = gpcrdb.download(None)
    assert len(release.proteins) == 533
    assert named(release, "adrb2_human") == victim._replace(**{"reviewed": True} | stored)


def test_a_server_that_sends_no_genes_at_all_does_not_supply_them(gpcrdb, upstream):
    assert "gene" in gpcrdb.download(None).supplied
    upstream.fail(
        "/proteins/", edited(lambda rows: [{k: v for k, v in r.items() if k != "genes"} for r in rows])
    )
    assert "gene" not in gpcrdb.download(None).supplied


@pytest.mark.parametrize(
    ("pattern", "fault", "message"),
    [
        ("/proteins/002_", faults.status(500), "did not deliver Class B.*HTTP 500"),
        ("/proteins/002_", faults.status(404), "HTTP 404"),
        ("/proteins/002", faults.status(504), "HTTP 504"),
        ("/proteins/002_", faults.web_page, "web page"),
        ("/proteins/002_", faults.cut_short, "JSON is invalid or breaks off"),
        ("/proteins/002_", faults.body(b""), "JSON is invalid or breaks off"),
        ("/proteins/002_", faults.dropped_connection, "broke off"),
        ("/proteins/002_", faults.body(b'{"detail": "Busy"}'), "unexpected shape"),
        ("/proteins/002_001/", edited(lambda rows: [{"entry_name": "x"}]), "shape at /0/name"),
        ("/proteins/002_001/", edited(lambda rows: [rows[0] | {"family": "001"}]), "stale"),
        (
            "/proteins/002_001",
            edited(lambda rows: [row | {"family": "Opsins"} for row in rows]),
            "'Class B.*Opsins",
        ),
        ("/proteins/002_001/", edited(lambda rows: [rows[0] | {"receptor_class": "Class Z"}]), "Class Z"),
        ("/proteins/002_", edited(lambda rows: rows + rows[:1]), "twice"),
        ("/proteins/", faults.empty_list, "no proteins"),
        (TREE, faults.web_page, "web page"),
        (TREE, faults.empty_list, "no receptors"),
        (TREE, edited(lambda nodes: [node for node in nodes if node["slug"] != "001_001"]), "incomplete"),
        (TREE, edited(lambda nodes: nodes[:-1]), "stale.* lacks"),
        (
            TREE,
            edited(lambda nodes: [node for node in nodes if node["slug"] < "004"]),
            "stale.* lacks 004_001",
        ),
    ],
)
def test_a_broken_download_is_refused_and_the_next_one_works(gpcrdb, upstream, pattern, fault, message):
    upstream.fail(pattern, fault)
    with pytest.raises(SourceError, match=message):
        gpcrdb.download(None)
    upstream.heal()
    assert len(gpcrdb.download(None).proteins) == 533


@pytest.mark.parametrize("single_nodes", [True, False])
@pytest.mark.parametrize("depth", [1, 2, 3, 4])
@pytest.mark.parametrize("event", ["added first", "added last", "removed", "replaced"])
def test_a_stale_tree_is_refused_though_it_displaces_a_single_node(
    gpcrdb, upstream, receptors, either_form, event, depth, single_nodes
):
    def two(*names):
        """Nodes at that depth, each with one human receptor whose names below are its own."""
        paths = {n: (*"pqr"[: depth - 1], *[n] * (5 - depth)) for n in names}
        humans = [p for p in receptors.proteins if p.species == "Homo sapiens"]
        return holding(receptors, (humans[ord(n) - 96]._replace(labels=path) for n, path in paths.items()))

    old, new = {
        "added first": ("b", "ab"),
        "added last": ("a", "ab"),
        "removed": ("ab", "b"),
        "replaced": ("ab", "ac"),
    }[event]
    upstream.serve(two(*new))
    upstream.serve_stale_tree(two(*old))
    if not single_nodes:
        upstream.fail("/proteinfamily/0", faults.status(404))
    with pytest.raises(SourceError, match="stale"):
        gpcrdb.download(None)


def test_a_release_during_the_download_is_refused(gpcrdb, upstream):
    upstream.fail(TREE, edited(lambda nodes: nodes[:-1]), skip=1)
    with pytest.raises(SourceError, match="changed during the download"):
        gpcrdb.download(None)


def test_a_ligand_type_too_large_for_the_gateway_comes_in_parts(gpcrdb, upstream):
    whole = gpcrdb.download(None)
    upstream.fail("/proteins/001_001/", faults.status(504))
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
    upstream.fail("/proteins/002_001/", faults.empty_list, times=1)
    with pytest.raises(SourceError, match=r"Class B.* second download did not agree"):
        gpcrdb.download(None if is_first else receptors)
