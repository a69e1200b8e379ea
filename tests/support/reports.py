"""Reports to draw, built from small releases by the real diff."""

import datetime
from dataclasses import replace
from html.parser import HTMLParser

from gpcrwatch.analysis.diff import diff
from gpcrwatch.records.evaluation import (
    BinaryScore,
    BinaryScores,
    ClassScore,
    Confusion,
    Evaluation,
    Score,
    SetAside,
    SystematicError,
    VoteConsistency,
)
from gpcrwatch.records.evidence import Evidence, MapPoint, Neighbour, Vote
from gpcrwatch.records.findings import Finding, FindingKind
from gpcrwatch.records.kinds import KINDS
from gpcrwatch.records.labels import GPCRDB_LEVELS, plain
from gpcrwatch.records.ledger import Action, Decision, Outcome, Status, TrackedFinding
from gpcrwatch.records.lookups import Lookup
from gpcrwatch.records.motifs import Motif, Motifs, MotifSequence, Site
from gpcrwatch.records.proteins import Family, Protein, Release
from gpcrwatch.records.report import (
    BranchEvaluation,
    PastScore,
    Report,
    Results,
    ScreenComparison,
    StepInfo,
    StepState,
    StepSummary,
)
from gpcrwatch.reports import write_report
from gpcrwatch.steps import STEPS

NOW = datetime.datetime(2026, 9, 23, 3, 17, tzinfo=datetime.UTC)
ADRENO = ("Class A", "Aminergic", "Adrenoceptors")
BETA1, BETA2 = (*ADRENO, "β1-adrenoceptor"), (*ADRENO, "β2-adrenoceptor")
PTH1 = ("Class B1", "Peptide", "Parathyroid hormone receptors", "PTH1 receptor")
SEQUENCE = (
    "MGQPGNGSAFLLAPNRSHAPDHDVTQQRDEVWVVGMGIVMSLIVLAIVFGNVLVITAIAKFERLQTVTNYFITSLACADLVMGLAVVPFGAAHILMKMW"
)
RAW_NAMES = {plain(raw): raw for raw in (f"&beta;<sub>{n}</sub>-adrenoceptor" for n in (1, 2))}


def protein(number, labels=BETA1, **fields):
    accession = f"P{number:05}"
    return Protein(accession, accession, f"r{number}_human", "Homo sapiens", labels, SEQUENCE)._replace(
        **fields
    )


def release(proteins, label="2026-09-22", source="gpcrdb"):
    paths = sorted({p.labels[:depth] for p in proteins for depth in range(1, len(p.labels) + 1)})
    families = tuple(Family(path, RAW_NAMES.get(path[-1], path[-1])) for path in paths)
    return Release(source, label, NOW.date(), GPCRDB_LEVELS, tuple(sorted(proteins)), families)


def step(name, state=StepState.DONE, note=""):
    return StepSummary(
        STEPS[name],
        state,
        note,
        {"seed": 7, "evaluate": {"descriptors": ["aac", "acc"]}},
        {"gpcrwatch": "0.1.0"},
    )


def evidence(text="adrb2_human"):
    roles = ("suspect", "label", "proposed", "other")
    return Evidence(
        neighbours=(Neighbour("P07550", text, text, BETA2, "reference", 91.0, 99.0),),
        votes=(Vote(text, BETA2, 0.9),),
        family_map=tuple(MapPoint(index, index % 2, role) for index, role in enumerate(roles)),
        map_axes=(text, text),
        helices=((33, 58),),
        hydropathy=(-1.0, 2.0, 0.5),
    )


def suspect(member, kind=FindingKind.MISLABEL, proposed=BETA2, summary="It is closer to β2.", **fields):
    finding = Finding(kind, (member.key,), member.labels, proposed, 0.9, summary, evidence())
    step = "audit" if KINDS[kind].about_label or kind == FindingKind.FRAGMENT else "screen"
    return replace(
        TrackedFinding(finding, (member,), GPCRDB_LEVELS, f"k{member.key}", "gpcrdb", step), **fields
    )


def report(new=None, old=None, **fields):
    """By default, ten receptors of which one is new."""
    if new is None:
        new, old = (
            release([protein(n) for n in range(10)]),
            release([protein(n) for n in range(9)], "2026-01-01"),
        )
    made = Report(
        release=new,
        previous=old,
        scope_changed=False,
        diff=diff(old, new),
        steps=(step("audit"),),
        findings=(),
        closed=(),
        lookups={},
        results=Results(),
        score_trend=(),
        command=("gpcrwatch",),
        sample=False,
        rendered_at=NOW,
    )
    return replace(made, **fields)


class Page(HTMLParser):
    """What a reader without scripts gets: the elements, and the text within each one that has an id."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._open, self._text = [], [], {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        if tag not in ("meta", "link", "br", "input"):
            self._open.append((tag, dict(attrs).get("id")))

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag
        if tag not in ("sub", "sup", "i", "b", "a", "code"):
            self.handle_data(" ")

    def handle_data(self, data):
        if not any(tag in ("style", "script") for tag, _ in self._open):
            for name in {None, *(name for _, name in self._open)}:
                self._text.setdefault(name, []).append(data)

    def text(self, within=None):
        return " ".join("".join(self._text[within]).split())

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]


HOSTILE = "</script></title><img src=x onerror=alert(1)>\"'`$(touch pwned)\r\nBcc: x{{7*7}}"


def hostile_report(text=HOSTILE):
    """A report with `text` wherever a service or a user can put some."""
    one, other = (f"{text}1", f"{text}2"), (f"{text}3", f"{text}4")
    fields = {"entry_name": text, "species": text, "name": text, "gene": text}
    victim = Protein(text, text, labels=other, sequence=SEQUENCE, **fields)
    kept = [protein(n, labels) for n, labels in enumerate([one, other] * 3)]
    old = release(
        [*kept, victim._replace(labels=one, gene="g", entry_name="e", sequence=f"{SEQUENCE}W")],
        f"{text}old",
        text,
    )
    new = replace(
        release([*kept, victim, protein(9, one, **fields)], text, text), scope=text, levels=(text,) * 2
    )
    decision = Decision(Action.CONFIRM, NOW, text, text, one, text, summary=text)
    suspects = tuple(
        TrackedFinding(
            Finding(kind, (text,), other, one, 0.5, text, evidence(text)),
            *(
                (victim,),
                new.levels,
                f"-{text}{kind}{status}",
                text,
                "audit",
                status,
                text,
                (decision,),
                Outcome.FIXED,
            ),
        )
        for kind in FindingKind
        for status in Status
    )
    return report(
        new,
        old,
        findings=suspects,
        closed=suspects[:2],
        steps=tuple(
            StepSummary(StepInfo(name, text, text), state, text, {text: text}, {text: text})
            for name, state in zip(["audit", *"bcde"], StepState, strict=True)
        ),
        lookups={text: Lookup(text, "active", gene=text, name=text)},
        results=results(text, text),
        score_trend=tuple(PastScore(f"{text}{n}", text, Score(text, "svm", 1, 1, 1)) for n in range(2)),
        command=("gpcrwatch", "--config", text),
    )


def results(key, text="aac"):
    """The papers' results, in which König's analysis selects the protein `key`."""
    score = Score(text, "svm", 0.99, 0.98, 0.97)
    evaluation = Evaluation(
        labels=(text, "other"),
        sizes=(6, 5),
        descriptors=(text,),
        repeats=100,
        scores=(score,),
        grouped_scores=(replace(score, mcc=0.751),),
        classes=(ClassScore(text, "svm", text, 6, 1, 1, 1, 1),),
        confusions=(Confusion(text, "svm", ((5, 1), (0, 5))),),
        errors=(SystematicError(key, key, key, text, "other", text, 93.0, 0.25, -71.0, True, True),),
        agreement=(),
        vote_consistency=(VoteConsistency(text, text, 0.8),),
        forest_errors=(),
        set_aside=(SetAside("class", text, text),),
    )
    ours, liao = (BinaryScore(10, 90, 0.9, 1, 0.99, 0.95, mcc, 1) for mcc in (0.987, 0.654))
    column = (0.81, *[0.01] * 19)
    motifs = Motifs(
        (Motif(text, 6, 1, -20.0, True, (column,) * 6),),
        (MotifSequence(key, key, text, 100, (Site(0, 11),)),),
        (text,),
    )
    comparison = ScreenComparison(BinaryScores((ours,), ours), BinaryScores((liao,), liao), (text,))
    return Results((BranchEvaluation((text,), evaluation),), comparison, motifs)


def drawn(report, directory):
    return Page(write_report(report, directory).read_text(encoding="utf-8"))
