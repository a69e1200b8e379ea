"""The settings that the steps use."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from .evaluation import EvaluationOptions
from .proteins import HUMAN


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True)


class _Options(Section):
    alone: EvaluationOptions


class AnalysisSettings(Section):
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    reference_species: str = HUMAN
    max_lookups: Annotated[int, Field(ge=0)] = 200_000
    branches: tuple[str, ...] = ("Class C",)
    evaluate: EvaluationOptions = EvaluationOptions()

    @field_validator("evaluate", mode="before")
    @classmethod
    def _check_each_option(cls, given: object) -> object:
        """The options stop at their first fault, so each is tried alone."""
        faults: list[Any] = []
        for key, value in given.items() if isinstance(given, dict) else ():
            try:
                _Options.model_validate({"alone": {key: value}})
            except ValidationError as error:
                faults += [fault | {"loc": (key,)} for fault in error.errors()]
        if faults:
            raise ValidationError.from_exception_data("evaluate", faults)
        return given


@dataclass(frozen=True)
class Presentation:
    """Where reports go, and what they say about the installation."""

    directory: Path
    command: tuple[str, ...]
    steps: tuple[str, ...]  # those that are switched on
    sample: bool
