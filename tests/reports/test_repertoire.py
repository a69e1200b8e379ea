import re

import pytest

from gpcrwatch.analysis.naming.repertoire import Census
from gpcrwatch.models.screener import starter_screener
from gpcrwatch.records.proteins import Protein
from gpcrwatch.reports.repertoire import repertoire_page
from tests.support.naming import diverged, human, known

MARKUP = "<img src=x onerror=alert(1)>"


def repertoire_of(proteins):
    screener = starter_screener()
    census = Census(screener.namer.reference)
    assert [row.id for row in census.take(proteins, screener.screen)] == [one.key for one in proteins]
    return census.repertoire()


@pytest.fixture(scope="module")
def repertoire():
    adrb2 = diverged(human("ADRB2"), 0.05)
    return repertoire_of(
        [
            Protein("soluble", sequence="MKTAYIAKQRQISFVKSHFSRQ"),
            Protein(MARKUP, sequence=adrb2[:102] + adrb2[137:], gene=MARKUP),
            *(Protein(f"copy{n}", sequence=diverged(human("DRD2"), 0.05, n)) for n in range(2)),
            *(Protein(f"isoform{n}", sequence=human("DRD3") + "K" * n, gene="drd3") for n in range(2)),
            *(Protein(f"v2r{n}", sequence=diverged(known("V2R1_MOUSE"), 0.1, n)) for n in range(3)),
        ]
    )


def test_receptors_are_counted_by_gene_against_human(repertoire):
    assert (repertoire.proteins, len(repertoire.gpcrs)) == (9, 8)
    assert {one.gene: one.genes for one in repertoire.receptors if one.genes} == {
        "ADRB2": 1,
        "DRD2": 2,
        "DRD3": 1,
    }
    [dopamine] = [one for one in repertoire.families if one.family == "Dopamine receptors"]
    assert dopamine[2:] == (4, 4, 2, 5)
    assert sum(one.proteins for one in repertoire.families) == 8


def test_unnamed_relatives_are_an_expansion(repertoire):
    assert [[one.prediction.id for one in group] for group in repertoire.expansions] == [
        ["v2r0", "v2r1", "v2r2"]
    ]


def test_only_the_broken_gene_model_is_doubtful(repertoire):
    [doubtful] = [one for one in repertoire.gpcrs if one.defects]
    assert doubtful.prediction.id == MARKUP and doubtful.defects.startswith("TM3 is absent")


def test_the_page_shows_each_part_keeps_text_as_text_and_loads_nothing(repertoire):
    page = repertoire_page(repertoire, MARKUP, MARKUP)
    parts = dict(re.findall(r'<section id="(\w+)">(.*?)</section>', page, re.S))
    assert "DRD4" in parts["missing"] and "DRD2" not in parts["missing"]
    assert "copy1" in parts["duplicated"] and "isoform" not in parts["duplicated"]
    assert "v2r2" in parts["expansions"] and "TM3 is absent" in parts["doubtful"]
    assert "<img" not in page and "&lt;img" in page
    assert not re.search(r'<[^>]*(src="|href="(?!#|data:))', page)


def test_a_file_without_gpcrs_still_has_a_page():
    assert "0 GPCRs among 1 protein" in repertoire_page(
        repertoire_of([Protein("a", sequence="MKT")]), "a", ""
    )
