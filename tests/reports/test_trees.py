import io
from dataclasses import replace
from urllib.parse import unquote

import pytest
from Bio import AlignIO, Phylo
from pydantic import TypeAdapter

from gpcrwatch.records.evidence import Evidence, GeneTree, Leaf, Neighbour, pack
from gpcrwatch.reports import write_report
from tests.support.reports import BETA1, BETA2, HOSTILE, Page, protein, report, suspect

ROWS = ["MGQP-NG", "MGQPGNG", "MGAG-LV"]


def page_with(evidence, folder):
    tracked = suspect(protein(1))
    tracked = replace(tracked, finding=replace(tracked.finding, evidence=evidence))
    return Page(write_report(report(findings=(tracked,)), folder).read_text())


def downloads(page):
    links = [link for _, link in page.elements if "download" in link]
    return {link["download"]: unquote(link["href"].removeprefix("data:text/plain,")) for link in links}


def tree_of(*leaves):
    return GeneTree(leaves, (3, 3, 4, 4), (0.1, 0.05, 0.4, 0.3), pack(ROWS))


def test_a_card_shows_the_tree_and_the_hits_and_holds_both_files(tmp_path):
    tree = tree_of(
        Leaf("fish", "Danio rerio", BETA1, "member"),
        Leaf("adrb2_human", "Homo sapiens", BETA2, "reference"),
        Leaf("adrb1_human", "", BETA1, "reference"),
    )
    hit = Neighbour("P07550", "adrb2_human", "Homo sapiens", BETA2, "reference", 71.0, 98.0, 1520)
    page = page_with(Evidence(hits=(hit,), tree=tree), tmp_path)
    for words in (
        "fish D. rerio β1-adrenoceptor",
        "adrb2_human ★ H. sapiens β2-adrenoceptor",
        "71% 98% 1520",
    ):
        assert words in page.text()
    one, other, third = (
        "fish|Danio_rerio|beta1-adrenoceptor|FINDING",
        "adrb2_human|Homo_sapiens|beta2-adrenoceptor",
        "adrb1_human|beta1-adrenoceptor",
    )
    assert downloads(page) == {
        "fish.nwk": f"({third}:0.400,({one}:0.100,{other}:0.050):0.300);\n",
        "fish.fasta": f">{one}\n{ROWS[0]}\n>{other}\n{ROWS[1]}\n>{third}\n{ROWS[2]}\n",
    }


@pytest.mark.parametrize("text", [HOSTILE, "a,b):1;(\n>c", "../..", "名"])
def test_any_names_stay_text_and_match_between_the_files(tmp_path, text):
    page = page_with(Evidence(tree=tree_of(*[Leaf(text, text, (text,), "nearest")] * 3)), tmp_path)
    assert [tag for tag, _ in page.elements if tag in ("script", "img")] == ["script"]
    (name, newick), (_, fasta) = downloads(page).items()
    rows = {record.id: str(record.seq) for record in AlignIO.read(io.StringIO(fasta), "fasta")}
    assert list(rows.values()) == ROWS
    assert {leaf.name for leaf in Phylo.read(io.StringIO(newick), "newick").get_terminals()} == rows.keys()
    assert name[0].isalnum() and "/" not in name


def test_evidence_stored_with_a_map_still_loads_and_draws(tmp_path):
    stored = """{"neighbours": [{"accession": "P07550", "entry_name": "adrb2_human", "species": "",
        "labels": ["A"], "role": "reference", "identity": 91.0, "coverage": 99.0}],
        "family_map": [{"x": 0.2, "y": 0.9, "role": "suspect"}], "map_axes": ["To ADRB1", "To ADRB2"]}"""
    page = page_with(TypeAdapter(Evidence).validate_json(stored), tmp_path)
    assert "91% 99%" in page.text()
    assert "To ADRB2" in page.text()
    assert not downloads(page)
