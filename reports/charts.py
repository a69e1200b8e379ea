"""Charts of counts and trends."""

from collections import Counter
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ..records.changes import FamilyCount
from ..records.labels import LabelPath
from .svg import Scale, figure, legend, path, round_ticks, tag, text, x_axis, y_axis
from .words import clip, counted

WIDTH = 420  # reads on a phone, and two stand side by side on a desktop
COLOURS = 7  # c0 to c6 in the style sheet: Okabe and Ito's palette for colour-blind readers
DASHES = ("none", "7 3", "2 3", "9 3 2 3")


def composition(counts: Sequence[FamilyCount], old_label: str | None, new_label: str) -> Markup:
    """Each family's size in both releases, after Figure 1 of König et al. 2018."""
    series = [("c0", new_label, [count.new for count in counts])]
    if old_label is not None:
        series.insert(0, ("grey", old_label, [count.old for count in counts]))
    row = 21 + 12 * len(series)
    bottom = row * len(counts)
    ticks = round_ticks(0, max(max(sizes) for _, _, sizes in series), finest=1)
    x = Scale(0, ticks[-1][0], 6, WIDTH - 50)
    parts = x_axis(x, 0, bottom, ticks, "Proteins")
    for index, count in enumerate(counts):
        parts.append(text(x(0) + 2, index * row + 12, count.path[-1], "halo", 58))
        for place, (colour, _, sizes) in enumerate(series):
            top, size = index * row + 16 + 12 * place, sizes[index]
            parts.append(tag("rect", x=x(0), y=top, width=x(size) - x(0), height=10, class_=f"fill {colour}"))
            parts.append(text(x(size) + 4, top + 9, f"{size:,}", "tick halo"))
    key = legend((colour, clip(label, 40)) for colour, label, _ in series)
    return key + figure(WIDTH, bottom + 38, "Proteins in each family", parts)


def flows(moves: Sequence[tuple[LabelPath, LabelPath, int]]) -> Markup:
    """Ribbons from the old families on the left to the new ones on the right, as wide as their counts."""
    left, right = 250, 470
    unit = min(10, 220 / sum(count for _, _, count in moves))
    widths = [max(count * unit, 2.0) for _, _, count in moves]
    parts = [text(left, 12, "From (proteins)", "tick end"), text(right, 12, "To (proteins)", "tick")]
    tops: list[dict[int, float]] = []
    bottom = 0.0
    for side, families in enumerate(([old for old, _, _ in moves], [new for _, new, _ in moves])):
        tops.append({})
        y = 26.0
        for family in Counter(families):
            members = [index for index, other in enumerate(families) if other == family]
            start = y
            for index in members:
                tops[side][index] = y
                y += widths[index]
            name = clip(family[-1], 32) if family else "no label"
            label = f"{name} ({sum(moves[index][2] for index in members):,})"
            x, label_x, style = (right, right + 12, "") if side else (left - 6, left - 12, "end")
            parts.append(tag("rect", x=x, y=start, width=6, height=y - start, class_="fill"))
            parts.append(text(label_x, (start + y) / 2 + 4, label, style))
            y += 15
        bottom = max(bottom, y)
    origins = list(dict.fromkeys(old for old, _, _ in moves))
    for index, (old, _, count) in enumerate(moves):
        start, end = (top[index] + widths[index] / 2 for top in tops)
        middle = (left + right) // 2
        parts.append(
            tag(
                "path",
                tag("title", counted(count, "protein")),
                d=f"M{left} {start:.1f}C{middle} {start:.1f} {middle} {end:.1f} {right} {end:.1f}",
                stroke_width=widths[index],
                class_=f"ribbon c{origins.index(old) % COLOURS}",
            )
        )
    return figure(left + right, bottom, "Relabelled proteins, from family to family", parts)


def trend(
    releases: Sequence[str], series: Mapping[str, Sequence[float | None]], title: str, *, counts: bool = True
) -> Markup:
    """One line for each series across releases. Counts start at zero; scores show their own range."""
    values = [value for line in series.values() for value in line if value is not None] or [0]
    if counts:
        ticks = round_ticks(0, max(values), finest=1)
    else:
        ticks = round_ticks(min(*values, max(values) - 0.01), max(values), finest=0.005)
    width, bottom = 360, 150
    x = Scale(0, len(releases) - 1, 100, width - 48)
    y = Scale(ticks[0][0], ticks[-1][0], bottom, 10)
    last = len(releases) - 1
    named = [
        (index, releases[index]) for index in sorted({0, last} | ({last // 2} if last % 2 == 0 else set()))
    ]
    parts = y_axis(y, 70, width - 16, ticks, title) + x_axis(x, bottom, bottom, named, "Release")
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
    return figure(width, bottom + 38, f"{title} in each release", parts) + (key if len(series) > 1 else "")
