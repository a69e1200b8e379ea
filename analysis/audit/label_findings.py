"""Findings about labels rather than about one protein."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...records.evidence import Evidence
from ...records.findings import Finding
from ...records.kinds import FindingKind
from ...records.labels import LabelPath, shared_depth
from ...records.proteins import Protein
from .diagnosis import Diagnosis
from .evidence import EvidenceGatherer

MOST_NAMED = 5  # labels shown for one sequence


def conflicting_copies(diagnosis: Diagnosis, gatherer: EvidenceGatherer) -> Iterator[Finding]:
    """One finding per sequence that stands under labels which cannot both be right."""
    corpus = diagnosis.corpus
    suspicion = diagnosis.test.second.chances - corpus.certain
    for entries in diagnosis.conflicts:
        entries = sorted(entries, key=lambda entry: -suspicion[entry])
        worst, best = entries[0], entries[-1]
        label, other = corpus.paths[worst], corpus.paths[best]
        names = [corpus.paths[entry][-1] for entry in entries[:MOST_NAMED]]
        names += [f"{len(entries) - MOST_NAMED} more"] * (len(entries) > MOST_NAMED)
        summary = f"The same sequence is labelled {_listed(names)}."
        if suspicion[best] + 0.1 < suspicion[worst] and not diagnosis.test.second.suspects[best]:
            summary += f" The evidence favours {other[shared_depth(label, other)]}."
        evidence = gatherer.evidence(entries, [gatherer.relatives(worst, path) for path in (label, other)])
        copies = [protein for entry in entries for protein in corpus.proteins[entry]]
        keys = tuple(one.key for one in copies)
        each = tuple(
            f"This copy is labelled {corpus.paths[entry][-1]}. {summary}"
            for entry in entries
            for _ in corpus.proteins[entry]
        )
        yield Finding(FindingKind.CONFLICTING_COPIES, keys, label, other, 1.0, summary, evidence, each)


def inseparable_labels(diagnosis: Diagnosis, gatherer: EvidenceGatherer) -> Iterator[Finding]:
    corpus = diagnosis.corpus
    for (label, other), midway in diagnosis.inseparable.items():
        midway = [entry for entry in midway if corpus.audited[entry] == label]
        size = len(corpus.members[label])
        (match,) = gatherer.aligned([corpus.anchors[label]], [corpus.anchors[other]], ["reference"])
        summary = (
            f"Overall similarity does not separate {label[-1]} from {other[-1]}: their references are "
            f"{match.identity:.0f}% identical, and {len(midway)} of the first's {size} sequences lie midway. "
            "Tell them apart by other evidence, such as key residues or the gene's locus."
        )
        shown = [entry for entry in midway if not diagnosis.listed[entry]]
        sides = [gatherer.relatives(midway[0], path) for path in (label, other)]
        evidence = Evidence(tree=gatherer.evidence(shown, sides).tree if shown else None)
        score = round(len(midway) / size, 3)
        yield Finding(FindingKind.INSEPARABLE_LABELS, (), label, other, score, summary, evidence)


def not_judged(proteins: Sequence[Protein], diagnosis: Diagnosis) -> Iterator[Finding]:
    """One finding per parent, which names every label below it that could not be checked."""
    reasons: dict[LabelPath, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for label in sorted({protein.labels for protein in proteins if protein.labels}):
        if label not in diagnosis.corpus.members:
            reasons[label[:-1]]["No sequence to judge"].append(label[-1])
        elif label in diagnosis.loose_labels:
            reasons[label[:-1]]["Members too unlike each other to judge"].append(label[-1])
        elif diagnosis.corpus.is_rare(label):
            reasons[label[:-1]]["Too few sequences to judge"].append(label[-1])
    for parent, names in reasons.items():
        summary = " ".join(f"{reason}: {'; '.join(names[reason])}." for reason in sorted(names))
        labels = [name for listed in names.values() for name in listed]
        label = (*parent, *labels) if len(labels) == 1 else parent
        yield Finding(FindingKind.NOT_JUDGED, (), label, (), 0.0, summary)


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
