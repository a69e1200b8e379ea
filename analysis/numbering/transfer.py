"""Carries numbers over from the receptors that a sequence aligns to."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ...records.gene_models import Segment
from ..homology import NONE, REMOTE, Blocks, Reliable, Sequences, partners, search
from ..kmers import in_batches
from .numbering import CORE, Numbering, with_loops
from .profile import Hit, placed
from .receptors import Receptor, Receptors, human_receptors

RELATED = 80  # the alignment score to a receptor's helices that other proteins seldom reach
CLOSE = 0.65  # the identity from which one alignment is enough
ALL_BUT_IDENTICAL = 0.85
PIECE = 0.5  # of the self-score
LOOSE_END, LOOSE_START = 8, 14  # residues that may fail to align at the end of a helix, and where TM1 starts
FEWEST_OF_A_HELIX, FEWEST_IN_HELICES = 6, 36  # residues


def number(sequences: Sequence[str], receptors: Receptors | None = None) -> list[Numbering]:
    """Number each sequence after GPCRdb's human receptors, or after `receptors`."""
    receptors = receptors or human_receptors()
    known = receptors.by_sequence
    found = {each: known[each].numbering for each in sequences if each in known}
    if others := sorted(set(sequences) - found.keys() - {""}):
        found.update(zip(others, _by_alignment(Sequences(others), receptors), strict=True))
    return [found.get(each, Numbering()) for each in sequences]


def close_receptors(sequences: Sequences, rows: Sequence[int]) -> list[Receptor | None]:
    """Find by 3-mers alone, which is quick, the human receptor that is about half identical or more."""
    receptors = human_receptors()

    def nearest(batch: slice) -> list[Receptor | None]:
        ones, others = np.array([rows[batch]]), np.arange(len(receptors.all))[None]
        similarity = sequences.similarity(ones, others, receptors.sequences)[0]
        return [receptors.all[each.argmax()] if each.max() >= REMOTE else None for each in similarity]

    return [each for batch in in_batches(nearest, len(rows)) for each in batch]


def nearest_receptors(sequences: Sequence[str]) -> list[Receptor | None]:
    """Find the human receptor whose helices each sequence is most like."""
    receptors = human_receptors()
    found: dict[str, Receptor | None] = {each: receptors.by_sequence.get(each) for each in sequences}
    if others := [sequence for sequence, known in found.items() if sequence and not known]:
        for row, (best, *_), *_ in _matches(Sequences(others), receptors):
            found[others[row]] = receptors.all[best]
    return [found[each] for each in sequences]


def like_a_receptor(sequences: Sequence[str]) -> NDArray[np.bool_]:
    """Mark those that align to a receptor's helices, or are mostly a close copy of any other part of one."""
    queries, whole = Sequences(sequences), human_receptors().sequences
    scores = search(queries, whole).scores[:, 0]
    pieces = (scores >= RELATED) & (scores >= PIECE * queries.self_scores)
    return pieces | np.array([each is not None for each in nearest_receptors(sequences)], bool)


def carried(numbering: Numbering, blocks: Blocks, length: int, target_length: int) -> Numbering:
    """Give a query of `length` residues the numbering of the target that it is aligned to."""
    positions = partners(blocks, target_length)
    segments = with_loops(_helices(numbering.segments, positions, length), length)
    named = {position for _, start, end in segments for position in range(start, end)}
    at = positions.tolist()
    numbers = {at[position]: each for position, each in numbering.numbers.items() if at[position] in named}
    return Numbering(segments, numbers, numbering.receptor_class)


def carried_segments(
    segments: Sequence[Segment], blocks: Blocks, length: int, target_length: int
) -> tuple[Segment, ...]:
    return with_loops(_helices(segments, partners(blocks, target_length), length), length)


def _helices(segments: Sequence[Segment], positions: NDArray, length: int) -> list[Segment]:
    """Find the target's helices in the query, and put `positions` right at their ends."""
    helices, taken = [], 0
    for name, start, end in (each for each in segments if each.name in CORE):
        held = positions[start:end]
        if held[0] < taken or held[-1] - held[0] != end - start - 1:
            held[held < taken] = NONE
            if (held != NONE).sum() < min(FEWEST_OF_A_HELIX, end - start):
                held[:] = NONE
                continue
            _straighten(held, taken, length, LOOSE_START if name == CORE[0] else LOOSE_END)
        first = held[0] if held[0] != NONE else held[held != NONE][0]
        helices.append(Segment(name, int(first), taken := int(held.max()) + 1))
    return helices


def _straighten(held: NDArray, first: int, length: int, loose: int) -> None:
    """A loop's indel belongs in the loop, though the alignment may score better with it in a helix's end."""
    steps = np.arange(len(held))
    diagonals = np.where(held == NONE, np.nan, held - steps)
    values, counts = np.unique(diagonals[held != NONE], return_counts=True)
    straight = int(values[counts.argmax()]) + steps
    on = np.flatnonzero(held == straight)
    for end, most in (steps[: on[0]], loose), (steps[on[-1] + 1 :], LOOSE_END):
        if len(end) <= most:
            held[end] = np.where((straight[end] >= first) & (straight[end] < length), straight[end], NONE)


def in_helices(segments: Sequence[Segment], blocks: Blocks) -> bool:
    """Whether an alignment holds enough of the target's helices. Any two runs of glycine align, too."""
    helices = [each for each in segments if each.name in CORE]
    held = (min(end, at + size) - max(start, at) for _, start, end in helices for _, at, size in blocks)
    return sum(count for count in held if count > 0) >= FEWEST_IN_HELICES


def _matches(queries: Sequences, receptors: Receptors) -> Iterator[tuple[int, list[int], Blocks, float]]:
    """Give each query that is a receptor, its good hits, and the blocks and identity of the best."""
    hits, scores = search(queries, receptors.bundles)
    rows = np.flatnonzero(scores[:, 0] >= RELATED).tolist()
    best = Reliable(queries, receptors.bundles, rows, hits[rows, 0].tolist())
    for row, blocks, identity in zip(rows, best.blocks, best.identity, strict=True):
        receptor = receptors.all[hits[row, 0]]
        blocks = _in_whole(blocks, receptor)
        if identity >= ALL_BUT_IDENTICAL or in_helices(receptor.spans, blocks):
            yield row, hits[row, scores[row] >= scores[row, 0] / 2].tolist(), blocks, identity


def _by_alignment(queries: Sequences, receptors: Receptors) -> list[Numbering]:
    numberings = [Numbering()] * len(queries)
    for row, others, blocks, identity in _matches(queries, receptors):
        if identity >= CLOSE:
            best = receptors.all[others[0]]
            numberings[row] = carried(best.numbering, blocks, len(queries.texts[row]), len(best.sequence))
            continue
        aligned = Reliable(queries, receptors.bundles, [row] * len(others), others)
        relatives = [
            Hit(receptors.all[other], _in_whole(blocks, receptors.all[other]), float(score))
            for other, blocks, score in zip(others, aligned.blocks, aligned.scores, strict=True)
        ]
        numberings[row] = placed(queries.codes(row), relatives, receptors)
    return numberings


def _in_whole(blocks: Blocks, receptor: Receptor) -> Blocks:
    return [(query, target + receptor.bundle.start, length) for query, target, length in blocks]
