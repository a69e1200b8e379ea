import random
from dataclasses import replace

import pytest

from gpcrwatch.analysis.diff import diff
from tests.support.diffs import assert_replays, protein, release, sequence, told


def random_path(rng):
    """So few names that they collide: swaps, mergers and reused names come about by themselves."""
    return "/".join(rng.choices("abc", k=3))


def graft(proteins, branch, onto):
    return [
        p._replace(labels=onto + p.labels[len(branch) :]) if p.labels[: len(branch)] == branch else p
        for p in proteins
    ]


def revise(proteins, rng):
    for step in range(rng.randrange(8)):
        labels, depth = rng.choice(proteins).labels, rng.randint(1, 3)
        proteins = graft(proteins, labels[:depth], tuple(rng.choices("abcd", k=depth)))
        at, other, key = rng.randrange(len(proteins)), rng.choice(proteins), f"N{step}"
        proteins[at] = rng.choice(
            [
                protein(key, random_path(rng)),
                proteins[at]._replace(key=key, accession=key),
                proteins[at]._replace(entry_name=other.entry_name),
                proteins[at]._replace(labels=other.labels),
                proteins[at]._replace(sequence=other.sequence, species="Mus musculus"),
                proteins[at]._replace(sequence=proteins[at].sequence[5:] + sequence(step, 4)),
            ]
        )
    return proteins


def random_pair(seed):
    rng = random.Random(seed)
    proteins = [protein(f"P{n}", random_path(rng)) for n in range(rng.randint(1, 30))]
    polled = rng.random() < 0.5
    return [
        release(*side, empty=[random_path(rng) for _ in range(3 * polled)], polled=polled)
        for side in (proteins, revise(proteins, rng))
    ]


@pytest.mark.parametrize("batch", range(4))
def test_applying_a_diff_to_the_old_release_gives_the_new_one(batch):
    for seed in range(batch * 100, batch * 100 + 100):
        one, other = random_pair(seed)
        assert_replays(one, other, diff(one, other))
        assert_replays(other, one, diff(other, one))


def test_row_order_does_not_matter_and_a_release_equals_itself():
    for seed in range(100):
        old, new = random_pair(seed)
        turned = [
            replace(side, proteins=side.proteins[::-1], families=side.families[::-1]) for side in (old, new)
        ]
        assert diff(*turned) == diff(old, new)
        assert diff(new, turned[1]).changes == ()


def test_composition_adds_up():
    for seed in range(100):
        old, new = random_pair(seed)
        rows = diff(old, new).composition
        assert sum(row.old for row in rows) == 3 * len(old.proteins)
        assert sum(row.new for row in rows) == 3 * len(new.proteins)
        assert all(row.kept <= min(row.old, row.new) for row in rows)


def test_any_family_under_a_fresh_name_is_exactly_one_change():
    for seed in range(200):
        rng = random.Random(seed)
        old = random_pair(seed)[0]
        branch = rng.choice(old.proteins).labels[: rng.randint(1, 3)]
        fresh = (*branch[:-1], "z")
        result = diff(release(*old.proteins), release(*graft(old.proteins, branch, fresh)))
        assert told(result) == [("family_renamed", "/".join(branch), "/".join(fresh))]
