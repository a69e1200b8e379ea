"""The compiled loops, against the same rules written plainly."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.analysis.screen.families import identities
from gpcrwatch.analysis.screen.matching import _beyond_ends, align
from gpcrwatch.analysis.screen.membrane import HYDROPATHY, PITCH, POSSIBLE_HELIX, WIDTH, read_batch
from gpcrwatch.analysis.screen.profiles import ABSENT, HELICES, LETTERS, MISSING, REACH, Profiles
from gpcrwatch.analysis.screen.scanning import scan

seeds = st.integers(0, 2**32)


def random_case(seed):
    """Scores are quarters of a bit, which neither loop has to round."""
    rng = np.random.default_rng(seed)
    blocks = rng.integers(-9, 7, (3, HELICES, WIDTH, LETTERS)) / 4
    spacing = rng.integers(-28, 16, (3, HELICES - 1, REACH)) / 4
    spacing[:, :, -1] = -7
    letters = list(AMINO_ACIDS + "XILV")
    sequences = ["".join(rng.choice(letters, rng.integers(0, most))) for most in (400, 30, 200)]
    return sequences, Profiles(blocks.astype("f4"), spacing.astype("f4"))


def window_scores(sequence, block):
    codes = read_batch([sequence]).codes
    windows = (codes[start : start + WIDTH] for start in range(len(codes) - WIDTH + 1))
    return {
        start: block[np.arange(WIDTH), window].sum()
        for start, window in enumerate(windows)
        if HYDROPATHY[window].sum() >= POSSIBLE_HELIX
    }


def best_chain(sites, link):
    """Sites are (helix, start, bits), in the order of their helices."""
    totals = []
    for helix, start, bits in sites:
        earlier = [
            total + link(other, helix, start - at)
            for (other, at, _), total in zip(sites, totals, strict=False)
            if other < helix and start - at >= PITCH
        ]
        totals.append(max([0, *earlier]) + bits + MISSING)
    return max([0, *totals]) - HELICES * MISSING


@settings(max_examples=15)
@given(seeds)
def test_an_alignment_is_the_best_chain_of_sites(seed):
    sequences, profiles = random_case(seed)
    batch = read_batch(sequences)
    found = align(batch, profiles, np.arange(3))
    uncredited = found.bits - MISSING * _beyond_ends(found.starts, batch.lengths)
    for row, sequence in enumerate(sequences):

        def link(one, other, distance, spacing=profiles.spacing[row]):
            return spacing[one, min(distance, REACH - 1)] if other == one + 1 else -7

        sites = [
            (helix, start, bits)
            for helix, block in enumerate(profiles.blocks[row])
            for scores in [window_scores(sequence, block)]
            for start, bits in scores.items()
            if bits > max(-MISSING, scores.get(start + 1, -np.inf)) and bits >= scores.get(start - 1, -np.inf)
        ]
        path = [
            (helix, start, found.helix_bits[row, helix])
            for helix, start in enumerate(found.starts[row])
            if start != ABSENT
        ]
        assert set(path) <= set(sites)
        assert uncredited[row] == best_chain(sites, link) == best_chain(path, link)


@settings(max_examples=5)
@given(seeds)
def test_the_scan_scores_helices_in_order_whatever_their_spacing(seed):
    sequences, profiles = random_case(seed)
    found = scan(read_batch(sequences), profiles)
    for row, sequence in enumerate(sequences):
        for column, blocks in enumerate(profiles.blocks):
            best, ends = -HELICES * MISSING, {}
            for helix, block in enumerate(blocks):
                ends = {
                    start: bits + max([-helix * MISSING, *(ends[at] for at in ends if at <= start - PITCH)])
                    for start, bits in window_scores(sequence, block).items()
                }
                best = max([best, *(bits - (HELICES - 1 - helix) * MISSING for bits in ends.values())])
            assert found[row, column] == best


def test_identity_counts_the_known_residues_of_the_query():
    target = np.zeros((1, HELICES, WIDTH), np.uint8)
    queries = np.repeat(target, 3, axis=0)
    queries[0, 0] = 1
    queries[1, :3] = queries[2, 1:] = LETTERS - 1
    assert identities(queries, target[0]) == pytest.approx([6 / 7, 1, 1 / 3])
    assert identities(queries[2:], queries[2])[0] == pytest.approx(1 / 3)
