"""A model that finds GPCRs and a reference that names them, with where each came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..analysis.naming import Namer
from ..analysis.screen.model import Model, Naming
from ..analysis.screen.pieces import KnownHelices
from ..records.proteins import Protein
from ..records.screening import Prediction
from .starter import CREDIT, load_starter


@dataclass(frozen=True)
class Screener:
    model: Model
    namer: Namer
    model_basis: str
    reference_basis: str

    def screen(self, proteins: Iterable[Protein]) -> Iterator[Prediction]:
        return self.model.screen(proteins, self._naming)

    @cached_property
    def _naming(self) -> Naming:
        helices = KnownHelices([one.sequence for one in self.namer.reference.proteins])
        return Naming(self.namer, helices, self.model_basis)

    @property
    def provenance(self) -> str:
        return f"Model: {self.model_basis}. Reference: {self.reference_basis}. Data: {CREDIT}."


def starter_screener() -> Screener:
    starter = load_starter()
    return Screener(starter.model, Namer(starter.reference, starter.weights), starter.basis, starter.basis)
