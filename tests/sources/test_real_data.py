"""Real files, and answers recorded from the real services, replayed on loopback."""

import datetime
import json

import pytest

from gpcrwatch.common.errors import SourceError
from gpcrwatch.records.labels import GPCRDB_LEVELS
from gpcrwatch.records.lookups import Lookup
from gpcrwatch.sources.files import read_release
from gpcrwatch.sources.gpcrdb import Gpcrdb
from gpcrwatch.sources.uniprot import Uniprot
from gpcrwatch.sources.uniprot_pages import page_of
from tests.support.data import FULL_DATA, needs_full_data
from tests.support.upstream import Reply, faults


def release_in(name):
    return read_release(FULL_DATA / name, name.partition("/")[0], "2026_03", datetime.date(2026, 9, 2))


def gpcrdb_answer(name):
    return faults.body((FULL_DATA / "gpcrdb" / "responses" / f"{name}.json").read_bytes())


def uniprot_answer(name, upstream):
    text = (FULL_DATA / "uniprot" / "responses" / f"{name}.json").read_text()
    recorded = json.loads(text.replace("https://rest.uniprot.org", upstream.url))
    ours = ("content-type", "link", "x-total-results", "x-uniprot")
    headers = {key: value for key, value in recorded["headers"].items() if key.lower().startswith(ours)}
    return lambda _: Reply(recorded["status"], headers, recorded["body"].encode())


def test_the_sample_holds_two_pairs(samples):
    assert [(r.source, r.label, len(r.proteins), r.levels) for pair in samples for r in pair] == [
        ("gpcrdb", "sample-2014", 533, GPCRDB_LEVELS),
        ("uniprot", "sample-2014", 1233, ()),
        ("gpcrdb", "sample-2025", 533, GPCRDB_LEVELS),
        ("uniprot", "sample-2025", 1229, ()),
    ]


@needs_full_data
@pytest.mark.parametrize(
    ("name", "rows", "field", "filled"),
    [
        ("gpcrdb/all-species.tsv.gz", 12722, "accession", 12694),
        ("gpcrdb/adrenoceptors-2016-04.tsv.gz", 800, "reviewed", 86),
        ("gpcrdb/swissprot-2023-11.tsv.gz", 2073, "sequence", 0),
        ("uniprot/screen.tsv.gz", 29104, "is_gpcr", 3045),
        ("uniprot/human-2014-01.tsv.gz", 18354, "species", 18354),
        ("uniprot/human-2025-10.fasta.gz", 20420, "taxon_id", 20420),
        ("uniprot/human-2025-10-labels.tsv.gz", 20420, "is_gpcr", 838),
        ("uniprot/frizzled-flatfile.txt.gz", 41, "labels", 41),
    ],
)
def test_real_files_read_whole(name, rows, field, filled):
    proteins = release_in(name).proteins
    assert (len(proteins), sum(bool(getattr(protein, field)) for protein in proteins)) == (rows, filled)


@needs_full_data
def test_all_of_gpcrdb_survives_the_service(http, upstream):
    release = release_in("gpcrdb/all-species.tsv.gz")
    upstream.serve(release)
    assert Gpcrdb(http, upstream.url).download(None).proteins == release.proteins


@needs_full_data
@pytest.mark.parametrize("month", ["2016-09", "2017-03", "2023-03"])
def test_recorded_gpcrdb_answers(http, upstream, month):
    upstream.fail("/proteinfamily/$", gpcrdb_answer(f"proteinfamily-{month}"))
    upstream.fail("/proteins/", faults.empty_list)
    upstream.fail("/proteins/001_002/", gpcrdb_answer("proteins-001_002_022_002"))
    release = Gpcrdb(http, upstream.url).download(None)
    human = next(protein for protein in release.proteins if protein.key == "P41145")
    assert human.labels == ("Class A (Rhodopsin)", "Peptide receptors", "Opioid receptors", "κ receptor")
    assert (human.entry_name, human.gene, len(human.sequence)) == ("oprk_human", "OPRK1", 380)
    assert (len(release.proteins), sum(protein.reviewed for protein in release.proteins)) == (62, 5)
    assert {family.slug[0] for family in release.families} == {"0"}


@needs_full_data
def test_the_recorded_protein_of_2026_is_placed_by_its_name(http, upstream):
    responses = FULL_DATA / "gpcrdb" / "responses"
    tree = (
        (responses / "proteinfamily-2023-03.json")
        .read_bytes()
        .replace(b"Class A orphans", b"Orphan receptors")
    )
    upstream.fail("/proteinfamily/$", faults.body(tree))
    upstream.fail("/proteins/", faults.empty_list)
    upstream.fail(
        "/proteins/001_011/", faults.body(b"[%b]" % (responses / "protein-gpr52-2026.json").read_bytes())
    )
    (protein,) = Gpcrdb(http, upstream.url).download(None).proteins
    assert protein.labels == ("Class A (Rhodopsin)", "Orphan receptors", "Orphan receptors", "GPR52")
    assert (protein.key, protein.gene, protein.name) == ("Q9Y2T5", "GPR52", "")


@needs_full_data
def test_recorded_uniprot_pages(http, upstream):
    upstream.fail("query=FUBP3", uniprot_answer("search-page-1", upstream))
    upstream.fail("cursor=1bq1", uniprot_answer("search-page-2", upstream))

    def page(query):
        fields = ("accession", "id", "gene_primary")
        return http.get(f"{upstream.url}/uniprotkb/search?{query}", lambda answer: page_of(answer, fields))

    first = page("query=FUBP3")
    second = page(first.next_query)
    assert first[:3] == second[:3] == ("2022_05", datetime.date(2022, 12, 14), 999)
    assert len({row[0] for row in first.rows + second.rows}) == 999
    assert second.next_query == ""
    with pytest.raises(SourceError, match="unexpected header"):  # it has only three of our columns
        Uniprot(http, upstream.url, "FUBP3").download(None)


@needs_full_data
def test_recorded_look_ups(http, upstream):
    upstream.fail("/search", uniprot_answer("search-inactive-P62988-2026-03", upstream))
    upstream.fail("/C0H4F3", uniprot_answer("entry-deleted-C0H4F3-2026-04", upstream))
    upstream.fail("/Q99999", uniprot_answer("error-400-bad-accession-2026-01", upstream))
    batches = Uniprot(http, upstream.url, "").look_up(["P62988", "C0H4F3", "Q99999"])
    assert {lookup for batch in batches for lookup in batch} == {
        Lookup("P62988", "demerged", ("P0CG47", "P0CG48", "P62979", "P62987")),
        Lookup("C0H4F3", "deleted", reason="Deleted from sequence source (ENSEMBL)"),
        Lookup("Q99999", "unknown"),
    }
