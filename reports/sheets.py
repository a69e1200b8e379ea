"""The whole lists, as the TSV and JSON files beside a page."""

import dataclasses
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..common.spreadsheet import write_rows
from ..records.changes import Change, ChangeKind
from ..records.edits import Edit
from ..records.evaluation import SystematicError
from ..records.findings import Finding, FindingKind
from ..records.labels import show
from ..records.ledger import Action, TrackedFinding
from ..records.report import Report
from . import corrections
from .changes import TALLIES, Changes
from .edits import edit_rows
from .folder import Folder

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
        "species": change.species,
    }


# The columns, which a table without rows needs too.
_CHANGES = list(change_row(Change(ChangeKind.ADDED)))
_FINDINGS = list(TrackedFinding(Finding(FindingKind.MISLABEL, (), (), (), 0, ""), (), ()).row())
_FOR_THE_CURATOR = ["revision", "member_decisions", "by", "decision", "right_label", "note"]
_EDITS = ["accession", "entry_name", "species", "edit", "position", "old", "new", *Edit._fields[3:]]
_FAMILIES = ["level", "family", "old", "new", "kept", *TALLIES]
_ERRORS = ["branch", *(field.name for field in dataclasses.fields(SystematicError))]


SHEETS = (
    *("changes.tsv", "changes.json", "edits.tsv", "findings.tsv", "findings.json"),
    *("closed.tsv", "corrections.tsv", "families.tsv", "systematic-errors.tsv"),
    *(f"corrections-{service}.{suffix}" for service in corrections.CONTACTS for suffix in ("tsv", "txt")),
)


def write_sheets(report: Report, arranged: Changes, folder: Folder) -> None:
    changes = [change_row(change) for change in report.diff.changes]
    findings = [tracked.row() for tracked in report.findings]
    forms = (row | _decided(each, report) for row, each in zip(findings, report.findings, strict=True))
    folder.write("changes.tsv", _tsv(_CHANGES, changes))
    folder.write("changes.json", _json(changes))
    folder.write(
        "edits.tsv", _tsv(_EDITS, (row for change in report.diff.changes for row in edit_rows(change)))
    )
    folder.write_form("findings.tsv", _tsv(_FINDINGS + _FOR_THE_CURATOR, forms))
    folder.write("findings.json", _json(findings))
    closed = ({"outcome": tracked.outcome, **tracked.row()} for tracked in report.closed)
    folder.write("closed.tsv", _tsv(["outcome", *_FINDINGS], closed))
    folder.write("corrections.tsv", _tsv(corrections.COLUMNS, corrections.rows(report, report.findings)))
    for each in corrections.for_services(report):
        folder.write(f"corrections-{each.service}.tsv", _tsv(corrections.SENT_COLUMNS, each.rows))
        folder.write(f"corrections-{each.service}.txt", each.cover())
    folder.write("families.tsv", _tsv(_FAMILIES, _families(report, arranged)))
    folder.write("systematic-errors.tsv", _tsv(_ERRORS, _errors(report)))


def _decided(tracked: TrackedFinding, report: Report) -> dict[str, object]:
    """The decision in force. `revision` is the first decision that could have come of this row."""
    decision = tracked.decision
    if decision and decision.action != Action.REOPEN:
        return {
            "revision": f"r{min(each.id for each in tracked.decisions if each)}",
            "by": decision.by,
            "decision": decision.action.value,
            "right_label": "".join(decision.right_path[-1:]),
            "note": decision.note,
        }
    own = [f"{protein.key} {each.action}" for protein, each in tracked.members if each and not decision]
    return {"revision": f"r{report.last_decision_id + 1}", "member_decisions": own}


def _families(report: Report, changes: Changes) -> Iterator[Row]:
    levels = dict(enumerate(report.release.levels, 1))
    for path, old, new, kept in report.diff.composition:
        tallies = {what: changes.by_family[path][what] for what in TALLIES}
        compared = {"old": old, "kept": kept, **tallies} if report.previous else {}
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
