"""Counts for each release, for the index of reports."""

from collections import Counter
from typing import Any

from sqlmodel import Session, col, func, select

from ..records.findings import FindingKind
from ..records.report import ReleaseSummary
from ..records.suspects import Outcome, Standing
from .releases import snapshots
from .tables import Analysis, Comparison, Delta, Doubt


def summaries(session: Session) -> list[ReleaseSummary]:
    def count(by: Any, *conditions: Any) -> Counter[int]:
        return Counter(dict(session.exec(select(by, func.count()).where(*conditions).group_by(by)).all()))

    listed = (
        col(Doubt.status).not_in([Standing.BASELINE, Standing.DISMISSED]),
        Doubt.kind != FindingKind.NOT_JUDGED,
    )
    changes, waiting = count(Delta.snapshot_id, Delta.field != "key"), count(Doubt.snapshot_id, *listed)
    new = count(Doubt.since_id, Doubt.status == Standing.NEW, *listed)
    fixed = count(Doubt.outcome_id, Doubt.outcome == Outcome.FIXED)
    as_proposed = count(Doubt.outcome_id, Doubt.outcome == Outcome.FIXED_AS_PROPOSED)
    compared, analysed = count(Comparison.snapshot_id), count(Analysis.snapshot_id, ~col(Analysis.skipped))
    return [
        ReleaseSummary(
            each.source,
            each.label,
            each.date,
            each.proteins,
            changes[each.id] if compared[each.id] else None,
            waiting[each.id] if analysed[each.id] else None,
            new[each.id],
            fixed[each.id] + as_proposed[each.id],
            as_proposed[each.id],
        )
        for each in snapshots(session)
    ]
