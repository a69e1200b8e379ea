"""The bits of English that details and explanations share."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from ...records.labels import LabelPath

Name = TypeVar("Name", str, LabelPath)


def counted(count: int, noun: str) -> str:
    if count != 1 and noun != "species":
        noun = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun}"


def listed(items: Sequence[str], limit: int) -> str:
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def percent(part: int, whole: int) -> str:
    """Round to a whole percentage, but never to none or all when it is neither."""
    share = round(100 * part / whole)
    if share in (0, 100) and 0 < part < whole:
        return "over 99%" if share else "under 1%"
    return f"{share}%"


def ranked(counts: Counter[Name]) -> list[tuple[Name, int]]:
    """Sort by count, then by name, so that the order of rows does not matter."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
