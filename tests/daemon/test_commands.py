"""The commands as users call them, on the demo's database and the sample files."""

import csv
import json
import os
import pty
import subprocess
from contextlib import suppress

import pytest

from gpcrwatch.reports import report_path
from tests.support.data import FULL_DATA, SAMPLE, needs_full_data, needs_gensim
from tests.support.demo import copy_of_demo
from tests.support.installation import Installation
from tests.support.releases import named, served

RECEPTORS = SAMPLE / "receptors-2025.tsv.gz"
RECEPTOR = named(served()[0], "adrb2_human")


@pytest.fixture
def demo(demo_folder, tmp_path):
    return copy_of_demo(demo_folder, tmp_path)


@pytest.fixture
def bare(tmp_path):
    return Installation(tmp_path, analysis_evaluate={"repeats": 4})


def test_the_demo_reports_the_samples_real_changes_and_suspects(demo):
    page = report_path(demo.reports, "gpcrdb", "sample-2025").read_text()
    assert all(text in page.lower() for text in ("sample data", "cml2_human", "r389g", "gpr1_caeel"))
    ran = demo.sql("SELECT step FROM analyses WHERE source = 'gpcrdb' AND is_current AND NOT skipped")
    assert sorted(step for (step,) in ran) == ["audit", "crosscheck", "evaluate", "motifs", "screen"]


def test_a_second_demo_adds_nothing_and_a_folder_in_use_is_refused(demo):
    before = demo.json("releases")
    assert "index.html" in demo("demo", demo.folder).stdout
    assert demo.json("releases") == before
    assert "touches nothing" in demo("demo", demo.reports, status=2).stderr


def test_history_follows_a_renamed_protein_through_both_sources(demo):
    rows = demo.json("history", "Gpr1_Human")
    assert rows == demo.json("history", "p46091")
    assert [(row["source"], row["entry_name"], row["label"]) for row in rows] == [
        ("gpcrdb", "gpr1_human", "GPR1"),
        ("uniprot", "GPR1_HUMAN", ""),
        ("gpcrdb", "cml2_human", "CML2"),
        ("uniprot", "CML2_HUMAN", ""),
    ]
    assert "nobody_human" in demo("history", "nobody_human", status=2).stderr


def test_diff_takes_any_two_releases_either_way_round(demo):
    forward, back = demo.json("diff", "GPCRdb"), demo.json("diff", "gpcrdb", "sample-2025", "sample-2014")
    assert [(row["old"], row["new"]) for row in forward + back if row["kind"] == "renamed"] == [
        ("gpr1_human", "cml2_human"),
        ("cml2_human", "gpr1_human"),
    ]
    assert "sample-2014, sample-2025" in demo("diff", "gpcrdb", "1999", "sample-2025", status=2).stderr


@pytest.mark.parametrize("style", ["tsv", "fasta"])
def test_import_reads_an_export_back_unchanged(demo, style):
    (path := demo.folder / "exported").write_text(demo("export", "gpcrdb", "--format", style).stdout)
    assert (
        "Nothing new"
        in demo("import", path, "--source", "gpcrdb", "--label", "again", "--date", "2026-01-01").stdout
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--source", "UniProt"], "--date"),
        (["--source", "lab", "--date", "2999-01-01"], "future"),
        (["--source", "lab"], "line 3"),
    ],
)
def test_a_refused_import_stores_nothing(bare, options, cause):
    (path := bare.folder / "twice.csv").write_text("accession,sequence\nP1,MKTL\nP1,MKVL\n")
    assert cause in bare("import", path, "--label", "v1", *options, status=2).stderr
    assert bare.json("releases") == []


def test_a_review_quiets_a_finding_and_an_ambiguous_one_lists_the_choices(demo):
    first, second = (
        row["finding"] for row in demo.json("suspects", "gpcrdb") if row["entry_name"] == "gpr1_caeel"
    )
    choices = demo("review", "GPR1_CAEEL", "dismiss", status=2).stderr
    assert first in choices and second in choices
    demo("review", first, "dismiss", "--note", "=1+1")
    demo("review", second, "confirm", "--note", "No receptor")
    statuses = {row["finding"]: row["status"] for row in demo.json("suspects")}
    assert first not in statuses and statuses[second] == "confirmed"
    assert "=1+1" in demo("history", "gpr1_caeel").stdout
    assert "Report: " in demo("run").stdout  # it shows the decisions now


def test_flag_and_review_say_what_was_recorded(demo):
    assert "nearest" in demo("flag", "adrb2_mouse", "--label", "ARDB1", status=2).stderr
    assert "--note" in demo("flag", "adrb2_mouse", status=2).stderr
    said = demo("flag", "adrb2_mouse", "--label", "ADRB1", "--by", "Ada").stdout
    assert all(text in said for text in ("flagged in gpcrdb", "1 protein: adrb2_mouse", "> ADRB1", "by Ada"))
    assert [(row["kind"], row["status"]) for row in demo.json("suspects")[:1]] == [("flagged", "confirmed")]
    demo("run")
    assert (
        "adrb2_mouse"
        in report_path(demo.reports, "gpcrdb", "sample-2025").with_name("corrections.tsv").read_text()
    )
    assert (
        "by grace"
        in demo("review", "adrb2_mouse", "dismiss", env={"LOGNAME": "grace", "SUDO_USER": ""}).stdout
    )


def test_a_filled_in_sheet_is_read_back_whole_or_not_at_all(demo):
    (findings,) = report_path(demo.reports, "gpcrdb", "sample-2025").parent.glob("*findings.tsv")
    with findings.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    def review(status):
        with (sheet := demo.folder / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows(rows)
        return demo("review", "--sheet", sheet, status=status)

    rows[0] |= {"decision": "Confirmed", "note": "seen; twice"}
    key, rows[1] = rows[1]["finding"], rows[1] | {"decision": "dismiss", "finding": "f-0"}
    assert "line 3" in review(2).stderr
    assert demo.sql("SELECT * FROM decisions") == []
    rows[1]["finding"], sizes = key, [len(row["members"].split("; ")) for row in rows]
    review(0)
    review(0)
    assert demo.sql("SELECT decision, note, count(*) FROM decisions GROUP BY 1, 2") == [
        ("confirm", "seen; twice", sizes[0]),
        ("dismiss", None, sizes[1]),
    ]


def test_report_renders_one_release_or_a_pair_beside_it(demo):
    own = report_path(demo.reports, "gpcrdb", "sample-2014")
    own.unlink()
    assert demo("report", "gpcrdb", "sample-2014").stdout.strip() == str(own) and own.exists()
    pair = demo("report", "gpcrdb", "sample-2025", "sample-2014").stdout.strip()
    assert pair == str(report_path(demo.reports, "gpcrdb", "sample-2014", "sample-2025"))


def test_a_backup_is_a_working_database(demo, tmp_path_factory):
    restored = Installation(tmp_path_factory.mktemp("restored"), storage={"database": "copy.db"})
    demo("backup", restored.folder / "copy.db")
    assert restored.json("suspects") == demo.json("suspects")


@pytest.mark.parametrize("method", ["profiles", "liao"])
def test_screen_keeps_the_order_of_its_input(demo, method):
    globin = (
        "MVHLTPEEKSAVTALWGKVNVDEVGGEALGRLLVVYPWTQRFFESFGDLSTPDAVMGNPKVKAHGKKVLGAFSDGLAHLDNLKGTFATLSELHCDKLH"
    )
    (path := demo.folder / "few.fa").write_text(
        f">z\n{globin}\n>sp|P07550|ADRB2_HUMAN\n{RECEPTOR.sequence}\n>a b\nM\n"
    )
    rows = demo.json("screen", path, "--method", method)
    assert [(row["id"], row["is_gpcr"]) for row in rows] == [("z", False), ("P07550", True), ("a", False)]


def test_a_file_without_sequences_is_not_screened(demo):
    (path := demo.folder / "ids.csv").write_text("accession,species\nP07550,Homo sapiens\n")
    assert "no sequences" in demo("screen", path, status=2).stderr


def test_screen_without_a_model_says_how_to_get_one(bare):
    assert "gpcrwatch run" in bare("screen", RECEPTORS, status=2).stderr


def test_audit_needs_no_database(bare):
    rows = bare.json("audit", RECEPTORS)
    assert "gpr1_caeel" in {row["entry_name"] for row in rows}
    assert {"kind", "accession", "level", "label", "proposed", "score"} < rows[0].keys()
    assert {row["level"] for row in bare.json("audit", RECEPTORS, "--labels", "class,receptor_family")} <= {
        "class",
        "receptor_family",
    }
    assert not bare.database.parent.exists()


def test_features_names_what_is_too_short_and_describes_the_rest(bare):
    (path := bare.folder / "few.fa").write_text(f">short\nMK\n>=long\n{RECEPTOR.sequence}\n")
    done = bare("features", path, "--descriptor", "acc")
    header, row = (line.split("\t") for line in done.stdout.splitlines())
    assert "short" in done.stderr and (row[0], len(row), header[-1]) == ("'=long", 326, "f325")


@needs_gensim
def test_prot2vec_is_trained_on_the_file_when_no_release_is_stored(bare):
    (path := bare.folder / "one.fa").write_text(f">one\n{RECEPTOR.sequence}\n")
    assert [len(row["values"]) for row in bare.json("features", path, "--descriptor", "prot2vec")] == [100]


def test_evaluate_gives_one_object(bare):
    result = json.loads(bare("evaluate", RECEPTORS, "--labels", "class", "--descriptors", "aac").stdout)
    assert [score["classifier"] for score in result["scores"]] == ["svm", "rf", "nb"]
    assert result["scores"][0]["accuracy"] > 0.9 and len(result["labels"]) == 4
    assert {"accession", "descriptor", "label", "predicted", "error_rate", "voting_ratio", "cdv"} < result[
        "errors"
    ][0].keys()
    assert "descriptors" in bare("evaluate", RECEPTORS, "--descriptors", "aaa", status=2).stderr


def test_motifs_of_the_aminergic_receptors_hold_dry(bare):
    family = [
        p for p in served()[0].proteins if p.species == "Homo sapiens" and "Aminergic receptors" in p.labels
    ]
    (path := bare.folder / "family.fa").write_text("".join(f">{p.key}\n{p.sequence}\n" for p in family))
    assert any("DRY" in row["consensus"] and row["sites"] > 20 for row in bare.json("motifs", path))


def test_a_terminal_gets_progress(bare):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        bare.command("audit", RECEPTORS), stderr=theirs, stdout=subprocess.DEVNULL, env=environment
    ):
        os.close(theirs)
        seen = b""
        with suppress(OSError):
            while chunk := os.read(ours, 1 << 16):
                seen += chunk
    os.close(ours)
    assert b"0:00:0" in seen and b"\x1b[?25h" in seen  # a clock ran, and the cursor is back


@needs_full_data
def test_history_lists_every_holder_of_a_reused_name(bare):
    for name, day in (("human-2025-10.fasta.gz", "2025-10-01"), ("human-2014-01.tsv.gz", "2014-01-01")):
        bare("import", FULL_DATA / "uniprot" / name, "--source", "human", "--label", day, "--date", day)
    for name in ("DUS2_HUMAN", "lipg_human"):
        holders = {
            row["release"]: row["protein"]
            for row in bare.json("history", name)
            if row["entry_name"] == name.upper()
        }
        assert len(set(holders.values())) == 2
