"""The whole lists, as the TSV and JSON files beside a page."""

import dataclasses
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..common.spreadsheet import write_rows
from ..records.changes import Change, ChangeKind
from ..records.evaluation import SystematicError
from ..records.findings import Finding, FindingKind
from ..records.labels import show
from ..records.proteins import Protein
from ..records.report import Report
from ..records.suspects import Standing, Suspect
from .folder import Folder
from .words import PAIRS_OF_LABELS

Row = Mapping[str, object]


def change_row(change: Change) -> dict[str, object]:
    """The flat fields of `diff` and of a report's table of changes."""
    return {
        "kind": change.kind.value,
        "accession": change.accession,
        "entry_name": change.entry_name,
        "old": change.old,
        "new": change.new,
        "field": change.field,
        "old_path": show(change.old_path),
        "new_path": show(change.new_path),
        "detail": change.detail,
    }


# The columns, which a table without rows needs too.
_CHANGES = list(change_row(Change(ChangeKind.ADDED)))
_FINDINGS = list(Suspect(Finding(FindingKind.MISLABEL, (), (), (), 0, ""), (), ()).row())
_FOR_THE_CURATOR = ["decision", "right_label", "note"]
_CORRECTIONS = [
    *("accession", "entry_name", "species", "kind", "level", "label", "right_label"),
    *("label_path", "evidence", "note", "confirmed", "release"),
]
_FAMILIES = ["level", "family", "old", "new", "kept"]
_ERRORS = ["branch", *(field.name for field in dataclasses.fields(SystematicError))]


def write_sheets(report: Report, folder: Folder) -> None:
    changes = [change_row(change) for change in report.diff.changes]
    findings = [suspect.row() for suspect in report.suspects]
    folder.write("changes.tsv", _tsv(_CHANGES, changes))
    folder.write("changes.json", _json(changes))
    folder.write_form("findings.tsv", _tsv(_FINDINGS + _FOR_THE_CURATOR, findings))
    folder.write("findings.json", _json(findings))
    closed = ({"outcome": suspect.outcome, **suspect.row()} for suspect in report.closed)
    folder.write("closed.tsv", _tsv(["outcome", *_FINDINGS], closed))
    folder.write("corrections.tsv", _tsv(_CORRECTIONS, _corrections(report)))
    folder.write("families.tsv", _tsv(_FAMILIES, _families(report)))
    folder.write("systematic-errors.tsv", _tsv(_ERRORS, _errors(report)))


def _corrections(report: Report) -> Iterator[Row]:
    """A row for each protein of each confirmed finding, since maintainers correct entries one by one."""
    for suspect in report.suspects:
        finding, decision = suspect.finding, suspect.decision
        if suspect.status != Standing.CONFIRMED or decision is None:
            continue
        level, _, proposed = suspect.dispute
        right_label = decision.label or ("" if finding.kind in PAIRS_OF_LABELS else proposed)
        depth = suspect.levels.index(level) + 1 if level else None
        for protein in suspect.proteins or (Protein(""),):
            # The members of one finding may have different labels, as conflicting copies do.
            path = protein.labels or finding.label
            label = path[:depth][-1] if path else ""
            if label == right_label and finding.kind in PAIRS_OF_LABELS:
                continue
            yield {
                "accession": protein.accession,
                "entry_name": protein.entry_name,
                "species": protein.species,
                "kind": finding.kind.value,
                "level": level,
                "label": label,
                "right_label": right_label,
                "label_path": show(path),
                "evidence": finding.summary,
                "note": decision.note,
                "confirmed": decision.time.date().isoformat(),
                "release": report.release.label,
            }


def _families(report: Report) -> Iterator[Row]:
    levels = dict(enumerate(report.release.levels, 1))
    for path, old, new, kept in report.diff.composition:
        compared = {"old": old, "kept": kept} if report.previous else {}
        yield {"level": levels.get(len(path)), "family": show(path), "new": new, **compared}


def _errors(report: Report) -> Iterator[Row]:
    for branch in report.results.evaluations:
        for error in branch.evaluation.errors:
            yield {"branch": show(branch.branch), **dataclasses.asdict(error)}


def _tsv(columns: Sequence[str], rows: Iterable[Row]) -> str:
    out = io.StringIO()
    write_rows(out, columns, (map(row.get, columns) for row in rows))
    return out.getvalue()


def _json(rows: Iterable[Row]) -> str:
    """An array with one object a line, which `grep` and `diff` can work with."""
    return "[" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "]\n"
