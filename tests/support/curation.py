"""A history whose findings are given, so that only what the ledger does with them is tested."""

import csv
import sqlite3
from contextlib import closing

from gpcrwatch.records.findings import Finding, FindingKind
from gpcrwatch.records.ledger import Action
from gpcrwatch.records.report import StepState
from gpcrwatch.records.settings import AnalysisSettings, Presentation
from gpcrwatch.reports import write_report
from gpcrwatch.steps.step import Inputs, Product
from gpcrwatch.storage.findings import current_findings, load_findings
from gpcrwatch.storage.releases import find_snapshot, latest_snapshots
from gpcrwatch.tasks.analyse import save
from gpcrwatch.tasks.compare import derive_changes
from gpcrwatch.tasks.flag import flag
from gpcrwatch.tasks.forget import forget
from gpcrwatch.tasks.imports import import_release
from gpcrwatch.tasks.plan import Job
from gpcrwatch.tasks.report import gather
from gpcrwatch.tasks.review import review
from gpcrwatch.tasks.sheet import Request, read_sheet
from gpcrwatch.tasks.tracking import carry_confirmations
from tests.support.releases import named, revised, served

FAMILIES = ("Dopamine receptors", "Taste 1 receptors", "Adrenoceptors")
FIRST = revised(served()[0], lambda protein: protein if protein.labels[2] in FAMILIES else None, days=0)


def label_of(entry_name):
    return named(FIRST, entry_name).labels


def finding(release, names, proposed=(), kind=FindingKind.MISLABEL):
    proteins = [named(release, name) for name in names.split()]
    own = tuple(f"Evidence on {protein.entry_name}." for protein in proteins)
    keys = tuple(protein.key for protein in proteins)
    return Finding(kind, keys, proteins[0].labels, proposed, 0.9, own[0], member_summaries=own)


class Curation:
    def __init__(self, database):
        self.database, self._analyses = database, 0

    def store(self, release):
        with self.database.write() as session:
            import_release(session, release, polled=False)
        derive_changes(self.database, release.source)

    def analyse(self, *findings, step="audit", source="gpcrdb", state=StepState.DONE):
        with self.database.read() as session:
            latest = latest_snapshots(session)
        snapshot, partner = latest[source], latest.get("uniprot") if step == "crosscheck" else None
        self._analyses += 1
        inputs = Inputs(self.database, AnalysisSettings(), None, snapshot, partner)
        job = Job(step, snapshot.id, partner and partner.id)
        save(job, inputs, Product(findings, note=str(self._analyses)), state)
        self.carry()

    def carry(self):
        with self.database.write() as session:
            for snapshot in latest_snapshots(session).values():
                carry_confirmations(session, snapshot)

    def arrive(self, release, *findings, **options):
        self.store(release)
        self.analyse(*findings, **options)

    def decide(self, identifier, action, label="", note="", by="ada", new_labels=False):
        with self.database.write() as session:
            return review(
                session, [Request(identifier, Action(action), label, note, by)], new_labels=new_labels
            )[0]

    def flag(self, identifier, label="", note=""):
        with self.database.write() as session:
            return flag(session, Request(identifier, Action.CONFIRM, label, note, "ada"), None)

    def forget(self, release):
        with self.database.write() as session:
            forget(session, find_snapshot(session, release.source, release.label))
        derive_changes(self.database, release.source)

    def fill_in(self, rows):
        path = self.database.path.with_name("sheet.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return self.record(path)

    def record(self, path):
        with self.database.write() as session:
            return review(session, read_sheet(path, "grace"))

    def page(self, source="gpcrdb", label=None):
        directory = self.database.path.with_name("reports")
        with self.database.read() as session:
            snapshot = find_snapshot(session, source, label)
            return write_report(gather(session, snapshot, Presentation(directory, (), (), False)), directory)

    def sheet(self, name, source="gpcrdb", label=None):
        with self.page(source, label).with_name(f"{name}.tsv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def sql(self, query):
        with closing(sqlite3.connect(self.database.path)) as connection:
            return connection.execute(query).fetchall()

    @property
    def corrections(self):
        return [(row["entry_name"], row["right_label"], row["note"]) for row in self.sheet("corrections")]

    @property
    def current(self):
        with self.database.read() as session:
            return current_findings(session, None, everything=True)

    @property
    def statuses(self):
        return [each.status for each in self.current]

    @property
    def outcomes(self):
        with self.database.read() as session:
            return [
                each.outcome for each in sorted(load_findings(session), key=lambda e: e.id) if each.outcome
            ]
