"""Names and links made of text that a service or a user wrote."""

import html
import re
from collections.abc import Iterable

from markupsafe import Markup, escape

from ..common.english import clip
from ..records.labels import MARKUP_TAG, LabelPath, shared_depth
from ..records.proteins import ACCESSION, Family

LONGEST = 200  # characters of one name in a page

_ENTRY_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,60}")


def formatted(raw_name: str) -> Markup:
    """Keep GPCRdb's formatting tags, balanced, and its entities. Everything else is text."""
    parts: list[str] = []
    open_tags: list[str] = []
    position = 0
    for match in MARKUP_TAG.finditer(raw_name):
        parts.append(escape(html.unescape(raw_name[position : match.start()])))
        position = match.end()
        closing, tag = match[1], match[2].lower()
        if not closing:
            open_tags.append(tag)
            parts.append(f"<{tag}>")
        elif open_tags[-1:] == [tag]:
            parts.append(f"</{open_tags.pop()}>")
    parts.append(escape(html.unescape(raw_name[position:])))
    return Markup("".join(parts + [f"</{tag}>" for tag in reversed(open_tags)]))


class Names:
    """Families' names as their source spells them."""

    def __init__(self, families: Iterable[Family]) -> None:
        self._raw = {family.path: family.raw_name for family in families}

    def leaf(self, path: LabelPath) -> Markup:
        if not path:
            return Markup('<span class="quiet">no label</span>')
        raw_name = self._raw.get(path, "")
        return formatted(raw_name) if 0 < len(raw_name) <= LONGEST else escape(clip(path[-1], LONGEST))

    def path(self, path: LabelPath, start: int = 0) -> Markup:
        names = [self.leaf(path[: depth + 1]) for depth in range(start, len(path))]
        return Markup(" › ").join(names) or self.leaf(path)

    def branch(self, path: LabelPath, other: LabelPath) -> Markup:
        """The end of `path`, from the level at which it parts from `other`."""
        return self.path(path, shared_depth(path, other))


def uniprot_url(accession: str) -> str:
    """Empty unless it is a UniProt accession: a lab's own identifiers lead nowhere."""
    return f"https://www.uniprot.org/uniprotkb/{accession}/entry" if ACCESSION.fullmatch(accession) else ""


def gpcrdb_url(entry_name: str) -> str:
    name = entry_name.lower()
    return f"https://gpcrdb.org/protein/{name}/" if _ENTRY_NAME.fullmatch(name) else ""
