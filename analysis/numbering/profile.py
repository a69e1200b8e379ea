"""Numbers a receptor that has no close relative, by placing each helix whole where a profile fits it best."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...records.gene_models import Segment
from ..homology import Blocks
from ..residues import BLOSUM62_CODES, OTHER, encode
from .numbering import CORE, Numbering, column, with_loops
from .receptors import Receptor, Receptors

SHARPNESS = 4  # a hit weighs as this power of its score
OF_HITS, OF_SHAPE, PSEUDOCOUNTS = 0.2, 0.6, 0.25  # shares of the profile; the rest is the class's
FEW = 5  # receptors, at which a shape gets half of its share
UNSEEN = 0.1  # the weight of the class's shapes beside those of the hits
VOTE = 0.5  # bits for a residue that all the alignments give the same number
RARE_SHAPE = 1.2  # bits for each halving of the share of the hits that have a helix's bulges
USUAL = 0.35  # the share of the hits whose helix must reach a number
SURE = 4.0  # bits
OVERLAP = 6  # residues by which the usual ends of two helices may collide
LOOPS = {"12": "ICL1", "23": "ECL1", "34": "ICL2", "45": "ECL2"}  # by the start of their numbers

Shape: TypeAlias = tuple[str, ...]  # the columns at which a helix bulges or is constricted


class Hit(NamedTuple):
    receptor: Receptor
    blocks: Blocks
    score: float


class _Placement(NamedTuple):
    bits: float
    start: int
    numbers: list[str]


class _Counts:
    """The residues that some receptors have in each column."""

    def __init__(self) -> None:
        self.count = 0
        self.example: tuple[str, ...] = ()  # the numbers of one such helix
        self._residues: dict[str, list[int]] = defaultdict(lambda: [0] * (OTHER + 1))

    def add(self, names: Iterable[str], codes: Iterable[int]) -> None:
        self.count += 1
        for name, code in zip(names, codes, strict=True):
            self._residues[name][code] += 1

    def frequencies(self, names: list[str]) -> NDArray:
        return np.array([self._residues[name] for name in names]) / max(self.count, 1)


class _ClassProfile(NamedTuple):
    whole: _Counts
    by_shape: dict[tuple[str, Shape], _Counts]  # a bulge goes with its own residues, often a proline


def placed(codes: NDArray, hits: list[Hit], receptors: Receptors) -> Numbering:
    """The hits come best first."""
    receptor_class = hits[0].receptor.receptor_class
    hits = [hit for hit in hits if hit.receptor.receptor_class == receptor_class]
    weights = np.array([hit.score for hit in hits]) ** SHARPNESS
    weighted = list(zip(hits, (weights / weights.sum()).tolist(), strict=True))
    votes: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    frequencies: dict[str, NDArray] = defaultdict(lambda: np.zeros(OTHER + 1))
    for hit, weight in weighted:
        columns, residues = _columns(hit.receptor), encode([hit.receptor.sequence]).codes
        for position, name in columns.items():
            frequencies[name][residues[position]] += weight
        for query, target, length in hit.blocks:
            for step in range(length):
                if name := columns.get(target + step):
                    votes[name][query + step] += weight

    of_class = _class_profile(receptors, receptor_class)

    def fits(helix: str, numbers: tuple[str, ...], shape: Shape) -> NDArray:
        """Give the bits for each start, from half a helix before the sequence's."""
        names, margin = list(map(column, numbers)), len(numbers) // 2
        alike = of_class.by_shape[helix, shape]
        of_shape = OF_SHAPE * alike.count / (alike.count + FEW)
        mixed = OF_HITS * np.array([frequencies[name] for name in names])
        mixed += of_shape * alike.frequencies(names) + (1 - OF_HITS - of_shape) * of_class.whole.frequencies(
            names
        )
        bits = np.zeros((len(names), len(codes) + 2 * margin + 1))
        bits[:, margin : margin + len(codes)] = _log_odds(mixed)[:, codes]
        for row, name in enumerate(names):
            for position, weight in votes[name].items():
                bits[row, margin + position] += VOTE * weight
        return np.einsum("iji->j", sliding_window_view(bits, len(names), axis=1))

    options = {
        helix: [
            (list(numbers), fits(helix, numbers, shape) + prior)
            for numbers, shape, prior in _versions(helix, weighted, of_class)
        ]
        for helix in CORE
    }
    return _numbering(_in_order(options, len(codes)), votes, hits, len(codes))


def _in_order(options: dict[str, list[tuple[list[str], NDArray]]], length: int) -> dict[str, _Placement]:
    """Place the surest helix first, and each further one between its neighbours."""
    done: dict[str, _Placement] = {}

    def best(helix: str) -> _Placement:
        rank = CORE.index(helix)
        ends = [done[each].start + len(done[each].numbers) for each in CORE[:rank] if each in done]
        starts = [done[each].start for each in CORE[rank:] if each in done]
        found = [_Placement(-np.inf, 0, [])]
        for numbers, bits in options[helix]:
            at = np.arange(len(bits)) - len(numbers) // 2
            free = (at >= max(ends, default=-length) - OVERLAP) & (
                at + len(numbers) <= min(starts, default=2 * length) + OVERLAP
            )
            if helix == "H8":  # it is too short to be found apart from TM7
                free &= "TM7" in done and at <= ends[-1] + OVERLAP
            if free.any():
                found.append(_Placement(bits[free].max(), int(at[free][bits[free].argmax()]), numbers))
        return max(found)

    while rest := {helix: best(helix) for helix in CORE[:-1] if helix not in done}:
        helix = max(rest, key=rest.__getitem__)
        if rest[helix].bits < SURE:
            break
        done[helix] = rest[helix]
    if (last := best("H8")).bits > 0:
        done["H8"] = last
    return done


def _numbering(
    placements: dict[str, _Placement], votes: dict[str, dict[int, float]], hits: list[Hit], length: int
) -> Numbering:
    ordered = [(helix, placements[helix]) for helix in CORE if helix in placements]
    helices, numbers, taken = [], {}, 0
    for at, (helix, (_, start, names)) in enumerate(ordered):
        following = ordered[at + 1][1].start if at + 1 < len(ordered) else 2 * length
        end = start + len(names)
        end = min(end, following if helix == "TM7" else (end + following) // 2, length)
        helices.append(Segment(helix, max(start, taken), end))
        numbers |= {position: names[position - start] for position in range(max(start, taken), end)}
        taken = end
    segments = with_loops(helices, length)
    in_loops = {column(each): each for hit in hits for each in hit.receptor.numbering.numbers.values()}
    for name, number in in_loops.items():
        for position, weight in votes[name].items() if name[:2] in LOOPS else ():
            if weight > 0.5 and Numbering(segments).segment_at(position) == LOOPS[name[:2]]:
                numbers[position] = number
    return Numbering(segments, numbers, hits[0].receptor.receptor_class)


def _versions(
    helix: str, weighted: list[tuple[Hit, float]], of_class: _ClassProfile
) -> list[tuple[tuple[str, ...], Shape, float]]:
    """Give the numbers of a helix in each shape that it may have, at its usual extent and with a prior."""
    known = [(held, weight) for hit, weight in weighted if (held := _helix(hit.receptor, helix))]
    reach = np.zeros(100)
    for held, weight in known:
        reach[_place(held[0]) : _place(held[-1]) + 1] += weight
    if not (usual := np.flatnonzero(reach >= USUAL).tolist()):
        return []
    known += [
        (alike.example, UNSEEN * alike.count / of_class.whole.count)
        for (name, _), alike in of_class.by_shape.items()
        if name == helix and alike.count >= FEW
    ]
    examples, weights = {}, defaultdict(float)
    for held, weight in known:
        examples.setdefault(_shape(held), _resized(held, usual[0], usual[-1]))
        weights[_shape(held)] += weight
    return [(each, shape, RARE_SHAPE * np.log2(weights[shape])) for shape, each in examples.items() if each]


@lru_cache(maxsize=1 << 13)
def _shape(numbers: tuple[str, ...]) -> Shape:
    return tuple(column(other) for one, other in pairwise(numbers) if _place(other) - _place(one) != 1)


@lru_cache(maxsize=1 << 13)
def _helix(receptor: Receptor, helix: str) -> tuple[str, ...]:
    segments, numbers, _ = receptor.numbering
    held = [numbers.get(at, "") for name, start, end in segments if name == helix for at in range(start, end)]
    return tuple(held) if all(held) else ()


@lru_cache(maxsize=1 << 13)
def _resized(numbers: tuple[str, ...], first: int, last: int) -> tuple[str, ...]:
    before = [_moved(numbers[0], by) for by in range(first - _place(numbers[0]), 0)]
    after = [_moved(numbers[-1], by) for by in range(1, last - _place(numbers[-1]) + 1)]
    return tuple(each for each in (*before, *numbers, *after) if first <= _place(each) <= last)


def _place(number: str) -> int:
    return int(number.partition("x")[2][:2])


def _moved(number: str, by: int) -> str:
    helix, dot, place = number.partition("x")[0].partition(".")
    return f"{helix}{dot}{int(place) + by if dot else ''}x{_place(number) + by}"


@lru_cache(maxsize=1024)
def _columns(receptor: Receptor) -> dict[int, str]:
    return {position: column(number) for position, number in receptor.numbering.numbers.items()}


@lru_cache(maxsize=16)
def _class_profile(receptors: Receptors, receptor_class: str) -> _ClassProfile:
    profile = _ClassProfile(_Counts(), defaultdict(_Counts))
    for receptor in (each for each in receptors.all if each.receptor_class == receptor_class):
        codes, columns = encode([receptor.sequence]).codes.tolist(), _columns(receptor)
        profile.whole.add(columns.values(), (codes[position] for position in columns))
        for name, start, end in receptor.spans:
            if name in CORE and (held := _helix(receptor, name)):
                alike = profile.by_shape[name, _shape(held)]
                alike.add((columns[position] for position in range(start, end)), codes[start:end])
                alike.example = alike.example or held
    return profile


_SIMILAR = 2 ** (BLOSUM62_CODES[:, :OTHER] / 2)  # the odds of one residue in place of another
_BACKGROUND = np.linalg.solve(_SIMILAR[:OTHER], np.ones(OTHER)).clip(0.015)


def _log_odds(frequencies: NDArray) -> NDArray:
    """Give bits by column and residue. Receptors that lack a column count as chance, as does an X."""
    odds = (1 - PSEUDOCOUNTS) * frequencies[:, :OTHER] / _BACKGROUND + PSEUDOCOUNTS * frequencies @ _SIMILAR
    return np.pad(np.log2(odds + (1 - frequencies.sum(axis=1, keepdims=True)).clip(0)), ((0, 0), (0, 1)))
