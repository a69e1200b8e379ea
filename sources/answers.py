"""A service's answer, and the ways in which it can be wrong."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..common.errors import SourceError

T = TypeVar("T")


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]  # in any letter case
    body: bytes

    def json(self, shape: TypeAdapter[T]) -> T:
        self.refuse_web_page()
        try:
            return shape.validate_json(self.body)
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            if fault["type"] == "json_invalid":
                raise Passing(f"the JSON is invalid or breaks off ({fault['msg']})") from None
            place = "/".join(map(str, fault["loc"]))
            raise Passing(f"the JSON has an unexpected shape at /{place} ({fault['msg']})") from None

    def refuse_web_page(self) -> None:
        if self.body[:1000].lstrip().startswith(b"<"):
            raise Passing("it sent an HTML web page where data was expected")


class Passing(SourceError):
    """A fault that another attempt may not meet."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class TooSlow(Passing):
    """We, or a gateway, gave up waiting. A smaller request may work."""


def one_line(text: str) -> str:
    """Make a service's text fit for a message, a terminal and a mail header."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:500])
