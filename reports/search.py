"""Every change and finding of a report, packed into its page for search.js and decide.js."""

import base64
import gzip
import json
from collections import defaultdict
from itertools import count
from urllib.parse import urlencode

from ..common.english import clip
from ..records.changes import Change
from ..records.kinds import KINDS
from ..records.labels import LabelPath, show
from ..records.ledger import Action, TrackedFinding
from ..records.proteins import HUMAN, UNIPROT, Protein
from ..records.report import Report
from ..records.selection import families_of_change
from .changes import Changes, describe
from .names import uniprot_url
from .overview import subject_name
from .titles import CHANGES, STATUSES

DETAIL_BUDGET = 4_000_000  # characters for what the changes were, shared out when there are very many
_SEEN = ("entry_name", "label_path", "proposed_path", "length")  # `review` checks that these still hold


def query(family: LabelPath = (), **facets: str) -> str:
    """What a link carries in order to list the entries behind a count."""
    return urlencode({"family": show(family), **facets} if family else facets)


class SearchIndex:
    def __init__(self, report: Report, changes: Changes) -> None:
        self._report, self._changes = report, changes
        self._paths: dict[LabelPath, int] = defaultdict(count().__next__)
        self._species: dict[str, int] = defaultdict(count().__next__)

    def packed(self) -> str:
        report, ordered = self._report, self._changes.ordered
        longest = max(min(DETAIL_BUDGET // (len(ordered) or 1), 300), 30)
        index = {
            # By column, which compresses far better than by row.
            "changes": list(zip(*(self._change(change, longest) for change in ordered), strict=True)),
            "findings": [self._finding(tracked) for tracked in report.findings],
            "labels": [self._paths[family.path] for family in report.release.families],
            "genes": self._genes(),
            "paths": list(self._paths),
            "species": list(self._species),
            "titles": {**CHANGES, **{kind: each.title for kind, each in KINDS.items()}, **STATUSES},
            "revision": report.last_decision_id + 1,
        }
        text = json.dumps(index, separators=(",", ":")).encode()
        return base64.b64encode(gzip.compress(text, 6, mtime=0)).decode()

    def _protein(self, protein: Protein, *paths: LabelPath) -> tuple[object, ...]:
        return (
            protein.entry_name or protein.key,
            protein.accession,
            int(bool(uniprot_url(protein.accession))),
            protein.gene or self._report.genes.get(protein.accession, ""),
            self._species[protein.species],
            [self._paths[path] for path in paths],
        )

    def _change(self, change: Change, longest: int) -> tuple[object, ...]:
        families = families_of_change(change, self._changes.follow)
        return (
            change.kind,
            clip(describe(change), longest),
            *self._protein(self._changes.protein(change), *families),
        )

    def _finding(self, tracked: TrackedFinding) -> dict[str, object]:
        finding, kind, decision, row = tracked.finding, tracked.kind, tracked.decision, tracked.row()
        members = [self._protein(protein, protein.labels) for protein in tracked.proteins]
        needs = ""
        if (
            kind.about_label
            and (kind.pair or not finding.proposed)
            and not (decision and decision.right_path)
        ):
            needs = "a label" if kind.pair and members else "a label or a note"
        return {
            "key": tracked.key,
            "name": subject_name(tracked),
            "kind": finding.kind,
            "status": tracked.status,
            "open": tracked.is_open,
            "score": round(finding.score, 2),
            "summary": clip(finding.summary, 400),
            "members": members
            or [self._protein(Protein(""), *filter(None, (finding.label, finding.proposed)))],
            "aboutLabel": kind.about_label,
            "needs": needs,
            "decision": decision
            and {
                "id": decision.id,
                "action": decision.action,
                "label": show(decision.right_path) if decision.action == Action.CONFIRM else "",
                "note": decision.note,
            },
            "seen": {**{name: row[name] or "" for name in _SEEN}, "members": "; ".join(finding.members)},
        }

    def _genes(self) -> dict[int, str]:
        """The human gene of each receptor, so that a symbol finds the orthologs, which GPCRdb gives none."""
        report, genes = self._report, defaultdict[int, set[str]](set)
        for release in (
            each for each in (report.release, report.previous) if each and each.source != UNIPROT
        ):
            for protein in release.proteins:
                if protein.species == HUMAN and len(protein.labels) == len(release.levels) > 1:
                    gene = protein.gene or report.genes.get(protein.accession, "")
                    genes[self._paths[protein.labels]].add(gene)
        return {path: next(iter(names)) for path, names in genes.items() if len(names) == 1}
