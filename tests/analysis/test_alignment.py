import re
import string
import tracemalloc

import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.analysis.alignment import Match, global_columns, identity, local_matches, shared_words
from gpcrwatch.sources.files import read_proteins
from tests.support.data import SAMPLE
from tests.support.diffs import sequence

BLOSUM62 = substitution_matrices.load("BLOSUM62")
letters = st.text(string.ascii_uppercase, max_size=60) | st.text("AXU", max_size=60)


def biopython(mode):
    return PairwiseAligner(mode=mode, substitution_matrix=BLOSUM62, open_gap_score=-12, extend_gap_score=-1)


def residue_pairs(columns, old, new):
    old, new = iter(old), iter(new)
    pairs = [("" if kind == "I" else next(old), "" if kind == "D" else next(new)) for kind in columns]
    assert not [*old, *new]
    return pairs


def test_local_matches_agree_with_biopython_on_real_receptors():
    proteins = read_proteins(SAMPLE / "receptors-2025.tsv.gz")
    query, *targets = [p.sequence for p in proteins if p.labels[2] == "Adrenoceptors"][:30]
    agreeing = 0
    for target, match in zip(targets, local_matches(query, targets), strict=True):
        best = biopython("local").align(query, target)[0]
        start, end = best.coordinates[0, [0, -1]]
        expected = 100 * best.counts().identities / best.length, 100 * (end - start) / len(query)
        agreeing += match == pytest.approx(expected, abs=0.5)
    assert agreeing >= 0.8 * len(targets)  # the two break ties between equally good alignments differently


def test_real_revisions_get_the_best_global_score():
    old, new = (
        {p.key: p.sequence for p in read_proteins(SAMPLE / f"receptors-{y}.tsv.gz")} for y in (2014, 2025)
    )
    revised = [(old[key], new[key]) for key in old if old[key] != new[key]]
    assert len(revised) == 9
    for before, after in revised:
        columns = global_columns(before, after)
        score = sum(BLOSUM62[pair] for pair in residue_pairs(columns, before, after) if all(pair))
        score -= sum(11 + len(gap) for gap in re.findall("D+|I+", columns))
        assert score == biopython("global").score(before, after)


@given(letters, letters)
def test_columns_spell_out_both_sequences(old, new):
    columns = global_columns(old, new)
    for kind, (one, other) in zip(columns, residue_pairs(columns, old, new), strict=True):
        assert (kind == "M") == (one == other)


@pytest.mark.parametrize("rare, common", ["UC", "OK", "JX"])
def test_a_rare_letter_is_not_identical_to_the_one_it_scores_as(rare, common):
    assert global_columns(f"AWWW{rare}WWWA", f"WWW{common}WWW") == "DMMMXMMMD"


@given(letters, st.lists(letters, max_size=4))
def test_any_letters_give_one_match_per_target(query, targets):
    matches = local_matches(query, targets)
    assert matches == [local_matches(query, [target])[0] for target in targets]
    assert all(0 <= value <= 100 for match in matches for value in match)


def test_coverage_is_of_the_query():
    whole = sequence(1, 400)
    assert local_matches(whole[100:200], [whole, ""]) == [Match(100, 100), Match(0, 0)]
    assert local_matches(whole, [whole[100:200]]) == [Match(100, 25)]


def test_two_versions_of_a_giant_align_exactly_in_little_memory():
    titin = sequence(2, 35_000)
    revised = titin[:9_000] + titin[9_900:30_000] + "WWW" + titin[30_000:]
    tracemalloc.start()
    columns = global_columns(titin, revised)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (columns.count("D"), columns.count("I"), columns.count("X")) == (900, 3, 0)
    assert peak < 5e6
    assert local_matches(titin, [revised]) == [Match(identity(columns), 100)]


def test_a_diverged_domain_is_found_inside_a_giant():
    titin = sequence(3, 35_000)
    domain = "".join("A" if at % 5 == 2 else residue for at, residue in enumerate(titin[20_000:20_300]))
    assert shared_words(domain, titin) < 0.5
    assert local_matches(domain, [titin]) == local_matches(domain, [titin[19_900:20_400]])
    assert local_matches("P" * 100, ["W" * 35_000]) == [Match(0, 0)]
