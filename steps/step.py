"""What a step is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..records.findings import Finding
from ..records.gene_models import SequenceCheck
from ..records.labels import LabelPath
from ..records.proteins import Protein, Release
from ..records.report import Results, StepInfo
from ..records.settings import AnalysisSettings

if TYPE_CHECKING:
    from ..sources.uniprot import Uniprot
    from ..storage.database import Database
    from ..storage.tables import Snapshot


@dataclass(frozen=True)
class Inputs:
    database: "Database"
    settings: AnalysisSettings
    uniprot: "Uniprot | None"  # for look-ups; None when that source is not polled
    snapshot: "Snapshot"
    partner: "Snapshot | None"
    trusted: Mapping[str, LabelPath] = field(default_factory=dict)  # for a step that `learns`

    @cached_property
    def release(self) -> Release:
        return self._load(self.snapshot)

    @cached_property
    def partner_release(self) -> Release | None:
        return self._load(self.partner) if self.partner else None

    @cached_property
    def proteins(self) -> list[Protein]:
        """The release's, with sequences that any analysis can read."""
        return [protein.for_analysis() for protein in self.release.proteins]

    def _load(self, snapshot: "Snapshot") -> Release:
        from ..storage.releases import load_release

        with self.database.read() as session:
            return load_release(session, snapshot)


@dataclass(frozen=True)
class Product:
    findings: Sequence[Finding] = ()
    results: Results = field(default_factory=Results)
    screen_scores: Mapping[str, float] | None = None
    note: str = ""
    incomplete: bool = False  # the next cycle runs it again
    sequence_checks: Mapping[str, SequenceCheck] | None = None


@dataclass(frozen=True, kw_only=True)
class Step(StepInfo):
    """`run` raises TooLittleData to be skipped. It makes its slow imports itself."""

    run: Callable[[Inputs], Product] = lambda _: Product()
    applies_to: Callable[[str], bool] = lambda _: True  # a source
    partners: Mapping[str, str] = field(default_factory=dict)  # for a source, the other one that it draws on
    settings: tuple[str, ...] = ("seed",)  # those that its results depend on
    learns: bool = False  # from curators' decisions on labels, so it runs again after one
