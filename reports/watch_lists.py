"""The part of a report that concerns one lab's receptors and their orthologs."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..records.changes import Change
from ..records.labels import LabelPath
from ..records.ledger import TrackedFinding
from ..records.proteins import HUMAN, UNIPROT, Protein, Release
from ..records.report import Report
from ..records.selection import is_under
from .overview import Overview


class Watched(NamedTuple):
    title: str
    changes: list[Change]
    findings: list[tuple[TrackedFinding, list[int]]]  # each with the positions of its watched members


class WatchList:
    """`releases` say who is whose ortholog. `keys` and `paths` are what the names have since become."""

    def __init__(
        self,
        names: Sequence[str],
        releases: Sequence[Release],
        keys: Collection[str],
        paths: Collection[LabelPath],
    ) -> None:
        proteins = [(release, protein) for release in releases for protein in release.proteins]
        wanted = {name.upper() for name in names}
        named = [p for _, p in proteins if p.key in keys or wanted & _names(p)]
        self._families, self._paths = names, set(paths)
        # A wrongly filed ortholog must not bring in the receptor that it is filed under.
        human = [p for p in named if p.species == HUMAN]
        covered = {name for protein in human for name in _names(protein) & wanted}
        leaders = {p.key for p in named if p.species == HUMAN or not _names(p) & covered}
        self._genes = {p.gene.upper() for _, p in proteins if p.key in leaders and p.gene}
        # UniProt's deepest level is often a whole family, so there the gene symbol tells an ortholog.
        self._paths |= {
            p.labels
            for r, p in proteins
            if p.key in leaders and r.source != UNIPROT and len(p.labels) == len(r.levels)
        } - {()}
        self._keys = {p.key for p in named}
        self._keys |= {p.key for _, p in proteins if self._holds(p.labels) or p.gene.upper() in self._genes}

    def part_of(self, report: Report, *, follow_up: bool) -> Watched:
        """A follow-up has only findings, since the changes were told."""
        changes = [
            change
            for change in (() if follow_up else report.diff.changes)
            if {change.old_key, change.new_key} & self._keys or self._concerns_family(change)
        ]
        findings = []
        for each in (each for each in report.findings if each.is_new):
            positions = [at for at, protein in enumerate(each.proteins) if protein.key in self._keys]
            labels = () if each.proteins else (each.finding.label, each.finding.proposed)
            if positions or any(map(self._holds, labels)):
                findings.append((each, positions))
        return Watched(Overview(report).title, changes, findings)

    def _holds(self, path: LabelPath) -> bool:
        branches = (path[:depth] for depth in range(1, len(path) + 1))
        return not self._paths.isdisjoint(branches) or any(is_under(path, name) for name in self._families)

    def _concerns_family(self, change: Change) -> bool:
        return not (change.old_key or change.new_key) and (
            self._holds(change.old_path) or self._holds(change.new_path)
        )


def _names(protein: Protein) -> set[str]:
    return {protein.accession.upper(), protein.entry_name.upper(), *protein.gene.upper().split("; ")}
