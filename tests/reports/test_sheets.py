import csv
import json
from dataclasses import replace

import pytest

from gpcrwatch.records.findings import FindingKind
from gpcrwatch.records.suspects import Action, Decision, Standing
from gpcrwatch.reports import change_row, write_report
from gpcrwatch.tasks.review import read_sheet
from tests.support.reports import BETA2, NOW, hostile_report, protein, report, suspect


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_changes_and_findings_are_whole_in_both_formats(tmp_path):
    made = hostile_report()
    folder = write_report(made, tmp_path).parent
    changes = [change_row(change) for change in made.diff.changes]
    assert list(changes[0])[:5] == ["kind", "accession", "entry_name", "old", "new"]
    assert json.loads((folder / "changes.json").read_bytes()) == rows(folder / "changes.tsv") == changes
    assert json.loads((folder / "findings.json").read_bytes()) == [each.row() for each in made.suspects]
    findings = rows(folder / "findings.tsv")
    assert len(findings) == len(made.suspects)
    assert list(findings[0]) == [*made.suspects[0].row(), "decision", "right_label", "note"]
    assert {row["decision"] + row["right_label"] + row["note"] for row in findings} == {""}


def test_a_filled_in_sheet_reads_back_as_decisions(tmp_path):
    made = report(suspects=(suspect(protein(1)), suspect(protein(2))))
    sheet = write_report(made, tmp_path).with_name("findings.tsv")
    sheet.write_text(sheet.read_text().removesuffix("\t\t\n") + "confirm\tβ3\tseen\n")
    [(_, key, decision)] = read_sheet(sheet)
    assert (key, decision.action, decision.label, decision.note) == ("kP00002", "confirm", "β3", "seen")


@pytest.mark.parametrize("formula", ["=cmd|' /C calc'!A0", "@SUM(1)", "+A1", "-A1"])
def test_no_cell_of_any_sheet_is_a_formula(tmp_path, formula):
    sheets = list(write_report(hostile_report(formula), tmp_path).parent.glob("*.tsv"))
    for sheet in sheets:
        cells = [cell for row in rows(sheet) for cell in row.values()]
        assert any(formula in cell for cell in cells)
        assert not [cell for cell in cells if cell.startswith(formula)]
    assert len(sheets) == 6


def corrections(tmp_path, *suspects):
    found = rows(write_report(report(suspects=suspects), tmp_path).with_name("corrections.tsv"))
    return [(row["entry_name"], row["label"], row["right_label"], row["note"]) for row in found]


def confirmed(member, label="", **fields):
    return suspect(
        member, status=Standing.CONFIRMED, decision=Decision(Action.CONFIRM, label, "ok", NOW), **fields
    )


def test_corrections_hold_only_what_a_curator_confirmed(tmp_path):
    others = [suspect(protein(9), status=status) for status in Standing if status != Standing.CONFIRMED]
    assert corrections(tmp_path, confirmed(protein(1)), confirmed(protein(2), "β3"), *others) == [
        ("r1_human", "β1-adrenoceptor", "β2-adrenoceptor", "ok"),
        ("r2_human", "β1-adrenoceptor", "β3", "ok"),
    ]


def test_a_group_is_corrected_member_by_member_except_those_that_are_right(tmp_path):
    copies = confirmed(protein(1), "β2-adrenoceptor", kind=FindingKind.CONFLICTING_COPIES)
    copies = replace(copies, proteins=(protein(1), protein(2, BETA2), protein(3)))
    assert [name for name, *_ in corrections(tmp_path, copies)] == ["r1_human", "r3_human"]


def test_the_other_label_of_a_pair_is_not_passed_off_as_a_correction(tmp_path):
    pair = confirmed(protein(1), kind=FindingKind.INSEPARABLE_LABELS)
    assert corrections(tmp_path, pair) == [("r1_human", "β1-adrenoceptor", "", "ok")]
