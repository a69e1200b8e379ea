"""Profiles of the seven-helix bundle, and how a sequence is matched to them.

A profile is seven ungapped blocks, one per helix, and the likely distances between them, as in
Meta-MEME (Grundy et al. 1997, Comput Appl Biosci 13:397). Nothing outside the helices is scored, so a
domain that receptors share with other proteins cannot mislead.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..residues import OTHER
from .membrane import PITCH, POSSIBLE_HELIX, WIDTH, Chains

HELICES = 7
LETTERS = OTHER + 1
REACH = 128  # distances between helices from here on are all alike
MISSING = 10.0  # the bits that a match pays for a helix that it cannot place
ABSENT = -1  # the start of such a helix
RELATED = 40.0  # bits that unrelated membrane proteins hardly ever score
_HELIX_AND_LOOP = 35
_STEPS = 4  # per bit, in the rough scan's whole numbers
_RING = 32  # more than PITCH


class Profiles(NamedTuple):
    blocks: NDArray[np.float32]  # bits, by profile, helix, column and residue
    spacing: NDArray[np.float32]  # bits, by profile, loop and distance between the starts of its helices


class Matches(NamedTuple):
    """The best bundle of each sequence."""

    profile: NDArray[np.int64]
    bits: NDArray[np.float32]
    starts: NDArray[np.int64]  # of each helix, from 0, or ABSENT
    helix_bits: NDArray[np.float32]

    def take(self, rows: NDArray) -> "Matches":
        return Matches(*(column[rows] for column in self))


def scan(chains: Chains, profiles: Profiles) -> NDArray[np.float32]:
    """Score every sequence against every profile at once, roughly: in whole numbers, ignoring spacing."""
    count = len(profiles.blocks)
    # With the profiles side by side, one vector instruction serves sixteen of them.
    table = (
        np.rint(profiles.blocks * _STEPS).astype(np.int8).transpose(2, 3, 1, 0).reshape(WIDTH, LETTERS, -1)
    )
    unplaced = np.repeat(np.arange(HELICES + 1) * -MISSING * _STEPS, count).astype(np.int16)
    best = np.empty((len(chains.first), len(unplaced)), np.int16)
    ring, sums = np.empty((_RING, len(unplaced)), np.int16), np.empty(HELICES * count, np.int16)
    _scan(*chains[:4], np.ascontiguousarray(table), unplaced, ring, np.empty(_RING, np.int64), sums, best)
    return (best + unplaced[::-1]).reshape(-1, HELICES + 1, count).max(axis=1).astype(np.float32) / _STEPS


def align(chains: Chains, profiles: Profiles, chosen: NDArray[np.int64]) -> Matches:
    """Place the helices of one chosen profile on each sequence."""
    count, longest = len(chosen), chains.lengths.max(initial=0) + 1
    matches = Matches(
        np.ascontiguousarray(chosen),
        np.empty(count, np.float32),
        np.full((count, HELICES), ABSENT),
        np.full((count, HELICES), -MISSING, np.float32),
    )
    work = np.empty((4, HELICES * longest), np.float32), np.empty((4, HELICES * longest), np.int64)
    _align(*chains[:4], *profiles, *matches, *work)
    # A fragment does not pay for the helices that would lie beyond its ends.
    placed, rows = matches.starts != ABSENT, np.arange(count)
    before, after = placed.argmax(axis=1), placed[:, ::-1].argmax(axis=1)
    head, tail = matches.starts[rows, before], chains.lengths - matches.starts[rows, -1 - after] - WIDTH
    beyond = np.maximum(before - head // _HELIX_AND_LOOP, 0) + np.maximum(after - tail // _HELIX_AND_LOOP, 0)
    matches.bits[:] += MISSING * beyond * placed.any(axis=1)
    return matches


def match(chains: Chains, profiles: Profiles) -> Matches:
    """Align each sequence to the profile that suits it best."""
    return align(chains, profiles, scan(chains, profiles).argmax(axis=1))


def helix_residues(chains: Chains, starts: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Cut out the helices, by sequence, helix and column. A missing one is all unknown residues."""
    places = (chains.first[:, None] + starts)[:, :, None] + np.arange(WIDTH)
    residues = chains.codes.take(places, mode="clip")
    residues[starts == ABSENT] = OTHER
    return residues


@njit(cache=True, nogil=True)
def _scan(
    codes: NDArray,
    windows: NDArray,
    first: NDArray,
    lengths: NDArray,
    table: NDArray,
    unplaced: NDArray,
    ring: NDArray,
    ring_starts: NDArray,
    sums: NDArray,
    best: NDArray,
) -> None:
    """The ring holds, for the latest windows, each profile's best chain of its first 0 to 7 helices."""
    count = len(unplaced) - len(sums)
    for row in range(len(first)):
        for slot in range(_RING):
            for k in range(len(unplaced)):
                ring[slot, k] = unplaced[k]
        newest = behind = 0
        for start in range(first[row], first[row] + lengths[row] - WIDTH + 1):
            if windows[start] < POSSIBLE_HELIX:
                continue
            for k in range(len(sums)):
                sums[k] = 0
            for column in range(0, WIDTH, 5):
                a = table[column, codes[start + column]]
                b = table[column + 1, codes[start + column + 1]]
                c = table[column + 2, codes[start + column + 2]]
                d = table[column + 3, codes[start + column + 3]]
                e = table[column + 4, codes[start + column + 4]]
                for k in range(len(sums)):
                    sums[k] += a[k] + b[k] + c[k] + d[k] + e[k]
            while behind < newest and ring_starts[(behind + 1) % _RING] <= start - PITCH:
                behind += 1
            before, last = ring[behind % _RING], ring[newest % _RING, count:]
            newest += 1
            ring_starts[newest % _RING] = start
            now = ring[newest % _RING, count:]
            for k in range(len(sums)):
                now[k] = max(last[k], np.int16(before[k] + sums[k]))
        for k in range(len(unplaced)):
            best[row, k] = ring[newest % _RING, k]


@njit(cache=True, nogil=True)
def _align(
    codes: NDArray,
    windows: NDArray,
    first: NDArray,
    lengths: NDArray,
    blocks: NDArray,
    spacing: NDArray,
    chosen: NDArray,
    bits: NDArray,
    starts: NDArray,
    helix_bits: NDArray,
    floats: NDArray,
    integers: NDArray,
) -> None:
    """Chain the sites where a block scores better than next door.

    Each placed helix earns MISSING on top of its score, so a chain may skip helices without a rule for it.
    """
    window_bits, site_bits, total, far_total = floats[0], floats[1], floats[2], floats[3]
    site_start, site_helix, previous, far_site = integers[0], integers[1], integers[2], integers[3]
    for row in range(len(first)):
        chain, sums = codes[first[row] :], windows[first[row] :]
        places = max(lengths[row] - WIDTH + 1, 0)
        for start in range(places):
            far_total[start], far_site[start] = 0, -1  # the best chain of earlier helices up to here
        sites = near = 0
        best, best_total = -1, 0.0
        for helix in range(HELICES):
            block, loop = blocks[chosen[row], helix].ravel(), spacing[chosen[row], helix - 1]
            for start in range(places):
                score = np.float32(-MISSING)
                if sums[start] >= POSSIBLE_HELIX:
                    score = np.float32(0)
                    for column in range(WIDTH):  # unsigned, so that numba need not check for wrapping
                        score += block[np.uint64(column * LETTERS + chain[np.uint64(start + column)])]
                window_bits[start] = score
            window_bits[places] = -MISSING
            own = sites
            for start in range(places):
                score = window_bits[start]
                if score <= max(-MISSING, window_bits[start + 1]) or score < window_bits[max(start - 1, 0)]:
                    continue
                gain, origin = 0.0, -1
                if start >= PITCH and far_total[start - PITCH] + loop[-1] > 0:
                    gain, origin = far_total[start - PITCH] + loop[-1], far_site[start - PITCH]
                while near < own and site_start[near] <= start - REACH:
                    near += 1
                for site in range(near, own):
                    distance = start - site_start[site]
                    if distance < PITCH:
                        break
                    if total[site] + loop[distance] > gain:
                        gain, origin = total[site] + loop[distance], site
                site_start[sites], site_helix[sites], site_bits[sites] = start, helix, score
                total[sites], previous[sites] = gain + score + MISSING, origin
                if total[sites] > best_total:
                    best, best_total = sites, total[sites]
                sites += 1
            near = site = own
            leader, leading = -1, 0.0
            for start in range(places):
                if site < sites and site_start[site] == start:
                    if total[site] > leading:
                        leader, leading = site, total[site]
                    site += 1
                if leading > far_total[start]:
                    far_total[start], far_site[start] = leading, leader
        bits[row] = best_total - HELICES * MISSING
        while best >= 0:
            starts[row, site_helix[best]], helix_bits[row, site_helix[best]] = (
                site_start[best],
                site_bits[best],
            )
            best = previous[best]
