"""Saving findings, and following them from one analysed release to the next."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from sqlalchemy import delete
from sqlmodel import Session, col, select

from ..records.changes import Change, ChangeKind
from ..records.findings import FindingKind
from ..records.labels import shared_depth
from ..records.suspects import Outcome, Standing, Suspect
from .analyses import previous_analysis
from .cases import Rulings, apply_ruling, cases_of, new_key
from .changes import Timeline
from .findings import evidence_format, load_doubts, of_analysis
from .releases import insert_rows, record_ids
from .tables import Analysis, Doubt, Snapshot, Subject

# The upstream changes that answer each kind of finding. A changed sequence answers any.
_REMEDIES = defaultdict(
    lambda: (ChangeKind.RELABELLED, ""),
    {
        FindingKind.MISSING_KEYWORD: (ChangeKind.ANNOTATION_CHANGED, "is_gpcr"),
        FindingKind.DOUBTFUL_KEYWORD: (ChangeKind.ANNOTATION_CHANGED, "is_gpcr"),
        FindingKind.OBSOLETE_ACCESSION: (ChangeKind.REACCESSIONED, ""),
        FindingKind.MISSING_FROM_GPCRDB: (ChangeKind.ADDED, ""),
        FindingKind.SEQUENCE_DIFFERS: (ChangeKind.SEQUENCE_CHANGED, ""),
        FindingKind.MISSING_HELICES: (ChangeKind.SEQUENCE_CHANGED, ""),
        FindingKind.NOT_GPCR_LIKE: (ChangeKind.SEQUENCE_CHANGED, ""),
        FindingKind.FRAGMENT: (ChangeKind.SEQUENCE_CHANGED, ""),
    },
)
_SEEN_BY_THE_SCREEN = {
    (ChangeKind.ADDED, ""),
    (ChangeKind.SEQUENCE_CHANGED, ""),
    (ChangeKind.ANNOTATION_CHANGED, "is_gpcr"),
    (ChangeKind.ANNOTATION_CHANGED, "fragment"),
}


def save_findings(
    session: Session, analysis: Analysis, suspects: Sequence[Suspect], raised_by: int | None
) -> None:
    """Replace an analysis's findings. Those with no past date from `raised_by`, or form a baseline."""
    snapshot = session.get_one(Snapshot, analysis.snapshot_id)
    timeline = Timeline(session, snapshot.source)
    rulings = Rulings(session, timeline, snapshot.id)
    past = _Past(session, timeline, snapshot, analysis.step)
    rows: list[Doubt] = []
    keys: set[str] = set()
    for suspect in suspects:
        forebear, judgement = past.forebear(suspect), rulings.on(suspect)
        # When a group splits, only its worst part keeps the key.
        key = forebear.key if forebear and forebear.key not in keys else new_key(snapshot.source, suspect)
        lapsed = forebear and forebear.status == Standing.DISMISSED and not judgement
        since_id = forebear.since_id if forebear and not lapsed else past.foreseen(suspect) or raised_by
        row = _row(analysis, suspect, key, since_id)
        apply_ruling(row, analysis, judgement)
        rows.append(row)
        keys.add(key)
    if not analysis.skipped:
        past.close(suspects)
    session.exec(delete(Doubt).where(of_analysis(snapshot.id, analysis.step)))
    insert_rows(session, Doubt, (row.model_dump(exclude={"id"}) for row in rows))
    ids = session.exec(
        select(Doubt.id).where(of_analysis(snapshot.id, analysis.step)).order_by(col(Doubt.id))
    )
    records = iter(record_ids(session, [protein for suspect in suspects for protein in suspect.proteins]))
    members = [
        {"doubt_id": doubt_id, "position": position, "record_id": next(records)}
        for doubt_id, suspect in zip(ids, suspects, strict=True)
        for position in range(len(suspect.proteins))
    ]
    insert_rows(session, Subject, members)


def _row(analysis: Analysis, suspect: Suspect, key: str, since_id: int | None) -> Doubt:
    finding = suspect.finding
    level, label, proposed = suspect.dispute
    return Doubt(
        snapshot_id=analysis.snapshot_id,
        step=analysis.step,
        kind=finding.kind,
        level=level,
        label=label,
        proposed=proposed,
        label_path=finding.label,
        proposed_path=finding.proposed,
        score=finding.score,
        summary=finding.summary,
        key=key,
        status=Standing.NEW,
        since_id=since_id,
        judgement_id=None,
        evidence=evidence_format().dump_json(finding.evidence, exclude_defaults=True).decode(),
    )


class _Past:
    """The step's findings on the release analysed before, and on this one if it is analysed again."""

    def __init__(self, session: Session, timeline: Timeline, snapshot: Snapshot, step: str) -> None:
        previous = previous_analysis(session, snapshot, step)
        self._timeline, self._step = timeline, step
        self._start, self._end = previous.snapshot_id if previous else snapshot.id, snapshot.id
        self._earlier = load_doubts(session, of_analysis(self._start, step)) if previous else []
        replaced = load_doubts(session, of_analysis(snapshot.id, step))
        # Where subjects repeat, the last wins: the newest analysis, and in it the worst finding.
        self._forebears = {
            subject: row
            for row, suspect in reversed(replaced + self._earlier)
            for subject in self._subjects(row, suspect)
        }
        self._changes = cache(self._changes_by_protein)

    def forebear(self, suspect: Suspect) -> Doubt | None:
        found = (self._forebears.get(case.subject) for case in cases_of(suspect))
        return next(filter(None, found), None)

    def foreseen(self, suspect: Suspect) -> int | None:
        """The earlier release, if today's model would have raised this finding on it too.

        The screen is retrained for each release, and judges a protein by nothing but its own entry.
        """
        if self._step != "screen" or self._start == self._end:
            return None
        touched = {(c.kind, c.field) for key in suspect.finding.members for _, c in self._changes()[key]}
        return self._start if touched.isdisjoint(_SEEN_BY_THE_SCREEN) else None

    def close(self, suspects: Sequence[Suspect]) -> None:
        """Note on each earlier finding what has become of it."""
        standing = {case.subject for suspect in suspects for case in cases_of(suspect)}
        for row, suspect in self._earlier:
            stands = not standing.isdisjoint(self._subjects(row, suspect))
            row.outcome = Outcome.STILL_OPEN if stands else self._fate(suspect)
            row.outcome_id = self._end

    def _subjects(self, row: Doubt, suspect: Suspect) -> list[tuple[str, object]]:
        return [
            case.carried(self._timeline, row.snapshot_id, self._end).subject for case in cases_of(suspect)
        ]

    def _changes_by_protein(self) -> dict[str, list[tuple[int, Change]]]:
        changes = defaultdict(list)
        for at in self._timeline.after(self._start, self._end):
            for change in self._timeline.changes(at):
                key = self._timeline.key(change.new_key or change.old_key, at, self._end)
                changes[key].append((at, change))
        return changes

    def _fate(self, suspect: Suspect) -> Outcome:
        finding, carry = suspect.finding, self._timeline.path
        if not finding.members:
            labels = {finding.label, finding.proposed}
            merged = any(
                c.kind == ChangeKind.FAMILY_REMOVED and c.old_path in labels for _, c in self._changes()[""]
            )
            return Outcome.FIXED if merged else Outcome.GONE
        keys = [self._timeline.key(key, self._start, self._end) for key in finding.members]
        events = [event for key in keys for event in self._changes()[key]]
        remedies = [(at, c) for at, c in events if (c.kind, c.field) == _REMEDIES[finding.kind]]
        proposed = carry(finding.proposed, self._start, self._end)
        depth = shared_depth(carry(finding.label, self._start, self._end), proposed) + 1
        if proposed and any(
            carry(c.new_path, at, self._end)[:depth] == proposed[:depth] for at, c in remedies
        ):
            return Outcome.FIXED_AS_PROPOSED
        kinds = {change.kind for _, change in events}
        if remedies or ChangeKind.SEQUENCE_CHANGED in kinds:
            return Outcome.FIXED
        return Outcome.REMOVED if ChangeKind.REMOVED in kinds else Outcome.GONE
