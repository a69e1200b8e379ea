"""The pieces of inline SVG. Colours are classes of the style sheet, so dark mode and print just work."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from ..common.english import clip

Tick = tuple[float, str]


def tag(name: str, *children: str | Iterable[Markup], **attributes: object) -> Markup:
    """Build an element. Text and values are escaped; `class_` is `class`, `font_size` is `font-size`."""
    written = "".join(_attribute(key, value) for key, value in attributes.items())
    inside = "".join(escape(child) if isinstance(child, str) else "".join(child) for child in children)
    return Markup(f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>")


def _attribute(key: str, value: object) -> str:
    content = short(value) if isinstance(value, float) else escape(value)
    return f' {key.rstrip("_").replace("_", "-")}="{content}"'


def short(value: float) -> str:
    return f"{round(value, 1):g}"


def figure(width: int, height: float, description: str, *parts: Markup | Iterable[Markup]) -> Markup:
    box = f"0 0 {width} {math.ceil(height)}"
    return tag("svg", *parts, class_="chart", viewBox=box, width=width, role="img", aria_label=description)


def text(x: float, y: float, content: str, style: str = "", most: int = 70) -> Markup:
    """A label. One that had to be cut shows whole under the pointer."""
    shown = clip(content, most)
    whole = tag("title", clip(content, 200)) if shown != content else ""
    return tag("text", shown, whole, x=x, y=y, **({"class_": style} if style else {}))


def path(points: Iterable[tuple[float, float]], style: str) -> Markup:
    return tag("path", d="M" + "L".join(f"{short(x)} {short(y)}" for x, y in points), class_=style)


def legend(entries: Iterable[tuple[str, str]]) -> Markup:
    """A key in HTML, which wraps on a narrow screen. Each entry is a swatch's classes and its meaning."""
    item = Markup('<li><span class="swatch {}"></span>{}</li>')
    return tag("ul", (item.format(style, meaning) for style, meaning in entries), class_="legend")


def round_ticks(low: float, high: float, *, finest: float = 0) -> list[Tick]:
    """About five round values that span `low` to `high`, at least `finest` apart."""
    high = high if high > low else low + (finest or 1)
    rough = max((high - low) / 4, finest)
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.999)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    digits = max(0, -math.floor(math.log10(step)))
    steps = range(first, max(last, first + 1) + 1)
    return [(count * step, f"{count * step:,.{digits}f}".replace("-", "−")) for count in steps]


@dataclass(frozen=True)
class Scale:
    """A linear map from data to the page."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return self.start + share * (self.end - self.start)


def x_axis(x: Scale, top: float, bottom: float, ticks: Sequence[Tick], title: str) -> list[Markup]:
    """Grid lines from `top` to `bottom`, with the ticks and the title in the 36 units below."""
    return [
        *(path([(x(value), top), (x(value), bottom + 3)], "grid") for value, _ in ticks),
        *(text(x(value), bottom + 15, label, "tick middle", 16) for value, label in ticks),
        text((x.start + x.end) / 2, bottom + 32, title, "middle", 56),
    ]


def y_axis(y: Scale, left: float, right: float, ticks: Sequence[Tick], title: str) -> list[Markup]:
    """Grid lines from `left` to `right`, with the ticks and the title to their left."""
    middle = (y.start + y.end) / 2
    return [
        *(path([(left - 3, y(value)), (right, y(value))], "grid") for value, _ in ticks),
        *(text(left - 6, y(value) + 4, label, "tick end") for value, label in ticks),
        tag("g", text(-middle, 12, title, "middle", 40), transform="rotate(-90)"),
    ]
