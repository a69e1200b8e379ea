"""The pictures on a finding's card."""

from collections.abc import Callable, Iterable
from urllib.parse import quote

from markupsafe import Markup

from ..common.english import clip, counted
from ..records.evidence import Evidence, GeneTree, MapPoint
from ..records.labels import LabelPath
from . import trees
from .svg import Scale, figure, legend, path, round_ticks, tag, x_axis, y_axis

MOST_POINTS = 120  # of each role on a map
MOST_VALUES = 300  # of a hydropathy curve

# Shape repeats what colour says. A round cap makes a dot of a path of no length, which keeps a map small.
MARKS = {"other": "dots grey faint", "proposed": "dots square c1", "label": "dots c0"}


def gene_tree(tree: GeneTree, mark: Callable[[LabelPath], str]) -> Markup:
    """The tree, with links that hold its two files so that the page needs nothing beside it."""
    files = {
        "nwk": ("tree as Newick", trees.newick(tree)),
        "fasta": ("alignment as FASTA", trees.fasta(tree)),
    }
    links = (
        tag(
            "a",
            title,
            download=f"{trees.file_name(tree)}.{suffix}",
            href=f"data:text/plain,{quote(content, safe='(),:;')}",
        )
        for suffix, (title, content) in files.items()
    )
    caption = Markup(
        "Neighbour-joining tree. Rings mark this finding, and ★ a reference. Save the {} or the {}."
    )
    return tag("div", trees.draw(tree, mark), class_="scroll") + tag("figcaption", caption.format(*links))


def family_map(evidence: Evidence, label: LabelPath, rival: LabelPath) -> Markup:
    """The suspect among the members of its label, of the rival one and of their neighbours."""
    points = evidence.family_map
    width, bottom = 360, 220
    x_ticks = round_ticks(min(point.x for point in points), max(point.x for point in points))
    y_ticks = round_ticks(min(point.y for point in points), max(point.y for point in points))
    x = Scale(x_ticks[0][0], x_ticks[-1][0], 56, width - 16)
    y = Scale(y_ticks[0][0], y_ticks[-1][0], bottom, 12)
    x_title, y_title = evidence.map_axes
    parts = x_axis(x, y.end, bottom, x_ticks, x_title) + y_axis(y, x.start, x.end, y_ticks, y_title)

    def spots(role: str) -> list[tuple[int, int]]:
        return _thinned((point for point in points if point.role == role), x, y)

    meanings = {"other": "Other labels", "label": "Its label", "proposed": "Rival label"}
    meanings |= {role: clip(side[-1], 40) for role, side in (("label", label), ("proposed", rival)) if side}
    for role, style in MARKS.items():
        if drawn := spots(role):
            parts.append(tag("path", d="".join(f"M{x} {y}h.1" for x, y in drawn), class_=style))
    for left, top in spots("suspect"):
        parts += [
            tag("circle", cx=left, cy=top, r=7, class_="ring"),
            tag("circle", cx=left, cy=top, r=2.5, class_="fill"),
        ]
    key = [("ring", "Suspect"), *((MARKS[role], meanings[role]) for role in reversed(MARKS) if spots(role))]
    return figure(width, bottom + 38, "Map of the family, with the suspect ringed", parts) + legend(key)


def _thinned(points: Iterable[MapPoint], x: Scale, y: Scale) -> list[tuple[int, int]]:
    """Drop points that others cover, on an ever coarser grid, so that lone ones always stay."""
    spots = sorted({(round(x(point.x)), round(y(point.y))) for point in points})
    cell = 1
    while len(spots) > MOST_POINTS:
        cell *= 2
        spots = list({(left // cell, top // cell): (left, top) for left, top in spots}.values())
    return spots


def hydropathy(evidence: Evidence, length: int) -> Markup:
    """The Kyte-Doolittle curve along the sequence, with the membrane helices as bands."""
    values = evidence.hydropathy
    width, top, bottom = 400, 10, 150
    length = length or len(values)
    x = Scale(1, length, 48, width - 18)
    y_ticks = round_ticks(min(*values, -2), max(*values, 2), finest=1)
    y = Scale(y_ticks[0][0], y_ticks[-1][0], bottom, top)
    x_ticks = [(1, "1"), *(tick for tick in round_ticks(0, length, finest=1) if 1 < tick[0] <= length)]
    parts = y_axis(y, x.start, x.end, y_ticks, "Hydropathy") + x_axis(x, bottom, bottom, x_ticks, "Residue")
    # The bands have no numbers, which would be taken for TM1 to TM7 even where a helix is missing.
    for first, last in evidence.helices:
        span = tag("title", f"Helix: residues {first} to {last}")
        band = {"x": x(first), "y": top, "width": x(last) - x(first), "height": bottom - top}
        parts.append(tag("rect", span, **band, class_="fill c1 faint"))
    along = Scale(0, len(values) - 1, x.start, x.end)
    step = -(-len(values) // MOST_VALUES)
    parts.append(path(((along(i), y(values[i])) for i in range(0, len(values), step)), "line thin c0"))
    helices = counted(len(evidence.helices), "membrane helix", "membrane helices")
    key = legend([("c0", "Kyte-Doolittle hydropathy"), ("c1 faint", helices)])
    return figure(width, bottom + 38, f"Hydropathy along the sequence, with {helices}", parts) + key
