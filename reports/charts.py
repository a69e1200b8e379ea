"""Charts of counts and trends."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ..common.english import clip, counted
from ..records.changes import FamilyCount
from ..records.labels import LabelPath, show
from .svg import Scale, figure, legend, path, round_ticks, tag, text, x_axis, y_axis

WIDTH = 360  # reads on a phone, and three stand side by side on a desktop
COLOURS = 10  # c0 to c9 in the style sheet
DASHES = ("none", "7 3", "2 3", "9 3 2 3")


def composition(counts: Sequence[FamilyCount], old_label: str | None, new_label: str) -> Markup:
    """Each family's size in both releases, after Figure 1 of König et al. 2018."""
    series = [("c0", new_label, [count.new for count in counts])]
    if old_label is not None:
        series.insert(0, ("grey", old_label, [count.old for count in counts]))
    row = 21 + 12 * len(series)
    bottom = row * len(counts)
    most = max(max(sizes) for _, _, sizes in series) or 1
    ticks = [tick for tick in round_ticks(0, most, finest=1) if tick[0] <= most]
    x = Scale(0, most, 6, WIDTH - 50)
    parts = x_axis(x, 0, bottom, ticks, "Proteins")
    for index, count in enumerate(counts):
        parts.append(text(x(0) + 2, index * row + 12, count.path[-1], "halo", 54))
        for place, (colour, _, sizes) in enumerate(series):
            top, size = index * row + 16 + 12 * place, sizes[index]
            parts.append(tag("rect", x=x(0), y=top, width=x(size) - x(0), height=10, class_=f"fill {colour}"))
            parts.append(text(x(size) + 4, top + 9, f"{size:,}", "tick halo"))
    key = legend((colour, clip(label, 40)) for colour, label, _ in series)
    return key + figure(WIDTH, bottom + 38, "Proteins in each family", parts)


def flows(moves: Sequence[tuple[LabelPath, LabelPath, int]]) -> Markup:
    """Ribbons from the old families on the left to the new ones on the right, as wide as their counts."""
    right, middle = 420, 210
    unit = min(8, 160 / sum(count for _, _, count in moves))
    widths = [max(count * unit, 2.0) for _, _, count in moves]
    nodes = [text(0, 12, "From (proteins)", "tick"), text(right, 12, "To (proteins)", "tick end")]
    centres: list[list[float]] = [[] for _ in moves]  # of each ribbon, at its two ends
    bottom = 0.0
    for side, families in enumerate(([old for old, _, _ in moves], [new for _, new, _ in moves])):
        y = 14.0
        for family in dict.fromkeys(families):
            members = [index for index, other in enumerate(families) if other == family]
            y = top = y + 20
            for index in members:
                centres[index].append(y + widths[index] / 2)
                y += widths[index]
            name = clip(family[-1], 28) if family else "no label"
            label = f"{name} ({sum(moves[index][2] for index in members):,})"
            nodes.append(tag("rect", x=side * (right - 4), y=top, width=4, height=y - top, class_="fill"))
            nodes.append(text(side * right, top - 4, label, "halo end" if side else "halo"))
        bottom = max(bottom, y)
    origins = list(dict.fromkeys(old for old, _, _ in moves))
    ribbons = (
        tag(
            "path",
            tag(
                "title", f"{counted(count, 'protein')} from {clip(show(old), 200)} to {clip(show(new), 200)}"
            ),
            d=f"M0 {start:.1f}C{middle} {start:.1f} {middle} {end:.1f} {right} {end:.1f}",
            stroke_width=width,
            class_=f"ribbon c{origins.index(old) % COLOURS}",
        )
        for (old, new, count), (start, end), width in zip(moves, centres, widths, strict=True)
    )
    return figure(right, bottom + 4, "Relabelled proteins, from family to family", ribbons, nodes)


def trend(
    releases: Sequence[str], series: Mapping[str, Sequence[float | None]], title: str, *, counts: bool = True
) -> Markup:
    """One line for each series across releases. Counts start at zero; scores show their own range."""
    values = [value for line in series.values() for value in line if value is not None] or [0]
    if counts:
        ticks = round_ticks(0, max(values), finest=1)
    else:
        ticks = round_ticks(min(*values, max(values) - 0.01), max(values), finest=0.005)
    bottom = 150
    x = Scale(0, len(releases) - 1, 100, WIDTH - 48)
    y = Scale(ticks[0][0], ticks[-1][0], bottom, 10)
    last = len(releases) - 1
    named = [
        (index, releases[index]) for index in sorted({0, last} | ({last // 2} if last % 2 == 0 else set()))
    ]
    parts = y_axis(y, 70, WIDTH - 16, ticks, title) + x_axis(x, bottom, bottom, named, "Release")
    for place, (name, line) in enumerate(series.items()):
        known = [(index, value) for index, value in enumerate(line) if value is not None]
        if not known:
            continue
        dots = (
            tag(
                "circle",
                tag("title", f"{name}, {clip(releases[i], 40)}: {round(v, 3):,}"),
                cx=x(i),
                cy=y(v),
                r=3,
            )
            for i, v in known
        )
        stroke = path(((x(index), y(value)) for index, value in known), "line")
        colour, dashes = f"fill c{place % COLOURS}", DASHES[place % len(DASHES)]
        parts.append(tag("g", stroke, dots, class_=colour, stroke_dasharray=dashes))
    key = legend((f"c{place % COLOURS}", name) for place, name in enumerate(series))
    return figure(WIDTH, bottom + 38, f"{title} in each release", parts) + (key if len(series) > 1 else "")
