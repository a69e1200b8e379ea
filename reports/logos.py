"""Motifs as sequence logos and as a block diagram, after Figure 1 of Liao et al. 2016."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from ..records.motifs import LETTERS, Motif, Motifs, MotifSequence
from .charts import COLOURS
from .svg import Scale, figure, legend, path, round_ticks, tag, text, x_axis, y_axis

MOST_BITS = math.log2(len(LETTERS))
COLUMN = 17

_CHEMISTRY = {
    "Hydrophobic": ("AVLIMFWP", "ink"),
    "Polar": ("GSTYC", "c2"),
    "Amide": ("NQ", "c3"),
    "Basic": ("KRH", "c0"),
    "Acidic": ("DE", "c4"),
}
_COLOUR = {letter: colour for letters, colour in _CHEMISTRY.values() for letter in letters}


def logo_legend() -> Markup:
    return legend((colour, f"{name} ({letters})") for name, (letters, colour) in _CHEMISTRY.items())


def logo(motif: Motif) -> Markup:
    """Letters as tall as their share of a column's information (Schneider and Stephens 1990)."""
    left, bottom = 36, 84
    right = left + COLUMN * motif.width
    x = Scale(0.5, motif.width + 0.5, left, right)
    y = Scale(0, MOST_BITS, bottom, 4)
    positions = [(position, str(position)) for position in (1, *range(5, motif.width + 1, 5))]
    parts = y_axis(y, left, right, [(0, "0"), (2, "2"), (4, "4")], "Bits")
    parts += x_axis(x, bottom, bottom, positions, "Position")
    for position, column in enumerate(motif.probabilities, 1):
        bits = MOST_BITS + sum(share * math.log2(share) for share in column if share > 0)
        base = y(0)
        for share, letter in sorted(zip(column, LETTERS, strict=True)):
            height = y(0) - y(share * bits)
            if height >= 1.5:
                parts.append(_letter(letter, x(position), base, height))
            base -= height
    return figure(right + 10, bottom + 38, f"Sequence logo of {motif.consensus}", parts)


def _letter(letter: str, centre: float, bottom: float, height: float) -> Markup:
    """Stretch a glyph over a box. The style sheet makes a capital 100 units tall; Q's tail hangs below."""
    tail = 25 if letter == "Q" else 0
    across, up = 0.125 if letter in "WM" else 0.16, height / (100 + tail)
    place = f"matrix({across} 0 0 {up:.3f} {centre:.1f} {bottom - tail * up:.1f})"
    return tag("text", letter, transform=place, class_=f"letter {_COLOUR[letter]}")


def blocks(motifs: Motifs, sequences: Sequence[MotifSequence]) -> Markup:
    """Each sequence as a line, with a numbered block for each motif that it holds."""
    width, row = 1000, 17
    # A few giant receptors would squeeze all others, so their lines are cut and say how long they are.
    lengths = sorted(sequence.length for sequence in sequences)
    ends = [site.start + motifs.motifs[site.motif].width for sequence in sequences for site in sequence.sites]
    reach = max(lengths[len(lengths) * 9 // 10], max(ends, default=1))
    x = Scale(0, reach, 130, width - 60)
    parts: list[Markup] = []
    top, label = 0, None
    for sequence in sequences:
        if sequence.label != label:
            label = sequence.label
            parts.append(text(0, top + 17, label or "No label", "strong halo"))
            top += row + 6
        parts.append(text(x.start - 8, top + 12, sequence.entry_name or sequence.key, "tick end", 18))
        parts.append(path([(x(0), top + 8), (x(min(sequence.length, reach)), top + 8)], "line thin grey"))
        if sequence.length > reach:
            parts.append(text(x.end + 4, top + 12, f"… {sequence.length:,}", "tick"))
        for site in sequence.sites:
            last = site.start + motifs.motifs[site.motif].width - 1
            left, right = x(site.start - 1), x(last)
            span = tag("title", f"Motif {site.motif + 1}: {site.start} to {last}")
            colour = f"block c{site.motif % COLOURS}"
            parts.append(tag("rect", span, x=left, y=top + 1, width=right - left, height=14, class_=colour))
            parts.append(text((left + right) / 2, top + 12, str(site.motif + 1), "small middle"))
        top += row
    ticks = [tick for tick in round_ticks(0, reach, finest=1) if tick[0] <= reach]
    axis = x_axis(x, 0, top + 2, ticks, "Residue")
    return figure(width, top + 40, "Where each motif lies in each sequence", axis, parts)
