"""Finds each protein's leaf, which GPCRdb's answer does not name, and notices a stale tree.

The server caches its tree for a week, and its protein lists not at all. Slugs are positions, so after a
release the old tree's names may stand over other proteins.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from pydantic import TypeAdapter

from ..common.errors import SourceError
from ..records.labels import plain, show
from ..records.proteins import HUMAN, Family
from .gpcrdb_tree import Entry, Node
from .http import Http
from .responses import RateLimited, TooSlow

log = logging.getLogger(__name__)

_NODE, _ENTRIES = TypeAdapter(Node), TypeAdapter(list[Entry])
_FAMILY_DEPTH = 3
_STALE = "the family tree is stale or does not fit the proteins"


class Placement:
    def __init__(self, http: Http, url: str, tree: dict[str, Family]) -> None:
        self._http, self._url, self._tree = http, f"{url}/services/proteinfamily", tree
        self._children: dict[str, list[str]] = defaultdict(list)
        for slug in tree:
            self._children[slug.rpartition("_")[0]].append(slug)
        self._listed = cache(self._ask)

    def ligand_types(self) -> list[str]:
        """What to ask for: the server builds each answer whole, and a class may be too much for it."""
        return [part for slug in self._parts("") for part in self._parts(slug)]

    def under(self, slug: str) -> Iterator[tuple[Entry, Family]]:
        """Ask for a node's proteins, and give each with its place."""
        try:
            entries = self._listed(slug)
        except TooSlow as fault:
            if not self._children[slug]:
                raise
            log.info("%s; asking for it in parts", fault)
            return (placed for part in self._parts(slug) for placed in self.under(part))
        return self._place(slug, entries)

    def _parts(self, slug: str) -> list[str]:
        """The children, and the first slug that the tree lacks: with proteins there, the tree is stale."""
        known = self._children[slug]
        return sorted({*known, *(f"{slug}_{place:03}".lstrip("_") for place in range(1, len(known) + 2))})

    def _ask(self, slug: str) -> list[Entry]:
        entries = self._http.get(
            f"{self._url}/proteins/{slug}/",
            lambda response: response.json(_ENTRIES) if response.status == 200 else [],
            statuses=(200,) if slug in self._tree else (200, 404),
        )
        if entries and slug not in self._tree:
            raise SourceError(f"{_STALE}: it lacks {slug}, which holds {str(entries[0].entry_name)[:40]!r}")
        for entry in entries:
            self._check(entry, slug)
        return entries

    def _place(self, slug: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Family]]:
        children = self._children[slug]
        if not entries:
            return
        if not children:
            self._check_leaf(slug, entries)
            yield from ((entry, self._tree[slug]) for entry in entries)
            return
        named = {name: child for child in children for name in (child, _name(self._tree[child].raw_name))}
        by_family = len(self._tree[slug].path) < _FAMILY_DEPTH
        groups: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            clue = (_old_slug(entry)[: len(children[0])] or entry.family) if by_family else entry.name
            groups[named.get(_name(clue))].append(entry)
        # Names do not place a receptor that is named after its gene, and they hide a shift of slugs,
        # which shows in a node that should be empty and is not.
        if None in groups or any(self._listed(child) for child in children if child not in groups):
            yield from self._place_by_asking(slug, entries)
        else:
            yield from (placed for child in children for placed in self._place(child, groups[child]))

    def _place_by_asking(self, slug: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Family]]:
        placed = [each for part in self._parts(slug) for each in self.under(part)]
        family, below = self._tree[slug], {entry for entry, _ in placed}
        rest = [entry for entry in entries if entry not in below]
        if below.difference(entries) or any(_name(entry.name) != _name(family.raw_name) for entry in rest):
            raise SourceError(f"the answers for {slug} and for its parts do not agree")
        yield from (*placed, *((entry, family) for entry in rest))

    def _check(self, entry: Entry, slug: str) -> None:
        """What a protein says of its class and family must fit the node that was asked for."""
        path, old_slug = self._tree[slug].path, _old_slug(entry)
        if old_slug:
            fits = old_slug.startswith(slug)
        else:
            # A leaf's protein names the leaf's parent; one without a leaf may name that node's parent.
            families = path[_FAMILY_DEPTH - 1 : _FAMILY_DEPTH] if len(path) > _FAMILY_DEPTH else path[1:]
            fits = _name(entry.receptor_class) in ("", _name(path[0])) and (
                len(path) < _FAMILY_DEPTH or _name(entry.family) in ("", *map(_name, families))
            )
        if not fits:
            claim = " > ".join(filter(None, (entry.receptor_class, entry.family)))[:160]
            raise SourceError(
                f"{_STALE}: {slug} is {show(path)[:160]!r}, but {str(entry.entry_name)[:40]!r} there "
                f"gives its receptor_class and family as {claim!r}"
            )

    def _check_leaf(self, slug: str, entries: Sequence[Entry]) -> None:
        """A leaf bears the name of its receptor, unless it has none in humans."""
        for entry in entries:
            self._check(entry, slug)
        own, borne = _name(self._tree[slug].raw_name), {_name(entry.name) for entry in entries} - {""}
        if not borne or own in borne:
            return
        siblings = {_name(self._tree[other].raw_name) for other in self._children[slug.rpartition("_")[0]]}
        displaced = borne & siblings or any(entry.species == HUMAN for entry in entries)
        present = self._present_name(slug)
        if present != own if present else displaced:
            raise SourceError(
                f"{_STALE}: {slug} is {self._tree[slug].path[-1][:80]!r} but holds {min(borne)[:80]!r}"
            )

    def _present_name(self, slug: str) -> str:
        """A single node is not cached, so it has the last word, if it can be had."""
        try:
            return _name(self._http.get(f"{self._url}/{slug}/", lambda response: response.json(_NODE)).name)
        except RateLimited:
            raise
        except SourceError:
            return ""


def _name(raw_name: str | None) -> str:
    return plain(raw_name or "").casefold()


def _old_slug(entry: Entry) -> str:
    return entry.family if entry.family and entry.family.replace("_", "").isdecimal() else ""
