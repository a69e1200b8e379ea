"""Compare GPCRdb's latest release with UniProt's."""

from ..analysis.crosscheck import crosscheck, to_look_up
from ..common.errors import TooLittleData
from ..records.findings import FindingKind
from ..records.lookups import Lookup
from ..records.suspects import suspects_of
from ..storage.analyses import analysis_of, load_lookups, previous_analysis, save_lookups
from ..storage.releases import load_release
from ..storage.tables import Snapshot
from .step import Inputs, Product


def run(inputs: Inputs) -> Product:
    partner = inputs.partner
    if partner is None:
        raise TooLittleData("no UniProt release is stored to compare with")
    with inputs.database.read() as session:
        uniprot = load_release(session, partner)
    wanted = to_look_up(inputs.release, uniprot)
    lookups = _look_up(inputs, partner, wanted[: inputs.settings.max_lookups])
    findings = crosscheck(inputs.release, uniprot, lookups)
    theirs = [finding for finding in findings if finding.kind == FindingKind.MISSING_FROM_GPCRDB]
    ours = [finding for finding in findings if finding.kind != FindingKind.MISSING_FROM_GPCRDB]
    unchecked = sum(accession not in lookups for accession in wanted)
    why = "they are past analysis.max_lookups" if inputs.uniprot else "UniProt is not polled"
    return Product(
        suspects_of(ours, inputs.release) + suspects_of(theirs, uniprot),
        raised_by=_raised_by(inputs, partner),
        note=f"{unchecked:,} accessions were not looked up in UniProt, since {why}." if unchecked else "",
    )


def _look_up(inputs: Inputs, uniprot: Snapshot, accessions: list[str]) -> dict[str, Lookup]:
    """Ask once for each UniProt release. Each batch is saved, so a failure loses none that came before."""
    with inputs.database.read() as session:
        known = load_lookups(session, uniprot, accessions)
    if inputs.uniprot:
        for batch in inputs.uniprot.look_up([each for each in accessions if each not in known]):
            with inputs.database.write() as session:
                # An unclear answer is asked again by the next cross-check.
                save_lookups(session, uniprot, (each for each in batch if each.state != "unknown"))
            known |= {lookup.accession: lookup for lookup in batch}
    return known


def _raised_by(inputs: Inputs, partner: Snapshot) -> int | None:
    """The release whose arrival explains what is new. Without one, this cross-check is a baseline."""
    with inputs.database.read() as session:
        last = analysis_of(session, inputs.snapshot, "crosscheck")
        if last is None or last.skipped:
            last = previous_analysis(session, inputs.snapshot, "crosscheck")
        if last is None or last.settings != inputs.settings.of_step("crosscheck"):
            return None
        if session.get_one(Snapshot, last.partner_id).scope != partner.scope:
            return None
    if last.snapshot_id != inputs.snapshot.id:
        return inputs.snapshot.id
    return partner.id if last.partner_id != partner.id else None
