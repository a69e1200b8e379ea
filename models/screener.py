"""A model that finds GPCRs and a reference that names them, with where each came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..analysis.naming import Namer
from ..analysis.screen import Model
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
        return self.model.screen(proteins, self.namer, self.model_basis)

    @property
    def provenance(self) -> str:
        return f"GPCRs are found by {self.model_basis}, and named by {self.reference_basis}. Data: {CREDIT}."


def starter_screener() -> Screener:
    starter = load_starter()
    return Screener(starter.model, Namer(starter.reference, starter.weights), starter.basis, starter.basis)
