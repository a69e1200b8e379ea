"""A finding's gene tree: as a picture, as Newick and as its alignment in FASTA."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable

from markupsafe import Markup

from ..common.english import clip
from ..records.evidence import GeneTree
from ..records.labels import LabelPath
from .svg import Scale, figure, path, round_ticks, short, tag, text

WIDTH, BRANCHES, ROW = 500, 130, 17


def draw(tree: GeneTree, mark: Callable[[LabelPath], str]) -> Markup:
    """Draw the tree with each leaf's name, species and label. `mark` gives the style of a label's dot."""
    children, depths, rows = _children(tree), [0.0] * (len(tree.parents) + 1), {}
    for node in reversed(range(len(tree.parents))):
        depths[node] = depths[tree.parents[node]] + tree.lengths[node]
    x = Scale(0, max(depths) or 1, 4, BRANCHES)

    def place(node: int, top: int) -> int:
        """Give the rows from `top` on to the node's leaves, and return the next free one."""
        for child in children[node]:
            top = place(child, top)
        rows[node] = (rows[children[node][0]] + rows[children[node][-1]]) / 2 if children[node] else top
        return top + ROW * (not children[node])

    bottom = place(len(tree.parents), 10)
    branches = (
        f"M{short(x(depths[parent]))} {short(rows[parent])}V{short(rows[node])}H{short(x(depths[node]))}"
        for node, parent in enumerate(tree.parents)
    )
    parts = [tag("path", d="".join(branches), class_="line thin grey")]
    for node, leaf in enumerate(tree.leaves):
        left, y, member = x(depths[node]), rows[node], leaf.role == "member"
        parts.append(tag("path", d=f"M{short(left)} {y}h.1", class_=mark(leaf.labels).replace(" faint", "")))
        if member:
            parts.append(tag("circle", cx=left, cy=y, r=6, class_="ring"))
        star = " ★" * (leaf.role == "reference")
        name = (
            tag("tspan", clip(leaf.name, 20) + star, class_="strong")
            if member
            else clip(leaf.name, 20) + star
        )
        species = tag("tspan", " " + clip(_abbreviated(leaf.species), 18), class_="tick species")
        parts.append(tag("text", name, species, x=left + 10, y=y + 4))
        parts.append(text(WIDTH, y + 4, leaf.labels[-1], "tick end", 26))
    length, shown = round_ticks(0, max(depths) or 1)[1]
    parts.append(path([(x(0), bottom + 2), (x(length), bottom + 2)], "line thin grey"))
    parts.append(text(x(length) + 6, bottom + 6, f"{shown} substitutions per site", "tick"))
    return figure(WIDTH, bottom + 12, f"Gene tree of {len(tree.leaves)} proteins", parts)


def newick(tree: GeneTree) -> str:
    names, children = _names(tree), _children(tree)

    def written(node: int) -> str:
        if not children[node]:
            return names[node]
        return f"({','.join(f'{written(child)}:{tree.lengths[child]:.3f}' for child in children[node])})"

    return f"{written(len(tree.parents))};\n"


def fasta(tree: GeneTree) -> str:
    return "".join(f">{name}\n{row}\n" for name, row in zip(_names(tree), tree.rows, strict=True))


def file_name(tree: GeneTree) -> str:
    return _plain(tree.leaves[0].name).strip("._-") or "tree"


def _children(tree: GeneTree) -> dict[int, list[int]]:
    """The smaller clade comes first, which makes a ladder that is easy to read."""
    children, sizes = defaultdict(list), Counter(range(len(tree.leaves)))
    for node, parent in enumerate(tree.parents):
        sizes[parent] += sizes[node]
        children[parent] = sorted([*children[parent], node], key=sizes.__getitem__)
    return children


def _names(tree: GeneTree) -> list[str]:
    """Name the leaves alike in both files, in characters that no tree or alignment program minds."""
    names: list[str] = []
    for leaf in tree.leaves:
        parts = (leaf.name, leaf.species, leaf.labels[-1], "FINDING" * (leaf.role == "member"))
        name = "|".join(_plain(part) for part in parts if part)
        names.append(f"{name}|{len(names) + 1}" if name in names else name)
    return names


def _plain(words: str) -> str:
    spelt = re.sub("[α-ω]", lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), words[:60])
    return re.sub(r"[^A-Za-z0-9.-]+", "_", spelt)


def _abbreviated(species: str) -> str:
    """Danio rerio becomes D. rerio."""
    genus, _, rest = species.partition(" ")
    return f"{genus[0]}. {rest}" if genus and rest else species
