"""Puts the verdicts on proteins into words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce

from ...records.evidence import Evidence, Neighbour
from ...records.findings import Finding, FindingKind
from ...records.labels import LabelPath, shared_depth, within
from ..kmers import in_batches
from .corpus import NONE, Corpus
from .evidence import evidence_of, neighbours
from .hearings import Court
from .scores import UNRELATED
from .verdicts import REMOTE, Trouble, Verdict, Verdicts


def protein_findings(verdicts: Verdicts) -> list[Finding]:
    court, cases = verdicts.court, list(_cases(verdicts))
    fragments = sorted(verdicts.fragments.keys() - {verdict.hearing.entry for verdict in verdicts.verdicts})

    def describe(rows: slice) -> list[Finding]:
        return [finding for case in cases[rows] for finding in _WRITERS[case[0].trouble](court, case)]

    def describe_fragments(rows: slice) -> list[Finding]:
        return [
            one for entry in fragments[rows] for one in _fragment(court, entry, verdicts.fragments[entry])
        ]

    batches = in_batches(describe, len(cases), 20) + in_batches(describe_fragments, len(fragments), 20)
    return [finding for batch in batches for finding in batch]


def _cases(verdicts: Verdicts) -> Iterator[list[Verdict]]:
    """Gather the verdicts that make one finding, the most clearly rejected first."""
    corpus, alike = verdicts.corpus, defaultdict(dict)
    for verdict in sorted(verdicts.verdicts, key=lambda verdict: -verdict.hearing.margin):
        entry = verdict.hearing.entry
        if verdict.trouble is Trouble.NO_SUBTYPE:
            alike[verdict.trouble, corpus.paths[entry][:-1]][entry] = verdict
        elif verdict.trouble is Trouble.STRAY_GROUP:
            alike[verdict.trouble, corpus.paths[entry], verdict.proposed][entry] = verdict
        else:
            yield [verdict]
    for by_entry in alike.values():
        for cluster in corpus.clusters(list(by_entry), REMOTE):
            yield [by_entry[entry] for entry in cluster]


def _mislabel(court: Court, case: list[Verdict]) -> Iterator[Finding]:
    ((_, hearing, proposed),) = case
    score = round(float(court.suspicion[hearing.entry]), 3)
    evidence_for = cache(lambda species: evidence_of(court.corpus, hearing, species))
    for protein in court.corpus.proteins[hearing.entry]:
        evidence, depth = evidence_for(protein.species), shared_depth(protein.labels, proposed)
        summary = (
            f"Probably {proposed[depth]}, not {protein.labels[depth]}: "
            f"it is {_comparison(evidence, protein.labels, proposed)}."
        )
        if hearing.copies:
            summary += " Near-copies with the same label were not counted in its favour."
        yield Finding(
            FindingKind.MISLABEL, (protein.key,), protein.labels, proposed, score, summary, evidence
        )


def _stray_group(court: Court, case: list[Verdict]) -> Iterator[Finding]:
    _, hearing, proposed = case[0]
    label, evidence = court.corpus.paths[hearing.entry], evidence_of(court.corpus, hearing)
    depth = shared_depth(label, proposed)
    summary = (
        f"With its near-copies it stands apart from {label[depth]} and looks like {proposed[depth]}: it is "
        f"{_comparison(evidence, label, proposed)}. Check the group as a whole."
    )
    score = round(min(hearing.margin, 1), 3)
    yield Finding(FindingKind.OUTLIER, _keys(court.corpus, case), label, proposed, score, summary, evidence)


def _stranger(court: Court, case: list[Verdict]) -> Iterator[Finding]:
    hearing = case[0].hearing
    if hearing.rival and hearing.rival.best_score < UNRELATED:  # a chance match would only distract
        hearing = hearing._replace(rival=None)
    evidence, label = evidence_of(court.corpus, hearing), hearing.own.label
    summary = (
        f"It resembles nothing under {label[-1]}: at best it is {_best(evidence, label)}, "
        "which is no better than chance. Check that it belongs here at all."
    )
    score = round(1 - hearing.own.best_score / (2 * UNRELATED), 3)
    for protein in court.corpus.proteins[hearing.entry]:
        yield Finding(FindingKind.OUTLIER, (protein.key,), protein.labels, (), score, summary, evidence)


def _no_subtype(court: Court, case: list[Verdict]) -> Iterator[Finding]:
    hearing, keys = case[0].hearing, _keys(court.corpus, case)
    parent = reduce(lambda one, other: one[: shared_depth(one, other)], [one.proposed for one in case])
    evidence = evidence_of(court.corpus, hearing)
    references = [neighbour for neighbour in evidence.neighbours if neighbour.role == "reference"]
    summary = f"No subtype fits: it is only {' and '.join(map(_likeness, references))}."
    if len(keys) > 1:
        summary += f" Its cluster has {len(keys)} such proteins."
    summary += f" Shorten the label to {parent[-1]}." if parent else " Consider leaving it unlabelled."
    score = round(1 - max(neighbour.identity for neighbour in references) / 100, 3)
    label = court.corpus.paths[hearing.entry]
    yield Finding(FindingKind.NO_SUBTYPE_FITS, keys, label, parent, score, summary, evidence)


_WRITERS = {
    Trouble.MISLABEL: _mislabel,
    Trouble.STRAY_GROUP: _stray_group,
    Trouble.STRANGER: _stranger,
    Trouble.NO_SUBTYPE: _no_subtype,
}


def _fragment(court: Court, entry: int, usual: int) -> Iterator[Finding]:
    corpus = court.corpus
    length, label = len(corpus.sequences[entry]), corpus.paths[entry]
    roles = [(corpus.anchors[label], "reference"), (court.neighbourhoods.hits[entry, 0, 0], "nearest")]
    evidence = Evidence(neighbours(corpus, entry, [role for role in roles if role[0] not in (entry, NONE)]))
    summary = f"Probably a fragment: it has {length} residues, and its relatives about {usual}."
    score = round(1 - length / usual, 3)
    for protein in corpus.proteins[entry]:
        yield Finding(FindingKind.FRAGMENT, (protein.key,), label, (), score, summary, evidence)


def _keys(corpus: Corpus, case: list[Verdict]) -> tuple[str, ...]:
    return tuple(protein.key for verdict in case for protein in corpus.proteins[verdict.hearing.entry])


def _comparison(evidence: Evidence, label: LabelPath, proposed: LabelPath) -> str:
    depth = shared_depth(label, proposed) + 1
    return f"{_best(evidence, proposed[:depth])}, but {_best(evidence, label[:depth])}"


def _best(evidence: Evidence, branch: LabelPath) -> str:
    members = [neighbour for neighbour in evidence.neighbours if within(neighbour.labels, branch)]
    return _likeness(max(members, key=lambda neighbour: neighbour.identity * neighbour.coverage))


def _likeness(neighbour: Neighbour) -> str:
    name = neighbour.entry_name or neighbour.accession
    stretch = f" over {neighbour.coverage:.0f}% of its length" if neighbour.coverage < 70 else ""
    return f"{neighbour.identity:.0f}% identical to {name} ({neighbour.labels[-1]}){stretch}"
