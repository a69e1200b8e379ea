"""The receptors that GPCRdb has numbered. README.md says whose data they are."""

import csv
import gzip
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ...records.gene_models import Segment
from ..homology import Sequences
from .numbering import CORE, Numbering

FLANK = 12  # residues kept on either side of the helices


@dataclass(frozen=True, eq=False)
class Receptor:
    """A row of residues.tsv.gz, parsed only when it is needed."""

    entry_name: str
    sequence: str
    segments: str
    generic_numbers: str
    receptor_class: str
    family: str

    @cached_property
    def spans(self) -> tuple[Segment, ...]:
        parts = (each.split(":") for each in self.segments.split(";"))
        return tuple(Segment(name, int(at.split("-")[0]) - 1, int(at.split("-")[1])) for name, at in parts)

    @cached_property
    def numbering(self) -> Numbering:
        pairs = (each.split(":") for each in self.generic_numbers.split(";"))
        return Numbering(self.spans, {int(at) - 1: number for at, number in pairs}, self.receptor_class)

    @cached_property
    def bundle(self) -> slice:
        """The helices and their loops. Other domains would make a receptor of any protein that has one."""
        helices = [each for each in self.spans if each.name in CORE]
        return slice(max(helices[0].start - FLANK, 0), helices[-1].end + FLANK)


class Receptors:
    def __init__(self, receptors: Iterable[Receptor]) -> None:
        self.all = list(receptors)
        self.by_sequence = {each.sequence: each for each in self.all}

    def named(self, entry_name: str) -> Receptor:
        return next(each for each in self.all if each.entry_name == entry_name)

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences([each.sequence for each in self.all])

    @cached_property
    def bundles(self) -> Sequences:
        return Sequences([each.sequence[each.bundle] for each in self.all])


@cache
def human_receptors() -> Receptors:
    families = {name: labels for name, *labels in _rows("families.tsv.gz")}
    return Receptors(Receptor(name, *rest, *families[name]) for name, _, *rest in _rows("residues.tsv.gz"))


def _rows(name: str) -> list[list[str]]:
    with gzip.open(Path(__file__).with_name(name), "rt", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]
