"""What curators confirmed, as the maintainers of each service need it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..records.kinds import KINDS, FindingKind, claimed
from ..records.labels import show
from ..records.ledger import Action, TrackedFinding, dispute
from ..records.proteins import GPCRDB, UNIPROT
from ..records.report import Report
from .names import gpcrdb_url, uniprot_url
from .rendering import render

COLUMNS = [
    *("accession", "entry_name", "species", "kind", "level", "label", "right_label"),
    *("label_path", "evidence", "note", "confirmed", "release", "right_path", "by"),
]
SENT_COLUMNS = [*COLUMNS, "problem", "gpcrdb_url", "uniprot_url"]
CONTACTS = {GPCRDB: "https://github.com/protwis/protwis/issues", UNIPROT: "https://www.uniprot.org/contact"}

Row = dict[str, object]


class Corrections(NamedTuple):
    service: str
    rows: list[Row]

    def cover(self) -> str:
        problems = Counter(KINDS[FindingKind(row["kind"])].title for row in self.rows)
        curators = sorted({str(row["by"]) for row in self.rows} - {""})
        return render(
            "cover.txt", sheet=self, problems=problems, curators=curators, to=CONTACTS[self.service]
        )


def for_services(report: Report) -> list[Corrections]:
    """None for an imported source, whose maintainers are unknown."""
    if report.release.source not in CONTACTS:
        return []
    findings = {(each.source, each.key): each for each in (*report.findings, *report.confirmed_elsewhere)}
    return [
        Corrections(service, list(rows(report, (f for f in findings.values() if _concerns(f, service)))))
        for service in CONTACTS
    ]


def _concerns(tracked: TrackedFinding, service: str) -> bool:
    """GPCRdb takes its sequences from UniProt, so a broken one concerns both."""
    broken = claimed(tracked.finding.kind) == FindingKind.SEQUENCE_DEFECT
    return tracked.source == service or (service == UNIPROT and broken)


def rows(report: Report, findings: Iterable[TrackedFinding]) -> Iterator[Row]:
    """A row for each confirmed protein, since maintainers correct entries one by one."""
    for tracked in findings:
        own = tracked.source in ("", report.release.source)
        in_gpcrdb = tracked.source == GPCRDB and not tracked.kind.in_partner
        for protein, decision in tracked.members:
            # The members of one finding may have different labels, and some the right one.
            path = protein.labels if protein.key else tracked.finding.label
            if not decision or decision.action != Action.CONFIRM or (path and decision.right_path == path):
                continue
            level, label, _ = dispute(tracked.finding.kind, path, decision.right_path, tracked.levels)
            yield {
                "accession": protein.accession,
                "entry_name": protein.entry_name,
                "species": protein.species,
                "kind": tracked.finding.kind.value,
                "level": level,
                "label": label,
                "right_label": "".join(decision.right_path[-1:]),
                "label_path": show(path),
                "evidence": decision.summary,  # what she saw; the model may since propose another label
                "note": decision.note,
                "confirmed": decision.time.date().isoformat(),
                "release": report.release.label if own else report.latest.get(tracked.source, ""),
                "right_path": show(decision.right_path),
                "by": decision.by,
                "problem": tracked.kind.title,
                "gpcrdb_url": gpcrdb_url(protein.entry_name) if in_gpcrdb else "",
                "uniprot_url": uniprot_url(protein.accession),
            }
