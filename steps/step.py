"""What a step is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..records.proteins import Release
from ..records.report import Results
from ..records.settings import AnalysisSettings
from ..records.suspects import Suspect
from ..sources.uniprot import Uniprot
from ..storage.database import Database
from ..storage.tables import Snapshot


@dataclass(frozen=True)
class Inputs:
    database: Database
    settings: AnalysisSettings
    uniprot: Uniprot | None
    snapshot: Snapshot
    partner: Snapshot | None
    release: Release


@dataclass(frozen=True)
class Product:
    suspects: Sequence[Suspect] = ()
    raised_by: int | None = None  # the release that its new findings date from; None for a baseline
    results: Results = field(default_factory=Results)
    screen_scores: Mapping[str, float] | None = None
    note: str = ""
