"""Reports to draw, built from small releases by the real diff."""

import datetime
from dataclasses import replace
from html.parser import HTMLParser

from gpcrwatch.analysis.diff import diff
from gpcrwatch.records.findings import Evidence, Finding, FindingKind, MapPoint, Neighbour, Vote
from gpcrwatch.records.labels import GPCRDB_LEVELS, plain
from gpcrwatch.records.proteins import Family, Protein, Release
from gpcrwatch.records.report import Report, Results, StepState, StepSummary
from gpcrwatch.records.suspects import Suspect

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
    return StepSummary(name, state, note, {"seed": 7}, {"gpcrwatch": "0.1.0"})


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
    return replace(Suspect(finding, (member,), GPCRDB_LEVELS, f"k{member.key}", "gpcrdb"), **fields)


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
        suspects=(),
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
        if tag not in ("meta", "link", "br"):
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
