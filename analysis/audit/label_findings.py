"""Findings about labels rather than about one protein."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from numpy.typing import NDArray

from ...records.evidence import Evidence
from ...records.findings import Finding, FindingKind
from ...records.labels import LabelPath, shared_depth, within
from ...records.proteins import Protein
from .corpus import Corpus
from .diagnoses import Diagnoses, Pairs
from .evidence import neighbours

MOST_NAMED = 5  # labels shown for one sequence


def conflicting_copies(corpus: Corpus, suspicion: NDArray) -> Iterator[Finding]:
    """One finding per sequence that stands under labels which cannot both be right."""
    for _, same in groupby(range(len(corpus)), key=corpus.sequences.__getitem__):
        # Labels are sorted, so one that merely stops short comes right before a longer one.
        same = list(same)
        entries = [
            entry
            for entry in same
            if entry == same[-1] or not within(corpus.paths[entry + 1], corpus.paths[entry])
        ]
        if len(entries) < 2:
            continue
        entries.sort(key=lambda entry: (bool(corpus.defining[entry]), -suspicion[entry]))
        worst, best = entries[0], entries[-1]
        label, proposed = corpus.paths[worst], corpus.paths[best]
        names = [corpus.paths[entry][-1] for entry in entries[:MOST_NAMED]]
        names += [f"{len(entries) - MOST_NAMED} more"] * (len(entries) > MOST_NAMED)
        summary = f"The same sequence is labelled {_listed(names)}."
        if suspicion[worst] > suspicion[best] + 0.1:
            summary += f" Its relatives favour {proposed[shared_depth(label, proposed)]}."
        roles = [(corpus.anchors[path], "reference") for path in (label, proposed)]
        roles += [(entry, "nearest") for entry in entries[1:MOST_NAMED]]
        evidence = Evidence(neighbours(corpus, worst, [role for role in roles if role[0] != worst]))
        copies = [protein for entry in entries for protein in corpus.proteins[entry]]
        keys, each = (
            tuple(one.key for one in copies),
            tuple(f"This copy is labelled {one.labels[-1]}. {summary}" for one in copies),
        )
        yield Finding(FindingKind.CONFLICTING_COPIES, keys, label, proposed, 1.0, summary, evidence, each)


def inseparable_labels(corpus: Corpus, pairs: Pairs) -> Iterator[Finding]:
    for (label, other), midway in pairs.items():
        size = len(corpus.members[label])
        (match,) = neighbours(corpus, corpus.anchors[label], [(corpus.anchors[other], "reference")])
        summary = (
            f"Overall similarity does not separate {label[-1]} from {other[-1]}: their references are "
            f"{match.identity:.0f}% identical, and {len(midway)} of the first's {size} sequences lie midway. "
            "Tell them apart by other evidence, such as key residues or the gene's locus."
        )
        yield Finding(FindingKind.INSEPARABLE_LABELS, (), label, other, round(len(midway) / size, 3), summary)


def not_judged(proteins: Sequence[Protein], diagnoses: Diagnoses) -> Iterator[Finding]:
    """One finding per parent, which names every label below it that could not be checked."""
    reasons: dict[LabelPath, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for label in sorted({protein.labels for protein in proteins if protein.labels}):
        if label not in diagnoses.corpus.members:
            reasons[label[:-1]]["No sequence to judge"].append(label[-1])
        elif label in diagnoses.loose_labels:
            reasons[label[:-1]]["Members too unlike each other to judge"].append(label[-1])
        elif label in diagnoses.rare_labels:
            reasons[label[:-1]]["Too few sequences to judge"].append(label[-1])
    for parent, names in reasons.items():
        summary = " ".join(f"{reason}: {'; '.join(names[reason])}." for reason in sorted(names))
        labels = [name for listed in names.values() for name in listed]
        label = (*parent, *labels) if len(labels) == 1 else parent
        yield Finding(FindingKind.NOT_JUDGED, (), label, (), 0.0, summary)


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
