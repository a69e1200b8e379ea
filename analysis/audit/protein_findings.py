"""Puts the verdicts on proteins into words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from ...records.findings import Evidence, Finding, FindingKind, Neighbour
from ...records.labels import LabelPath, shared_depth, within
from ..kmers import in_batches
from .corpus import NONE, Corpus
from .evidence import evidence_of, neighbours
from .scores import UNRELATED
from .suspicion import suspicion_of
from .verdicts import REMOTE, Trouble, Verdict, Verdicts


def describe(corpus: Corpus, verdicts: Verdicts) -> list[Finding]:
    cases = list(_cases(corpus, verdicts.verdicts))
    mislabelled = {one.hearing.entry for one in verdicts.verdicts}
    fragments = [entry for entry in verdicts.usual_lengths if entry not in mislabelled]
    batches = in_batches(lambda rows: [_findings(corpus, case) for case in cases[rows]], len(cases), 20)
    batches += in_batches(lambda rows: [_fragment(verdicts, e) for e in fragments[rows]], len(fragments), 20)
    return [finding for batch in batches for findings in batch for finding in findings]


def _cases(corpus: Corpus, verdicts: list[Verdict]) -> Iterator[list[Verdict]]:
    """Gather the verdicts that make one finding, the most suspect first."""
    shared = defaultdict(dict)
    for verdict in sorted(verdicts, key=lambda verdict: -suspicion_of(verdict.hearing)):
        entry = verdict.hearing.entry
        if verdict.trouble is Trouble.NO_SUBTYPE:
            shared[verdict.trouble, corpus.paths[entry][:-1]][entry] = verdict
        elif verdict.trouble is Trouble.STRAY_GROUP:
            shared[verdict.trouble, corpus.paths[entry], verdict.proposed][entry] = verdict
        else:
            yield [verdict]
    for by_entry in shared.values():
        for cluster in corpus.clusters(list(by_entry), REMOTE):
            yield [by_entry[entry] for entry in cluster]


def _findings(corpus: Corpus, case: list[Verdict]) -> list[Finding]:
    trouble, hearing, proposed = case[0]
    label, own = corpus.paths[hearing.entry], hearing.own.label
    keys = tuple(protein.key for verdict in case for protein in corpus.proteins[verdict.hearing.entry])
    evidence = evidence_of(corpus, hearing)
    if trouble is Trouble.STRANGER:
        best = max(evidence.neighbours, key=lambda one: within(one.labels, own) * one.identity * one.coverage)
        summary = (
            f"It resembles nothing under {own[-1]}: its best match there is no better than chance "
            f"({_likeness(best)}, over {best.coverage:.0f}% of its length). Check that it belongs at all."
        )
        score = round(1 - hearing.own.best_score / (2 * UNRELATED), 3)
        return [Finding(FindingKind.OUTLIER, (key,), label, (), score, summary, evidence) for key in keys]

    if trouble is Trouble.NO_SUBTYPE:
        parent = reduce(lambda one, other: one[: shared_depth(one, other)], [one.proposed for one in case])
        references = [one for one in evidence.neighbours if one.role == "reference"]
        summary = (
            f"No subtype fits: it is only {' and '.join(map(_likeness_and_label, references))}."
            + (f" The same holds for {_count(len(keys) - 1, 'close relative')}." if len(keys) > 1 else "")
            + (f" Label it {parent[-1]}, with no subtype." if parent else " Consider leaving it unlabelled.")
        )
        score = round(1 - max(one.identity for one in references) / 100, 3)
        return [Finding(FindingKind.NO_SUBTYPE_FITS, keys, label, parent, score, summary, evidence)]

    depth = shared_depth(own, proposed)
    score = round(suspicion_of(hearing), 3)
    comparison = _comparison(evidence, own[: depth + 1], proposed[: depth + 1])
    if trouble is Trouble.STRAY_GROUP:
        summary = (
            f"A group of near-copies labelled {own[depth]} looks like {proposed[depth]}: the first is "
            f"{comparison} Check the group as a whole."
        )
        return [Finding(FindingKind.OUTLIER, keys, label, proposed, score, summary, evidence)]
    summary = f"Probably {proposed[depth]}, not {own[depth]}: it is {comparison}"
    if hearing.copies:
        summary += f" The same label on {_count(hearing.copies, 'close relative')} was not counted for it."
    return [Finding(FindingKind.MISLABEL, (key,), label, proposed, score, summary, evidence) for key in keys]


def _comparison(evidence: Evidence, own: LabelPath, proposed: LabelPath) -> str:
    def best(branch: LabelPath) -> str:
        members = [one for one in evidence.neighbours if within(one.labels, branch)]
        return _likeness_and_label(max(members, key=lambda one: one.identity * one.coverage))

    return f"{best(proposed)}, against {best(own)}."


def _fragment(verdicts: Verdicts, entry: int) -> list[Finding]:
    corpus, usual = verdicts.corpus, verdicts.usual_lengths[entry]
    length, label = int(corpus.lengths[entry]), corpus.judged[entry]
    roles = [
        (corpus.anchors[label], "reference"),
        (verdicts.court.neighbourhoods.hits[entry, 0, 0], "nearest"),
    ]
    evidence = Evidence(neighbours(corpus, entry, [role for role in roles if role[0] not in (entry, NONE)]))
    summary = (
        f"Probably a fragment: it has {length} residues, and its relatives under {label[-1]} about {usual}."
    )
    score = round(1 - length / usual, 3)
    return [
        Finding(FindingKind.FRAGMENT, (protein.key,), protein.labels, (), score, summary, evidence)
        for protein in corpus.proteins[entry]
    ]


def _likeness(neighbour: Neighbour) -> str:
    return f"{neighbour.identity:.0f}% identical to {neighbour.entry_name or neighbour.accession}"


def _likeness_and_label(neighbour: Neighbour) -> str:
    stretch = f" over {neighbour.coverage:.0f}% of its length" if neighbour.coverage < 70 else ""
    return f"{_likeness(neighbour)} ({neighbour.labels[-1]}){stretch}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
