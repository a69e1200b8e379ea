import csv
import json

import pytest

from gpcrwatch.reports import change_row, write_report
from tests.support.reports import hostile_report


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_changes_and_findings_are_whole_in_both_formats(tmp_path):
    made = hostile_report()
    folder = write_report(made, tmp_path).parent
    changes = [change_row(change) for change in made.diff.changes]
    assert list(changes[0])[:5] == ["kind", "accession", "entry_name", "old", "new"]
    assert json.loads((folder / "changes.json").read_bytes()) == rows(folder / "changes.tsv") == changes
    assert json.loads((folder / "findings.json").read_bytes()) == [each.row() for each in made.findings]
    findings = rows(folder / "findings.tsv")
    assert len(findings) == len(made.findings)
    assert list(findings[0])[: len(made.findings[0].row())] == list(made.findings[0].row())
    assert list(findings[0])[-3:] == ["decision", "right_label", "note"]


@pytest.mark.parametrize("formula", ["=cmd|' /C calc'!A0", "@SUM(1)", "+A1", "-A1"])
def test_no_cell_of_any_sheet_is_a_formula(tmp_path, formula):
    sheets = list(write_report(hostile_report(formula), tmp_path).parent.glob("*.tsv"))
    for sheet in sheets:
        cells = [cell for row in rows(sheet) for cell in row.values()]
        assert any(formula in cell for cell in cells)
        assert not [cell for cell in cells if cell.startswith(formula)]
    assert len(sheets) == 7
