"""Counts for each release, for the index of reports."""

from collections import Counter
from typing import Any

from sqlmodel import Session, col, distinct, func, select

from ..records.ledger import Outcome, Status
from ..records.report import ReleaseSummary, StepState
from .analyses import last_ids
from .releases import snapshots
from .tables import Analysis, ChangeRow, Comparison, FindingRow


def summaries(session: Session) -> list[ReleaseSummary]:
    def count(by: Any, *conditions: Any) -> Counter[int]:
        return Counter(dict(session.exec(select(by, func.count()).where(*conditions).group_by(by)).all()))

    def findings(by: Any, *conditions: Any) -> Counter[int]:
        query = select(by, func.count(distinct(col(FindingRow.key)))).select_from(FindingRow)
        on = col(FindingRow.analysis_id) == Analysis.id
        return Counter(dict(session.exec(query.join(Analysis, on).where(*conditions).group_by(by)).all()))

    shown, is_open = col(Analysis.id).in_(last_ids(Analysis.snapshot_id)), col(FindingRow.is_open)
    shown_jointly = col(Analysis.id).in_(last_ids(Analysis.partner_id)) & col(Analysis.joint)
    waiting = findings(Analysis.snapshot_id, shown, is_open)
    new = findings(FindingRow.since_id, shown | shown_jointly, is_open, FindingRow.status == Status.NEW)
    fixed = findings(FindingRow.outcome_id, FindingRow.outcome == Outcome.FIXED)
    as_proposed = findings(FindingRow.outcome_id, FindingRow.outcome == Outcome.FIXED_AS_PROPOSED)
    changes, compared = count(ChangeRow.snapshot_id, ChangeRow.field != "key"), count(Comparison.snapshot_id)
    analysed = count(Analysis.snapshot_id, Analysis.state != StepState.SKIPPED)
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
