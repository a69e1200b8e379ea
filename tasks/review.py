"""Curators' decisions, from the command line or from a filled-in findings table."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from ..common.errors import InputError
from ..records.suspects import Action, Decision, Suspect
from ..sources.files import read_rows
from ..storage.database import Database
from ..storage.decisions import decide

Given = tuple[str, str, Decision]  # where it was given, and for which ID

_ACTIONS = {word: action for action in Action for word in (action.value, f"{action.value}ed")}


def read_sheet(path: Path) -> list[Given]:
    decisions: list[Given] = []
    for line, row in read_rows(path, ["finding", "decision"]):
        where, word = f"{path}, line {line}: ", row["decision"].lower()
        label, note = row.get("right_label", ""), row.get("note", "")
        if word in _ACTIONS:
            decisions.append(
                (where, row["finding"], Decision(_ACTIONS[word], label, note, datetime.now(UTC)))
            )
        elif word or label:
            raise InputError(
                f"{where}the decision must be confirm, dismiss or reopen, not {row['decision']!r}"
            )
    if not decisions:
        raise InputError(f"{path} has no row with a decision")
    return decisions


def decide_on(database: Database, decisions: Sequence[Given]) -> list[tuple[Decision, Suspect]]:
    """Record all of the decisions or, when one cannot be placed, none."""
    decided = []
    with database.write() as session:
        for where, identifier, decision in decisions:
            try:
                decided.append((decision, decide(session, identifier, decision)))
            except InputError as error:
                raise InputError(f"{where}{error}") from None
    return decided
