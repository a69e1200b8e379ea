"""Compare GPCRdb's latest release with UniProt's."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..common.english import counted, listed
from ..common.errors import TooLittleData
from ..records.lookups import Lookup
from ..records.proteins import GPCRDB, UNIPROT
from ..records.screening import Name
from .step import Inputs, Product, Step

if TYPE_CHECKING:
    from ..storage.tables import Snapshot


def run(inputs: Inputs) -> Product:
    from ..analysis.crosscheck import crosscheck, to_look_up
    from ..storage.analyses import load_lookups

    if inputs.partner is None or inputs.partner_release is None:
        raise TooLittleData("no UniProt release is stored to compare with")
    wanted = to_look_up(inputs.release, inputs.partner_release)
    asked = wanted[: inputs.settings.max_lookups]
    lookups = _look_up(inputs, inputs.partner, asked)
    missing = [accession for accession in wanted if accession not in lookups]
    unanswered = [accession for accession in asked if accession not in lookups] if inputs.uniprot else []
    notes = []
    if unanswered:
        which = f"{counted(len(unanswered), 'look-up')} ({listed(unanswered, 5)})"
        notes.append(f"UniProt gave no answer to {which}.")
    if unasked := len(missing) - len(unanswered):
        why = "they are past analysis.max_lookups" if inputs.uniprot else "UniProt is not polled"
        notes.append(f"{unasked:,} accessions were not looked up in UniProt, since {why}.")
    with inputs.database.read() as session:
        lookups |= load_lookups(session, missing)  # an older answer stands until there is a newer one
    findings = crosscheck(inputs.release, inputs.partner_release, lookups, partial(_name, inputs))
    return Product(findings, note=" ".join(notes), incomplete=bool(unanswered))


def _name(inputs: Inputs, sequences: Sequence[str]) -> list[Name]:
    """Leave the UniProt release out of the reference, since it holds the proteins that are to be named."""
    from ..analysis.naming import Namer
    from ..models.reference import stored_reference
    from ..models.starter import load_starter

    reference = stored_reference(inputs.database, [inputs.snapshot], "crosscheck")
    return Namer(reference, load_starter().weights)(sequences)


def _look_up(inputs: Inputs, uniprot: "Snapshot", accessions: list[str]) -> dict[str, Lookup]:
    """Ask once for each UniProt release. Each batch is saved, so a failure loses none that came before."""
    from ..storage.analyses import load_lookups, save_lookups

    with inputs.database.read() as session:
        known = load_lookups(session, accessions, uniprot)
    if inputs.uniprot:
        for batch in inputs.uniprot.look_up([each for each in accessions if each not in known]):
            with inputs.database.write() as session:
                save_lookups(session, uniprot, batch)
            known |= {lookup.accession: lookup for lookup in batch}
    return known


STEP = Step(
    "crosscheck",
    "Cross-check",
    "Where GPCRdb and UniProt disagree. The first cross-check is a baseline, and later reports give a card "
    "only to what is new.",
    joint=True,
    run=run,
    applies_to=lambda source: source == GPCRDB,  # it is GPCRdb that would act on the findings
    partners={GPCRDB: UNIPROT},
    settings=("max_lookups",),
)
