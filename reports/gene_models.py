"""A broken gene model's alignment: drawn under a track of the helices, and spelled out at each defect."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from ..records.gene_models import HELICES, GeneModel
from .svg import Scale, figure, legend, path, tag, text

WIDTH, MARGIN = 520, 4
LINE, FLANK = 60, 15  # columns
MOST_DEFECTS, MOST_LINES = 4, 4  # that are spelled out; of a longer defect, both ends are


class _Column(NamedTuple):
    """Positions from 0, or None at a gap."""

    own: int | None
    theirs: int | None
    aligned: bool


def track(model: GeneModel, name: str, sequence: str) -> Markup:
    columns = _columns(model, len(sequence))
    x, marks = Scale(0, len(columns), MARGIN, WIDTH - MARGIN), _in_defects(model, columns)

    def boxes(top: int, height: int, style: str, chosen: list[bool]) -> Iterator[Markup]:
        for start, end in _runs(chosen):
            width = max(x(end) - x(start), 1.0)
            yield tag("rect", x=x(start), y=top, width=width, height=height, class_=style)

    parts = [text(MARGIN, 12, f"{model.reference}, {len(model.reference_sequence):,} residues", "tick")]
    parts += boxes(26, 4, "grey fill", [each.theirs is not None for each in columns])
    for helix, first, last in (each for each in model.segments if each.name in HELICES):
        inside = [each.theirs is not None and first <= each.theirs < last for each in columns]
        parts += boxes(19, 18, "c0 block", inside)
        start, end = max(_runs(inside), key=lambda run: run[1] - run[0], default=(0, 0))
        if (room := x(end) - x(start)) >= 6:
            parts.append(text(x((start + end) / 2), 32, helix if room >= 26 else helix[-1], "small middle"))
    own = [each.own is not None for each in columns]
    parts.append(path([(x(0), 51), (x(len(columns)), 51)], "grid"))
    parts += boxes(49, 4, "grey fill", own)
    parts += boxes(44, 14, "c2 block", [each.aligned for each in columns])
    parts += boxes(44, 14, "c4 fill", [mark and has for mark, has in zip(marks, own, strict=True)])
    parts += boxes(45, 12, "c4 ring thin", [mark and not has for mark, has in zip(marks, own, strict=True)])
    parts.append(text(MARGIN, 74, f"{name}, {len(sequence):,} residues", "tick"))
    key = [("c0 block", "Helix")] * bool(model.segments)
    key += [("c2 block", "Aligned"), ("grey", "Not aligned"), ("c4", "Foreign"), ("c4 hollow", "Absent")]
    return figure(WIDTH, 80, model.sentence, parts) + legend(key)


def excerpts(model: GeneModel, sequence: str) -> Iterator[Markup]:
    """Give lines of three rows: the segments, the reference and the protein."""
    columns = _columns(model, len(sequence))
    marks = _in_defects(model, columns)
    for start, end in _runs(marks)[:MOST_DEFECTS]:
        starts = range(max(start - FLANK, 0), min(end + FLANK, len(columns)), LINE)
        half = MOST_LINES // 2
        for at in starts if len(starts) <= MOST_LINES else [*starts[:half], *starts[-half:]]:
            yield _line(model, sequence, columns[at : at + LINE], marks[at : at + LINE])


def _line(model: GeneModel, sequence: str, columns: list[_Column], marks: list[bool]) -> Markup:
    names = [" "] * len(columns)
    for name, first, last in model.segments:
        inside = [each.theirs is not None and first <= each.theirs < last for each in columns]
        for start, end in _runs(inside):
            label = name * (len(name) < end - start)
            names[start:end] = label.center(end - start, "=" if name in HELICES else " ")
    theirs = "".join(
        "-" if each.theirs is None else model.reference_sequence[each.theirs] for each in columns
    )
    letters = "".join("-" if each.own is None else sequence[each.own] for each in columns)
    own, position = Markup(), 0
    for start, end in _runs(marks):
        own += letters[position:start] + Markup("<mark>{}</mark>").format(letters[start:end])
        position = end
    firsts = (
        next((at + 1 for at in side if at is not None), "")
        for side in list(zip(*columns, strict=True))[1::-1]
    )
    return Markup("      {}\n{:>5} {theirs}\n{:>5} {own}").format(
        "".join(names), *map(str, firsts), theirs=theirs, own=own + letters[position:]
    )


def _columns(model: GeneModel, length: int) -> list[_Column]:
    """What does not align stands side by side: against the first block, and after every other."""
    columns, own, theirs = [], 0, 0
    for query, target, size in (*model.blocks, (length, len(model.reference_sequence), 0)):
        sides = [*range(own, query)], [*range(theirs, target)]
        gaps = [[None] * (max(map(len, sides)) - len(side)) for side in sides]
        padded = [[*side, *gap] if columns else [*gap, *side] for side, gap in zip(sides, gaps, strict=True)]
        columns += [_Column(one, other, False) for one, other in zip(*padded, strict=True)]
        columns += [_Column(query + step, target + step, True) for step in range(size)]
        own, theirs = query + size, target + size
    return columns


def _in_defects(model: GeneModel, columns: list[_Column]) -> list[bool]:
    """Mark the stretches between blocks that hold a defect."""
    marks = [False] * len(columns)
    for start, end in _runs([not each.aligned for each in columns]):
        near = [each.own for each in columns[max(start - 1, 0) : end + 1] if each.own is not None]
        if any(near[0] < defect.start and defect.end <= near[-1] + 1 for defect in model.defects):
            marks[start:end] = [True] * (end - start)
    return marks


def _runs(chosen: list[bool]) -> list[tuple[int, int]]:
    edges = [
        at
        for at, pair in enumerate(zip([False, *chosen], [*chosen, False], strict=True))
        if pair[0] != pair[1]
    ]
    return list(zip(edges[::2], edges[1::2], strict=True))
