"""A curator's own finding, confirmed as it is made."""

from sqlmodel import Session

from ..common.errors import InputError
from ..ledger.labels import find_label, names_it
from ..records.findings import Finding, FindingKind
from ..records.ledger import TrackedFinding
from ..records.proteins import GPCRDB, Protein
from ..steps import FLAGS
from ..storage.findings import load_findings, of_analysis
from ..storage.history import holders
from ..storage.releases import find_snapshot, latest_snapshots, protein_by_key
from ..storage.tables import Snapshot
from .review import Recorded, label_paths, review
from .sheet import Request
from .tracking import analysis_at, record_findings


def flag(session: Session, request: Request, source: str | None, *, new_labels: bool = False) -> Recorded:
    """Make a finding of a protein in a latest release, and confirm it."""
    if not (request.label or request.note):
        raise InputError("Say what is wrong: give the right --label, or a --note")
    snapshot, protein = _flagged_protein(session, request, source)
    paths = label_paths(session, snapshot.id)
    right = (
        find_label(request.label, paths, (), protein.labels if new_labels else None) if request.label else ()
    )
    finding = Finding(
        FindingKind.FLAGGED, (protein.key,), protein.labels, right, 1.0, "Flagged by a curator."
    )
    analysis = analysis_at(session, FLAGS, snapshot)
    flags = {each.finding.members: each for each in load_findings(session, of_analysis(analysis))}
    flags[finding.members] = TrackedFinding(finding, (protein,), snapshot.levels)
    record_findings(session, analysis, list(flags.values()))
    key = next(e.key for e in load_findings(session, of_analysis(analysis)) if e.proteins == (protein,))
    return review(session, [request._replace(identifier=key)], new_labels=new_labels)[0]


def _flagged_protein(session: Session, request: Request, source: str | None) -> tuple[Snapshot, Protein]:
    latest = [find_snapshot(session, source)] if source else latest_snapshots(session).values()
    keys = sorted(set().union(*holders(session, request.identifier)))
    found = [
        (each, protein)
        for each in latest
        for key in keys
        if (protein := protein_by_key(session, each.id, key))
    ]
    # A name's present holder comes before a past one, a source that has the label before others, then GPCRdb.
    for preferred in (
        lambda _, p: request.identifier.upper() in (p.key.upper(), p.accession.upper(), p.entry_name.upper()),
        lambda each, _: any(names_it(request.label, path) for path in label_paths(session, each.id)),
        lambda each, _: each.source == GPCRDB,
    ):
        found = [pair for pair in found if preferred(*pair)] or found
    if not found:
        raise InputError(f"No latest release holds a protein called {request.identifier!r}")
    if len(found) > 1:
        choices = ", ".join(f"{protein.key} in {each.source}" for each, protein in found)
        raise InputError(f"{request.identifier!r} may be {choices}; give its accession and --source")
    return found[0]
