import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.analysis.kmers import in_batches, kmer_matrix, nearest
from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.sources.files import read_proteins
from tests.support.data import SAMPLE


@given(st.lists(st.text("ACDYX", max_size=12), max_size=6), st.integers(1, 4))
def test_the_matrix_marks_exactly_the_known_kmers(sequences, k):
    matrix = kmer_matrix(sequences, k)
    assert matrix.shape == (len(sequences), 20**k)
    for row, sequence in enumerate(sequences):
        words = {sequence[at : at + k] for at in range(len(sequence) - k + 1)}
        columns = [
            sum(AMINO_ACIDS.index(letter) * 20**power for power, letter in enumerate(reversed(word)))
            for word in words
            if "X" not in word
        ]
        assert matrix[[row]].indices.tolist() == sorted(columns)


def test_batches_cover_every_row_in_order():
    rows = list(range(25))
    assert in_batches(rows.__getitem__, 25, 10) == [rows[:10], rows[10:20], rows[20:]]


def test_the_search_agrees_with_an_exhaustive_one_on_both_sides_of_a_group():
    kmers = kmer_matrix([one.sequence for one in read_proteins(SAMPLE / "receptors-2025.tsv.gz")], 5)
    groups = np.arange(kmers.shape[0], dtype=np.int32) % 3
    hits = nearest(kmers, groups, 10)
    shared = (kmers.astype(int) @ kmers.astype(int).T).toarray()
    np.fill_diagonal(shared, 0)
    for side, wanted in enumerate([groups[:, None] == groups, groups[:, None] != groups]):
        assert np.take_along_axis(wanted, hits[:, side], axis=1)[hits[:, side] >= 0].all()
        best = (shared * wanted).argmax(axis=1)
        assert (hits[:, side] == best[:, None]).any(axis=1).mean() > 0.97


def test_a_close_relative_is_found_among_more_holders_than_are_visited():
    common = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ"
    sequences = [common + "WWCHHPMD", *[common] * 1000, common + "WWCHHPMN", ""]
    hits = nearest(kmer_matrix(sequences, 5), np.zeros(len(sequences), np.int32), 5)
    assert 1001 in hits[0, 0]
    assert (hits[-1] == -1).all()
    assert (hits[:, 1] == -1).all()
