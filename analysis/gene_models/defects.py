"""Reads the defects off one alignment."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...common.english import counted
from ...records.gene_models import HELICES, Defect, DefectType, Segment
from ..homology import Blocks
from .references import Reference, hydropathy

# Identities from which the helices, and the loops and ends, should be recognisable throughout
RELATED, CLOSE = 0.3, 0.65
SAME_GENE = 0.75  # the identity that stands in for helices to go by
HELIX_ABSENT, HELIX_REPLACED, HELIX_SPLIT = 8, 11, 10  # residues, in the membrane
HELIX_END = 3  # residues at either end of a helix, among which an insertion is the loop's
LOOP, END, REMOTE_END = 60, 100, 200  # residues, outside the helices
INTERNAL = 20  # residues of a protein without helices
SHORT = 0.6  # of the reference's length
HYDROPHOBIC = 1.2  # the mean hydropathy of a stretch that could be a helix
SLACK = 15  # residues by which a loop may be longer than the reference's
UNKNOWN = re.compile("X{10,}")


class Break(NamedTuple):
    """`query[start:end]` stands where the reference has `[first:last]`, and does not match it."""

    start: int
    end: int
    first: int
    last: int
    side: str  # "N" or "C" at a terminus

    @property
    def own(self) -> int:
        return self.end - self.start

    @property
    def theirs(self) -> int:
        return self.last - self.first

    def within(self, segment: Segment) -> int:
        return max(min(self.last, segment.end) - max(self.first, segment.start), 0)


def breaks(blocks: Blocks, length: int, reference_length: int, least: int = 0) -> Iterator[Break]:
    """Give what lies around the blocks, where either side has at least so many residues."""
    start = first = 0
    for query, target, size in blocks:
        if query - start >= least or target - first >= least:
            yield Break(start, query, first, target, "" if start else "N")
        start, first = query + size, target + size
    if length - start >= least or reference_length - first >= least:
        yield Break(start, length, first, reference_length, "C")


def find_defects(sequence: str, reference: Reference, blocks: Blocks, identity: float) -> list[Defect]:
    found = []
    for gap in breaks(blocks, len(sequence), len(reference.sequence), HELIX_ABSENT):
        residues = sequence[gap.start : gap.end]
        if UNKNOWN.search(residues) and 2 * residues.count("X") > gap.own >= gap.theirs / 2:
            found.append(_unknown(gap, residues, reference))
        elif defect := _in_helices(gap, residues, reference, identity) or _elsewhere(
            gap, len(sequence), reference, identity
        ):
            found.append(defect)
        elif UNKNOWN.search(residues):
            found.append(_unknown(gap, residues, reference))
    return found


def leaves_doubt(length: int, reference: Reference, blocks: Blocks) -> bool:
    """Whether a closer reference might show a defect where this one does not."""
    return any(
        abs(gap.own - gap.theirs) >= LOOP
        or (not gap.side and gap.own - gap.theirs >= 2 * HELIX_SPLIT)
        or any(gap.within(inside) >= HELIX_ABSENT for _, inside in reference.helices)
        for gap in breaks(blocks, length, len(reference.sequence), HELIX_ABSENT)
    )


def breaks_a_helix(defect: Defect) -> bool:
    return bool(defect.segments) and defect.segments[0] in HELICES


def _in_helices(gap: Break, residues: str, reference: Reference, identity: float) -> Defect | None:
    touched = [pair for pair in reference.helices if pair[0].start < gap.last and gap.first < pair[0].end]
    if not touched:
        return None
    lost = sum(gap.within(inside) for _, inside in touched)
    if gap.side == "C":  # TM7 ends in its most conserved residues
        lost = max(lost, gap.within(reference.helices[-1][0]))
    if lost < HELIX_ABSENT and gap.own - gap.theirs < HELIX_SPLIT:
        return None
    helices = _helices(gap, reference)
    needed = HELIX_REPLACED if gap.side == "N" or identity < CLOSE else HELIX_ABSENT
    # Ends vary in length, so there only residues too few for the helices themselves prove a loss.
    room = sum(gap.within(helix) for helix, _ in touched) if gap.side else gap.theirs
    if helices and lost >= needed and gap.own <= room - needed and gap.own < room / 2:
        if gap.side:
            told = f"{gap.theirs:,} residues missing at the {gap.side}-terminus"
            return _defect(DefectType.MISSING_END, gap, helices, f"{_are(gap, reference, 'absent')}: {told}")
        told = f"{counted(gap.theirs - gap.own, 'residue')} deleted"
        return _defect(DefectType.DELETION, gap, helices, f"{_are(gap, reference, 'absent')}: {told}")

    if not gap.side and gap.own - gap.theirs >= HELIX_SPLIT and lost < HELIX_REPLACED and identity >= RELATED:
        # Helices reach into the loops by lengths that differ between lineages.
        for name, start, end in (whole if identity >= CLOSE else inside for whole, inside in touched):
            if any(start + HELIX_END <= at <= end - HELIX_END for at in (gap.first, gap.last)):
                told = f"{name} is interrupted: {gap.own - gap.theirs:,} residues inserted"
                return _defect(DefectType.INSERTION, gap, [name], told)

    if not helices or lost < (HELIX_ABSENT if gap.side == "C" and identity >= CLOSE else HELIX_REPLACED):
        return None
    near = {"N": residues[-room - SLACK :], "C": residues[: room + SLACK], "": residues}[gap.side]
    if identity < RELATED or (identity < CLOSE and hydropathy(near).max() >= HYDROPHOBIC):
        return None
    told = f"{_are(gap, reference, 'replaced')}: {_foreign(gap)}"
    return _defect(DefectType.FOREIGN_END if gap.side else DefectType.REPLACEMENT, gap, helices, told)


def _elsewhere(gap: Break, length: int, reference: Reference, identity: float) -> Defect | None:
    extra, close = gap.own - gap.theirs, identity >= (CLOSE if reference.helices else SAME_GENE)
    # Between remote orthologs, loops and tails of any length are natural.
    if not close and not (reference.helices and gap.side == "N" and identity >= RELATED):
        return None
    least = (END if close else REMOTE_END) if gap.side else LOOP
    least = least if reference.helices else LOOP if gap.side else INTERNAL
    if max(gap.own, gap.theirs) < min(least, (1 - SHORT) * len(reference.sequence)):
        return None
    places = [
        each.name
        for each in reference.segments
        if each.name not in HELICES and (gap.within(each) or each.start <= gap.first <= each.end)
    ]
    place = f" in {' and '.join(places)}" if places else ""
    if extra >= least and gap.side:
        told = f"{extra:,} foreign residues extend the {gap.side}-terminus"
        return _defect(DefectType.EXTENSION, gap, places, told)
    if extra >= least:
        return _defect(DefectType.INSERTION, gap, places, f"{extra:,} residues are inserted{place}")
    if gap.side:
        # A short tail is no defect, and a long one is often spliced in more than one way.
        minor = gap.side == "C" and reference.helices
        if (-extra >= least or length < SHORT * len(reference.sequence) < length - extra) and not minor:
            told = f"{-extra:,} residues are missing at the {gap.side}-terminus"
            return _defect(DefectType.MISSING_END, gap, places, told)
        if close and min(gap.own, gap.theirs) >= least:
            return _defect(DefectType.FOREIGN_END, gap, places, f"an end is replaced: {_foreign(gap)}")
    elif -extra >= least:
        return _defect(DefectType.DELETION, gap, places, f"{-extra:,} residues are deleted{place}")
    elif not reference.helices and min(gap.own, gap.theirs) >= least:
        return _defect(DefectType.REPLACEMENT, gap, places, f"a stretch is replaced: {_foreign(gap)}")
    return None


def _unknown(gap: Break, residues: str, reference: Reference) -> Defect:
    places = _helices(gap, reference) or [each.name for each in reference.segments if gap.within(each)]
    told = f"{residues.count('X'):,} residues are unknown (X){' in ' * bool(places)}{_names(places)}"
    return _defect(DefectType.UNKNOWN_RESIDUES, gap, places, told)


def _helices(gap: Break, reference: Reference) -> list[str]:
    return [
        helix.name
        for helix, inside in reference.helices
        if gap.within(inside) >= HELIX_ABSENT - 2 or gap.within(helix) >= HELIX_ABSENT + 2
    ]


def _are(gap: Break, reference: Reference, state: str) -> str:
    helices = _helices(gap, reference)
    whole = all(
        gap.within(inside) >= 0.75 * (inside.end - inside.start)
        for _, inside in reference.helices
        if inside.name in helices
    )
    return f"{_names(helices)} {'is' if len(helices) == 1 else 'are'} {'' if whole else 'partly '}{state}"


def _foreign(gap: Break) -> str:
    where = {"N": "the first ", "C": "the last ", "": ""}[gap.side]
    cause = ", as after a frameshift," * (gap.side == "C")
    return f"{counted(gap.own, 'unrelated residue')}{cause} in place of {where}{gap.theirs:,}"


def _names(names: list[str]) -> str:
    return f"{names[0]} to {names[-1]}" if len(names) > 2 else " and ".join(names)


def _defect(kind: DefectType, gap: Break, segments: list[str], description: str) -> Defect:
    start, end = (gap.start + 1, gap.end) if gap.own else (gap.start, gap.start + (gap.side != "C"))
    return Defect(kind, max(start, 1), end, tuple(segments), description)
