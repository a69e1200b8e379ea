"""`screen` as users call it."""

import pytest

from tests.support.installation import Installation
from tests.support.releases import named, served

GLOBIN = "MVHLTPEEKSAVTALWGKVNVDEVGGEALGRLLVVYPWTQRFFESFGDLSTPDAVMGNPKVKAHGKKVLGAFSDGLAHLDNLKGTFATLSELHCDKLH"
RECEPTOR = named(served()[0], "adrb2_human").sequence


@pytest.fixture
def bare(tmp_path):
    (tmp_path / "few.fa").write_text(f">z\n{GLOBIN}\n>sp|P07550|ADRB2_HUMAN\n{RECEPTOR}\n>a b\nM\n")
    return Installation(tmp_path)


def test_with_no_database_the_starter_names_receptors_in_the_order_of_the_file(bare):
    done = bare("screen", "few.fa", "--format", "tsv", "--report", "page.html")
    header, *rows = (line.split("\t") for line in done.stdout.splitlines())
    assert header[:7] == ["id", "is_gpcr", "score", "gpcr_class", "family", "nearest", "helices"]
    assert header[7:11] == ["receptor", "reference", "confidence", "runner_up"]
    assert [(row[0], row[1], row[8]) for row in rows] == [
        ("z", "false", ""),
        ("P07550", "true", "P07550"),
        ("a", "false", ""),
    ]
    assert all(row[-1].startswith("starter 20") for row in rows)
    assert "CC BY 4.0" in done.stderr and "CC BY 4.0" in (bare.folder / "page.html").read_text()
    assert not bare.database.parent.exists()


def test_liaos_forest_needs_a_stored_release(bare):
    assert "gpcrwatch run" in bare("screen", "few.fa", "--method", "liao", status=2).stderr


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["nowhere/page.html"], "folder that exists"),
        (["few.fa"], "overwrite"),
        (["page.html", "--method", "liao"], "names"),
    ],
)
def test_a_page_that_cannot_be_made_is_refused_at_once(bare, options, reason):
    done = bare("screen", "few.fa", "--report", *options, status=2)
    assert reason in done.stderr and not done.stdout


def test_a_file_without_sequences_is_not_screened(bare):
    (bare.folder / "ids.csv").write_text("accession,species\nP07550,Homo sapiens\n")
    assert "no sequences" in bare("screen", "ids.csv", status=2).stderr
