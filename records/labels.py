"""A family is its path of plain-text names, from the top level down."""

import html
import re
import unicodedata
from functools import lru_cache
from typing import TypeAlias

LabelPath: TypeAlias = tuple[str, ...]

GPCRDB_LEVELS = ("class", "ligand_type", "receptor_family", "receptor")
UNIPROT_LEVELS = ("family", "subfamily", "sub_subfamily")

# Only formatting tags count as markup, so a name such as "pH<5 sensor" survives.
MARKUP_TAG = re.compile(r"<(/?)(sub|sup|i|b|em|small)>", re.IGNORECASE)


@lru_cache(maxsize=1 << 16)
def plain(name: str) -> str:
    """Strip GPCRdb's markup: `&beta;<sub>2</sub>` becomes `β2`."""
    text = html.unescape(MARKUP_TAG.sub("", name))
    return " ".join(unicodedata.normalize("NFC", text).split())  # macOS may store an accent apart


def show(path: LabelPath) -> str:
    return " > ".join(path)


def shared_depth(one: LabelPath, other: LabelPath) -> int:
    """Count the levels on which two paths agree, which is the index of the first that differs."""
    agreeing = 0
    for name, other_name in zip(one, other, strict=False):
        if name != other_name:
            break
        agreeing += 1
    return agreeing


def within(path: LabelPath, branch: LabelPath) -> bool:
    return path[: len(branch)] == branch


def family_depth(levels: tuple[str, ...]) -> int:
    """Count the levels down to the family: the level of that name, else the one above the deepest."""
    named = (depth for depth, level in enumerate(levels, 1) if level in ("receptor_family", "family"))
    return next(named, max(len(levels) - 1, 1))
