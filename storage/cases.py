"""A case is the thing that a curator judges. It is what ties findings and decisions together over time."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlmodel import Session, col, select

from ..common.digests import digest
from ..records.labels import LabelPath
from ..records.suspects import Action, Standing, Suspect
from .changes import Timeline
from .tables import Analysis, Doubt, Judgement


class Case(NamedTuple):
    """One kind of doubt about one protein with this label and sequence, or about labels alone."""

    kind: str
    key: str
    paths: tuple[LabelPath, ...]
    sequence: str  # its digest

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> "Case":
        kind, key, paths, sequence = stored
        return cls(kind, key, tuple(map(tuple, paths)), sequence)

    @property
    def subject(self) -> tuple[str, object]:
        """What stays the same while a finding stays open, even if the protein is edited."""
        return self.kind, self.key or self.paths

    def carried(self, timeline: Timeline, start: int, end: int) -> "Case":
        """The same case under the names of a later release."""
        paths = tuple(sorted(timeline.path(path, start, end) for path in self.paths))
        return self._replace(key=timeline.key(self.key, start, end), paths=paths)


def cases_of(suspect: Suspect) -> list[Case]:
    finding = suspect.finding
    each = [Case(finding.kind, p.key, (p.labels,), digest(p.sequence).hex()) for p in suspect.proteins]
    return each or [Case(finding.kind, "", tuple(sorted({finding.label, finding.proposed})), "")]


def new_key(source: str, suspect: Suspect) -> str:
    """The letter keeps a spreadsheet from reading a key such as 12e34 as a number."""
    subjects = [case.subject for case in cases_of(suspect)]
    return "f-" + digest(json.dumps([source, subjects, suspect.finding.label])).hex()[:10]


class Rulings:
    """The last decision on each case, under the names of one release."""

    def __init__(self, session: Session, timeline: Timeline, snapshot_id: int) -> None:
        self._last = {
            Case.from_json(case).carried(timeline, row.snapshot_id, snapshot_id): row
            for row in session.exec(select(Judgement).order_by(col(Judgement.id)))
            if timeline.reaches(row.snapshot_id, snapshot_id)
            for case in row.cases
        }

    def on(self, suspect: Suspect) -> Judgement | None:
        """A group counts as judged only while every member is, so a newcomer reopens it."""
        cases = cases_of(suspect)
        if not all(case in self._last for case in cases):
            return None
        return max((self._last[case] for case in cases), key=lambda row: row.id)


def apply_ruling(row: Doubt, analysis: Analysis, judgement: Judgement | None) -> None:
    """Set a finding's status from its decision or, lacking one, from its age."""
    row.judgement_id = judgement.id if judgement else None
    if judgement and judgement.action != Action.REOPEN:
        row.status = Standing.CONFIRMED if judgement.action == Action.CONFIRM else Standing.DISMISSED
    elif row.since_id is None and not judgement:
        row.status = Standing.BASELINE
    else:
        fresh = not judgement and row.since_id in (analysis.snapshot_id, analysis.partner_id)
        row.status = Standing.NEW if fresh else Standing.OPEN
