"""Where GPCRdb and UniProt disagree. docs/methods/diff.md gives the rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from ..records.findings import Finding, FindingKind, worst_first
from ..records.labels import LabelPath, show
from ..records.lookups import Lookup
from ..records.proteins import ACCESSION, HUMAN, Protein, Release
from ..records.screening import Name, Orthology
from .diff import sequence_edits

# A deleted entry has nothing behind it any more, while a merged one only needs its accession updated.
_OBSOLETE_SCORES = {"deleted": 1.0, "demerged": 0.75, "merged": 0.5}


def to_look_up(gpcrdb: Release, uniprot: Release) -> list[str]:
    """List GPCRdb's accessions that the UniProt release lacks: reviewed first, as look-ups are bounded."""
    held = {protein.accession for protein in uniprot.proteins}
    lacking = sorted((not p.reviewed, p.accession) for p in gpcrdb.proteins if p.accession not in held)
    return list(filter(ACCESSION.fullmatch, dict.fromkeys(accession for _, accession in lacking)))


def crosscheck(
    gpcrdb: Release,
    uniprot: Release,
    lookups: Mapping[str, Lookup],
    name: Callable[[Sequence[str]], list[Name]] | None = None,
) -> list[Finding]:
    """Find unknown and obsolete accessions, differing sequences and missing GPCRs, worst first.

    With `name`, a missing GPCR's proposal is the deepest label of GPCRdb's tree that fits it.
    """
    by_accession = {protein.accession: protein for protein in uniprot.proteins if protein.accession}
    by_name = {protein.entry_name.upper(): protein for protein in uniprot.proteins if protein.entry_name}
    findings = []
    held: set[str] = set()  # the UniProt keys that GPCRdb has an entry for
    for protein in gpcrdb.proteins:
        namesake = by_name.get(protein.entry_name.upper())
        lookup = lookups.get(protein.accession)
        if twin := by_accession.get(protein.accession) if protein.accession else namesake:
            held.add(twin.key)
            if protein.sequence and twin.sequence and protein.sequence != twin.sequence:
                findings.append(_differing(protein, twin))
        elif lookup and lookup.state in _OBSOLETE_SCORES:
            findings.append(_obsolete(protein, lookup))
            held.update(heir.key for heir in _heirs(protein, lookup, by_accession))
        elif not (lookup and lookup.state == "active"):
            if lookup or (protein.accession and not ACCESSION.fullmatch(protein.accession)):
                findings.append(_unknown(protein, lookup))
            if namesake:
                held.add(namesake.key)  # most likely under an old accession, so it is not called missing
    missing = [
        protein
        for protein in uniprot.proteins
        if protein.is_gpcr and protein.reviewed is not False and protein.key not in held
    ]
    sequences = [protein.for_analysis().sequence for protein in missing]
    names = name(sequences) if name and missing else [Name()] * len(missing)
    tree = {family.path for family in gpcrdb.families}
    findings += [_missing(protein, named, tree) for protein, named in zip(missing, names, strict=True)]
    return sorted(findings, key=worst_first)


def _heirs(protein: Protein, lookup: Lookup, by_accession: Mapping[str, Protein]) -> Iterator[Protein]:
    """Give the entries that an obsolete one still stands for. A demerger also makes some that it is not."""
    for heir in filter(None, map(by_accession.get, lookup.successors)):
        same_name = protein.entry_name and protein.entry_name.upper() == heir.entry_name.upper()
        same_protein = protein.sequence and (protein.sequence, protein.species) == (
            heir.sequence,
            heir.species,
        )
        if lookup.state == "merged" or same_name or same_protein:
            yield heir


def _unknown(protein: Protein, lookup: Lookup | None) -> Finding:
    fault = "is unknown to UniProt" if lookup else "does not have the form of a UniProt accession"
    summary = f"The accession {protein.accession[:40]!r} {fault}."
    return Finding(FindingKind.UNKNOWN_ACCESSION, (protein.key,), protein.labels, (), 1.0, summary)


def _obsolete(protein: Protein, lookup: Lookup) -> Finding:
    successors = f" into {', '.join(lookup.successors)}" if lookup.successors else ""
    reason = f" ({lookup.reason})" if lookup.reason else ""
    summary = f"UniProt has {lookup.state} {protein.accession}{successors}{reason}."
    score = _OBSOLETE_SCORES[lookup.state]
    return Finding(FindingKind.OBSOLETE_ACCESSION, (protein.key,), protein.labels, (), score, summary)


def _differing(protein: Protein, twin: Protein) -> Finding:
    edits = sequence_edits(protein.sequence, twin.sequence)
    summary = f"From GPCRdb's sequence to UniProt's: {edits.summary}."
    score = round(1 - edits.identity / 100, 4)
    return Finding(FindingKind.SEQUENCE_DIFFERS, (protein.key,), protein.labels, (), score, summary)


def _missing(protein: Protein, name: Name, tree: set[LabelPath]) -> Finding:
    """The finding's label is a path of UniProt's, and its proposal one of GPCRdb's."""
    kind = "reviewed GPCR" if protein.reviewed else "GPCR"
    summary = f"UniProt lists this {kind}, and GPCRdb has no entry for it."
    proposed = max(tree & {name.path[:depth] for depth in range(len(name.path) + 1)}, key=len, default=())
    if name.receptor and proposed and proposed == name.path:
        summary += f" It belongs under {show(proposed)} (confidence {name.confidence:.2f})."
    else:
        if name.receptor:
            summary += f" Its receptor is {name.receptor}, which GPCRdb lacks too."
        elif name.orthology == Orthology.NONE and name.nearest:
            summary += " It has no human ortholog."
        elif name.runner_up:
            summary += f" Its receptor is uncertain; the likeliest is {name.runner_up}."
        if proposed:
            summary += f" The deepest label that fits is {show(proposed)}."
    score = 0.5 if protein.species == HUMAN else 0.25  # GPCRdb is built around the human receptors
    return Finding(FindingKind.MISSING_FROM_GPCRDB, (protein.key,), protein.labels, proposed, score, summary)
