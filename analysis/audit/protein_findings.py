"""Findings about proteins and clades, in words."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...records.evidence import Evidence, Neighbour, Vote
from ...records.findings import Finding
from ...records.kinds import FindingKind
from ...records.labels import LabelPath, shared_depth
from ..homology import NONE
from .comparisons import Side
from .corpus import Corpus
from .diagnosis import Diagnosis
from .evidence import EvidenceGatherer, Relatives
from .placement import UNRELATED


def mislabels(diagnosis: Diagnosis, gatherer: EvidenceGatherer) -> Iterator[Finding]:
    """One finding for all the proteins that should move from one label to one other."""
    corpus, (entries, rivals, own, rival) = diagnosis.corpus, diagnosis.mislabels.compared
    chances, moves = diagnosis.mislabels.chances[entries], defaultdict(list)
    for row in np.lexsort((own.reference_score - rival.reference_score, -chances)):
        if diagnosis.mislabels.suspects[entries[row]]:
            moves[corpus.paths[entries[row]], corpus.names[rivals[row]]].append(row)
    for (label, proposed), rows in moves.items():
        members, depth = entries[rows].tolist(), shared_depth(label, proposed)
        sides = [_relatives(corpus.audited[members[0]], own, rows[0]), _relatives(proposed, rival, rows[0])]
        evidence = replace(
            gatherer.evidence(members, sides), votes=_votes(label, proposed, own, rival, rows[0])
        )
        each = _contrasts(gatherer, members, rival.best[rows], own.best[rows])
        summary = f"Probably {proposed[depth]}, not {label[depth]}: {_subject(corpus, members)} {each[0]}."
        score = round(float(chances[rows].mean()), 3)
        finding = Finding(FindingKind.MISLABEL, (), label, proposed, score, summary, evidence)
        yield _with_members(finding, corpus, members, each)


def no_subtype_fits(diagnosis: Diagnosis, gatherer: EvidenceGatherer) -> Iterator[Finding]:
    corpus = diagnosis.corpus
    for members, proposed, foreign in diagnosis.unplaced:
        if foreign:
            continue
        entry, label = members[0], corpus.paths[members[0]]
        labels = dict.fromkeys([label, *(corpus.paths[hit] for hit in gatherer.hits(entry))])
        evidence = gatherer.evidence(members, [gatherer.relatives(entry, path) for path in list(labels)[:2]])
        best, second = np.array([[*gatherer.hits(member), NONE, NONE][:2] for member in members]).T
        each = _contrasts(gatherer, members, best, second, "and")
        summary = f"No subtype fits: {_subject(corpus, members)} {each[0]}."
        summary += (
            f" The deepest label that fits is {proposed[-1]}." if proposed else " No other label fits either."
        )
        score = round(1 - max((one.identity for one in evidence.hits), default=0) / 100, 3)
        finding = Finding(FindingKind.NO_SUBTYPE_FITS, (), label, proposed, score, summary, evidence)
        yield _with_members(finding, corpus, members, each)


def outliers(diagnosis: Diagnosis, gatherer: EvidenceGatherer) -> Iterator[Finding]:
    corpus = diagnosis.corpus
    foreign = [entry for cluster in diagnosis.unplaced if cluster.foreign for entry in cluster.entries]
    for entry in foreign + diagnosis.unrelated:
        label = corpus.audited[entry] or corpus.paths[entry]
        evidence = gatherer.evidence([entry], [gatherer.relatives(entry, label)])
        best = max(evidence.neighbours, key=lambda one: one.score, default=None)
        summary = f"It resembles nothing under {label[-1]}"
        summary += f": at best it is {_likeness(best)}." if best else "."
        score = round(UNRELATED / (UNRELATED + (best.score if best else 0)), 3)
        for protein in corpus.proteins[entry]:
            text = f"{summary} Check that it belongs here at all."
            yield Finding(FindingKind.OUTLIER, (protein.key,), protein.labels, (), score, text, evidence)


def fragments(diagnosis: Diagnosis, gatherer: EvidenceGatherer) -> Iterator[Finding]:
    corpus = diagnosis.corpus
    for entry, usual in diagnosis.fragments.items():
        length = int(corpus.sequences.lengths[entry])
        evidence = Evidence(gatherer.neighbours(entry, [gatherer.relatives(entry, corpus.paths[entry])]))
        summary = f"Probably a fragment: it has {length} residues, and its relatives about {usual}."
        score = round(1 - length / usual, 3)
        for protein in corpus.proteins[entry]:
            yield Finding(FindingKind.FRAGMENT, (protein.key,), protein.labels, (), score, summary, evidence)


def _with_members(finding: Finding, corpus: Corpus, members: list[int], each: list[str]) -> Finding:
    rows = [
        (protein.key, f"It is {text}.")
        for entry, text in zip(members, each, strict=True)
        for protein in corpus.proteins[entry]
    ]
    keys, summaries = zip(*rows, strict=True)
    return replace(finding, members=keys, member_summaries=summaries if len(keys) > 1 else ())


def _subject(corpus: Corpus, members: list[int]) -> str:
    proteins = [protein for entry in members for protein in corpus.proteins[entry]]
    species = len({protein.species for protein in proteins})
    origin = f" from {species} species" if species > 1 and all(one.species for one in proteins) else ""
    return "it is" if len(proteins) == 1 else f"the first of these {len(proteins)} proteins{origin} is"


def _relatives(label: LabelPath, side: Side, row: int) -> Relatives:
    return Relatives(
        label, int(side.reference[row]), [one for one in side.neighbours[row].tolist() if one != NONE]
    )


def _contrasts(
    gatherer: EvidenceGatherer, members: list[int], ones: NDArray, others: NDArray, joint: str = "but"
) -> list[str]:
    """Say for each member how like its entry among `ones` it is, and how like its entry among `others`."""
    pairs = [
        (member, int(other))
        for member, *two in zip(members, ones, others, strict=True)
        for other in two
        if other != NONE
    ]
    found = gatherer.aligned(
        [member for member, _ in pairs], [other for _, other in pairs], [""] * len(pairs)
    )
    parts = defaultdict(list)
    for (member, _), neighbour in zip(pairs, found, strict=True):
        parts[member].append(_likeness(neighbour))
    return [f", {joint} ".join(parts[member]) or "like no reference" for member in members]


def _likeness(neighbour: Neighbour) -> str:
    name = neighbour.entry_name or neighbour.accession
    stretch = f" over {neighbour.coverage:.0f}% of its length" if neighbour.coverage < 70 else ""
    return f"{neighbour.identity:.0f}% identical to {name} ({neighbour.labels[-1]}){stretch}"


def _votes(label: LabelPath, proposed: LabelPath, own: Side, rival: Side, row: int) -> tuple[Vote, ...]:
    """Each model's support is the winner's share of what it gives to the two labels."""
    models = {
        "3-mer ridge regression": (own.support, rival.support),
        "nearest by alignment": (own.best_score, rival.best_score),
        "reference by alignment": (own.reference_score, rival.reference_score),
    }
    votes = []
    for model, outputs in models.items():
        keep, change = (max(float(output[row]), 0) for output in outputs)
        share = max(keep, change) / (keep + change or 1)
        votes.append(Vote(model, proposed if change > keep else label, round(share, 2)))
    return tuple(votes)
