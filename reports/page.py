"""The report of one release: a self-contained page, with its whole lists beside it."""

from pathlib import Path

from ..records.report import Report
from . import appendix, gene_models, logos, plots
from .cards import Findings
from .changes import Changes, largest
from .corrections import for_services
from .edits import in_place
from .folder import writing
from .names import uniprot_url
from .overview import Overview
from .paths import INDEX, PAIRS, report_path
from .rendering import render
from .search import SearchIndex
from .sheets import SHEETS, write_sheets

MOST_ROWS = 250  # of any one table in the page


def write_report(report: Report, directory: Path, *, pair: bool = False) -> Path:
    """Write the page and its sheets. A `pair` of releases that are no neighbours gets its own folder."""
    against = report.previous.label if pair and report.previous else None
    path = report_path(directory, report.release.source, report.release.label, against)
    overview, changes = Overview(report), Changes(report)
    with writing(path.parent) as folder:
        write_sheets(report, changes, folder)
        # The page comes last, so that every file it links to is there.
        page = render(
            "report.html",
            report=report,
            overview=overview,
            names=overview.names,
            findings=Findings(overview),
            changes=changes,
            search_index=SearchIndex(report, changes).packed(),
            corrections=for_services(report),
            index="../" * len(path.parent.relative_to(directory).parts) + INDEX,
            edited_sheets=sorted(file.name for file in path.parent.glob("findings.edited-*.tsv")),
            most_rows=MOST_ROWS,
            appendix=appendix,
            logos=logos,
            plots=plots,
            gene_models=gene_models,
            in_place=in_place,
            largest=largest,
            uniprot_url=uniprot_url,
        )
        folder.write(path.name, page)
    return path


def remove_report(directory: Path, source: str, label: str) -> None:
    """Delete what was written for a release. A sheet that was edited there is kept."""
    own = report_path(directory, source, label).parent
    pages = [*own.rglob("report.html"), *own.parent.glob(f"*/{PAIRS}/{own.name}/report.html")]
    for page in pages:
        with writing(page.parent) as folder:
            folder.write_form("findings.tsv", "")
            for name in (page.name, *SHEETS):
                page.with_name(name).unlink(missing_ok=True)
