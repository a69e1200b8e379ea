"""Reading findings, and deciding on them."""

import logging
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from ...common.errors import InputError
from ...records.suspects import Action, Decision, Suspect
from .common import AnySource, New, Old, named_pair, reading, settings_of
from .output import Format, FormatOption, Row, print_rows

app = typer.Typer()
log = logging.getLogger(__name__)

SHOWN = ("kind", "accession", "entry_name", "level", "label", "proposed", "score")


def finding_row(suspect: Suspect) -> Row:
    evidence = suspect.finding.evidence
    details = {
        "neighbours": [vars(each) for each in evidence.neighbours],
        "votes": [vars(each) for each in evidence.votes],
    }
    return suspect.row() | {"evidence": details}


@app.command()
def suspects(
    context: typer.Context,
    source: AnySource = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Add dismissed, baseline and unjudged ones.")
    ] = False,
    style: FormatOption = Format.TABLE,
) -> None:
    """List the open findings of the latest release, worst first."""
    from ...storage.findings import current_suspects
    from ...storage.releases import find_snapshot

    with reading(settings_of(context)) as session:
        if source:
            find_snapshot(session, source)  # a mistyped source must not look like a clean one
        found = current_suspects(session, source, everything=everything)
    print_rows(map(finding_row, found), style, ("finding", "source", "status", *SHOWN))


@app.command()
def review(
    context: typer.Context,
    identifier: Annotated[
        str | None, typer.Argument(metavar="ID", help="A finding's key, or its protein.")
    ] = None,
    action: Annotated[Action | None, typer.Argument(case_sensitive=False, help="The decision.")] = None,
    label: Annotated[
        str, typer.Option(metavar="TEXT", help="The right label, if not the one proposed.")
    ] = "",
    note: Annotated[str, typer.Option(metavar="TEXT", help="Why.")] = "",
    sheet: Annotated[Path | None, typer.Option(metavar="FILE", help="A filled-in findings table.")] = None,
) -> None:
    """Record a decision on a finding, or many from a sheet."""
    from ...tasks.review import decide_on, read_sheet
    from ..installation import open_database

    settings = settings_of(context)
    if sheet and not (identifier or label or note):
        decisions = read_sheet(sheet)
    elif identifier and action and not sheet:
        decisions = [("", identifier, Decision(action, label.strip(), note.strip(), datetime.now(UTC)))]
    else:
        raise InputError("Give either an ID and one of confirm, dismiss and reopen, or --sheet FILE")
    with closing(open_database(settings)) as database:
        for decision, suspect in decide_on(database, decisions):
            print(f"{decision.action}: {suspect.caption}")


@app.command()
def report(context: typer.Context, source: AnySource = None, old: Old = None, new: New = None) -> None:
    """Render reports again: of the latest releases, of the one named, or of a pair."""
    from ...reports import write_report
    from ...storage.releases import before, find_snapshot, latest_snapshots
    from ...tasks.report import gather
    from ..index import refresh_index
    from ..installation import presentation

    settings = settings_of(context)
    with reading(settings) as session:
        if source and old and not new:
            pairs = [(None, find_snapshot(session, source, old))]
        else:
            pairs = [
                named_pair(session, name, old, new)
                for name in ([source] if source else latest_snapshots(session))
            ]
        if not pairs:
            raise InputError("No release is stored yet, so there is nothing to report on")
        for older, newer in pairs:
            apart = older is not None and [older] != before(session, newer)[:1]
            gathered = gather(session, newer, presentation(settings), older)
            print(write_report(gathered, settings.reports.directory, pair=apart))
        refresh_index(session, settings)
