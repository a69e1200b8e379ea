"""Puts the diagnoses of proteins into words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce

from ...records.evidence import Evidence, Neighbour
from ...records.findings import Finding, FindingKind
from ...records.labels import LabelPath, shared_depth, within
from ..kmers import in_batches
from .comparisons import AlignmentEvidence
from .corpus import NONE, Corpus
from .diagnoses import REMOTE, Diagnoses, Diagnosis, Error
from .evidence import evidence_of, neighbours
from .scores import UNRELATED


def protein_findings(diagnoses: Diagnoses) -> list[Finding]:
    aligned, groups = diagnoses.aligned, list(_groups(diagnoses))
    fragments = sorted(
        diagnoses.fragments.keys() - {diagnosis.comparison.entry for diagnosis in diagnoses.diagnoses}
    )

    def describe(rows: slice) -> list[Finding]:
        return [finding for group in groups[rows] for finding in _WRITERS[group[0].error](aligned, group)]

    def describe_fragments(rows: slice) -> list[Finding]:
        return [
            one for entry in fragments[rows] for one in _fragment(aligned, entry, diagnoses.fragments[entry])
        ]

    batches = in_batches(describe, len(groups), 20) + in_batches(describe_fragments, len(fragments), 20)
    return [finding for batch in batches for finding in batch]


def _groups(diagnoses: Diagnoses) -> Iterator[list[Diagnosis]]:
    """Gather the diagnoses that make one finding, the most clearly rejected first."""
    corpus, alike = diagnoses.corpus, defaultdict(dict)
    for diagnosis in sorted(diagnoses.diagnoses, key=lambda diagnosis: -diagnosis.comparison.margin):
        entry = diagnosis.comparison.entry
        if diagnosis.error is Error.NO_SUBTYPE:
            alike[diagnosis.error, corpus.paths[entry][:-1]][entry] = diagnosis
        elif diagnosis.error is Error.STRAY_GROUP:
            alike[diagnosis.error, corpus.paths[entry], diagnosis.proposed][entry] = diagnosis
        else:
            yield [diagnosis]
    for by_entry in alike.values():
        for cluster in corpus.clusters(list(by_entry), REMOTE):
            yield [by_entry[entry] for entry in cluster]


def _mislabel(aligned: AlignmentEvidence, group: list[Diagnosis]) -> Iterator[Finding]:
    ((_, comparison, proposed),) = group
    score = round(float(aligned.suspicion[comparison.entry]), 3)
    evidence_for = cache(lambda species: evidence_of(aligned.corpus, comparison, species))
    for protein in aligned.corpus.proteins[comparison.entry]:
        evidence, depth = evidence_for(protein.species), shared_depth(protein.labels, proposed)
        summary = (
            f"Probably {proposed[depth]}, not {protein.labels[depth]}: "
            f"it is {_contrast(evidence, protein.labels, proposed)}."
        )
        if comparison.copies:
            summary += " Near-copies with the same label were not counted in its favour."
        yield Finding(
            FindingKind.MISLABEL, (protein.key,), protein.labels, proposed, score, summary, evidence
        )


def _stray_group(aligned: AlignmentEvidence, group: list[Diagnosis]) -> Iterator[Finding]:
    _, comparison, proposed = group[0]
    label, evidence = aligned.corpus.paths[comparison.entry], evidence_of(aligned.corpus, comparison)
    depth = shared_depth(label, proposed)
    summary = (
        f"With its near-copies it stands apart from {label[depth]} and looks like {proposed[depth]}: it is "
        f"{_contrast(evidence, label, proposed)}. Check the group as a whole."
    )
    score = round(min(comparison.margin, 1), 3)
    keys, each = _keys(aligned.corpus, group), _member_summaries(aligned.corpus, group)
    yield Finding(FindingKind.OUTLIER, keys, label, proposed, score, summary, evidence, each)


def _unrelated(aligned: AlignmentEvidence, group: list[Diagnosis]) -> Iterator[Finding]:
    comparison = group[0].comparison
    if comparison.rival and comparison.rival.best_score < UNRELATED:  # a chance match would only distract
        comparison = comparison._replace(rival=None)
    evidence, label = evidence_of(aligned.corpus, comparison), comparison.own.label
    summary = (
        f"It resembles nothing under {label[-1]}: at best it is {_best(evidence, label)}, "
        "which is no better than chance. Check that it belongs here at all."
    )
    score = round(1 - comparison.own.best_score / (2 * UNRELATED), 3)
    for protein in aligned.corpus.proteins[comparison.entry]:
        yield Finding(FindingKind.OUTLIER, (protein.key,), protein.labels, (), score, summary, evidence)


def _no_subtype(aligned: AlignmentEvidence, group: list[Diagnosis]) -> Iterator[Finding]:
    comparison, keys = group[0].comparison, _keys(aligned.corpus, group)
    parent = reduce(lambda one, other: one[: shared_depth(one, other)], [one.proposed for one in group])
    evidence = evidence_of(aligned.corpus, comparison)
    references = [neighbour for neighbour in evidence.neighbours if neighbour.role == "reference"]
    summary = f"No subtype fits: it is only {' and '.join(map(_likeness, references))}."
    if len(keys) > 1:
        summary += f" Its cluster has {len(keys)} such proteins."
    summary += f" Shorten the label to {parent[-1]}." if parent else " Consider leaving it unlabelled."
    score = round(1 - max(neighbour.identity for neighbour in references) / 100, 3)
    label = aligned.corpus.paths[comparison.entry]
    each = _member_summaries(aligned.corpus, group)
    yield Finding(FindingKind.NO_SUBTYPE_FITS, keys, label, parent, score, summary, evidence, each)


_WRITERS = {
    Error.MISLABEL: _mislabel,
    Error.STRAY_GROUP: _stray_group,
    Error.UNRELATED: _unrelated,
    Error.NO_SUBTYPE: _no_subtype,
}


def _fragment(aligned: AlignmentEvidence, entry: int, usual: int) -> Iterator[Finding]:
    corpus = aligned.corpus
    length, label = len(corpus.sequences[entry]), corpus.paths[entry]
    roles = [(corpus.anchors[label], "reference"), (aligned.neighbourhoods.hits[entry, 0, 0], "nearest")]
    evidence = Evidence(neighbours(corpus, entry, [role for role in roles if role[0] not in (entry, NONE)]))
    summary = f"Probably a fragment: it has {length} residues, and its relatives about {usual}."
    score = round(1 - length / usual, 3)
    for protein in corpus.proteins[entry]:
        yield Finding(FindingKind.FRAGMENT, (protein.key,), label, (), score, summary, evidence)


def _keys(corpus: Corpus, group: list[Diagnosis]) -> tuple[str, ...]:
    return tuple(
        protein.key for diagnosis in group for protein in corpus.proteins[diagnosis.comparison.entry]
    )


def _member_summaries(corpus: Corpus, group: list[Diagnosis]) -> tuple[str, ...]:
    summaries = []
    for _, (entry, own, rival, *_), _ in group:
        references = neighbours(corpus, entry, [(one.reference, "reference") for one in (rival, own) if one])
        summaries += [f"It is {' and '.join(map(_likeness, references))}."] * len(corpus.proteins[entry])
    return tuple(summaries) if len(summaries) > 1 else ()


def _contrast(evidence: Evidence, label: LabelPath, proposed: LabelPath) -> str:
    depth = shared_depth(label, proposed) + 1
    return f"{_best(evidence, proposed[:depth])}, but {_best(evidence, label[:depth])}"


def _best(evidence: Evidence, branch: LabelPath) -> str:
    members = [neighbour for neighbour in evidence.neighbours if within(neighbour.labels, branch)]
    return _likeness(max(members, key=lambda neighbour: neighbour.identity * neighbour.coverage))


def _likeness(neighbour: Neighbour) -> str:
    name = neighbour.entry_name or neighbour.accession
    stretch = f" over {neighbour.coverage:.0f}% of its length" if neighbour.coverage < 70 else ""
    return f"{neighbour.identity:.0f}% identical to {name} ({neighbour.labels[-1]}){stretch}"
