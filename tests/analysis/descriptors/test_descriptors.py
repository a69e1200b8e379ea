import csv
import gzip
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.analysis.descriptors import describe, shortest
from gpcrwatch.analysis.descriptors.physicochemical import Z_SCALES, amino_acid_indices
from gpcrwatch.analysis.descriptors.svmprot import PROPERTIES
from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.common.errors import InputError, TooLittleData
from gpcrwatch.records.evaluation import DescriptorOptions
from tests.support.data import FULL_DATA, needs_full_data

DEFAULTS = DescriptorOptions()
WIDTHS = {"aac": 20, "digram": 400, "acc": 325, "pdt": 4248, "svmprot188": 188}


def one(sequence, descriptor, **options):
    return describe([sequence], descriptor, DescriptorOptions(**options))[0]


def test_compositions_count_unknown_letters_in_the_length_alone():
    assert one("AACX", "aac").tolist() == [0.5, 0.25] + [0] * 18
    pairs = dict(zip(map("".join, product(AMINO_ACIDS, repeat=2)), one("ACACX", "digram"), strict=True))
    assert {pair: share for pair, share in pairs.items() if share} == {"AC": 0.5, "CA": 0.25}


@pytest.mark.parametrize(
    ("centred", "expected"),
    [(False, [5.307533, 0.471733, -1.901033]), (True, [0.635315, 0.549450, 0.602900])],
)
def test_acc_of_the_worked_example(centred, expected):
    assert one("ACDE", "acc", acc_lag=1, acc_centred=centred)[[0, 1, 5]] == pytest.approx(expected, abs=1e-6)


@given(st.text(AMINO_ACIDS, min_size=4, max_size=30), st.booleans(), st.sampled_from([0.5, 1.0]))
def test_acc_follows_its_formula(sequence, centred, power):
    z = Z_SCALES[[AMINO_ACIDS.index(letter) for letter in sequence]]
    z = z - centred * z.mean(axis=0)
    expected = np.ravel([z[:-lag].T @ z[lag:] / (len(z) - lag) ** power for lag in (1, 2, 3)])
    values = one(sequence, "acc", acc_lag=3, acc_centred=centred, acc_power=power)
    assert values == pytest.approx(expected, abs=1e-9)


def test_pdt_of_the_worked_example():
    accessions = list(amino_acid_indices())
    hydropathy = one("ACDE", "pdt", pdt_distance=2).reshape(2, 531)[:, accessions.index("KYTJ820101")]
    assert hydropathy == pytest.approx([1.435049, (5.3**2 + 6**2) / 2 / 2.911340**2], abs=1e-5)


def test_svmprot_of_the_worked_example():
    composition, transitions = [40, 20, 40], [100 / 9, 300 / 9, 100 / 9]
    distribution = [20, 20, 30, 70, 80, 40, 0, 40, 40, 50, 10, 10, 60, 90, 100]
    assert one("MKRAGLDEVW", "svmprot188")[20:41] == pytest.approx(composition + transitions + distribution)


@pytest.mark.parametrize("groups", PROPERTIES.values())
def test_each_svmprot_property_splits_the_twenty_residues(groups):
    assert "".join(sorted("".join(groups))) == AMINO_ACIDS


@needs_full_data
def test_svmprot_equals_the_authors_program():
    with gzip.open(FULL_DATA / "uniprot" / "svmprot188-reference.tsv.gz", "rt") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    values = describe([row[1] for row in rows], "svmprot188", DEFAULTS)
    assert abs(values - np.array([row[2:] for row in rows], float)).max() < 1e-6


@pytest.mark.parametrize("descriptor", WIDTHS)
@given(sequences=st.lists(st.text("AKDWXU", min_size=14, max_size=20), min_size=2, max_size=4))
def test_a_sequence_is_described_alike_alone_and_among_others(descriptor, sequences):
    alone = [one(sequence, descriptor) for sequence in sequences]
    np.testing.assert_allclose(describe(sequences, descriptor, DEFAULTS), alone, atol=1e-9)


@pytest.mark.parametrize(("descriptor", "width"), WIDTHS.items())
def test_no_sequences_and_extreme_ones_are_described(descriptor, width):
    assert describe([], descriptor, DEFAULTS).shape == (0, width)
    sequences = ["W" * shortest(descriptor, DEFAULTS), AMINO_ACIDS * 1750] + ["X" * 20] * 300
    values = describe(sequences, descriptor, DescriptorOptions(acc_centred=True))
    assert values.shape == (302, width)
    assert np.isfinite(values).all()
    assert not values[2:].any()


def test_what_cannot_be_described_is_refused_with_the_cause():
    with pytest.raises(TooLittleData, match="acc needs at least 14 residues"):
        one("A" * 13, "acc")
    with pytest.raises(InputError, match="unknown descriptor 'trigram'"):
        one("ACD", "trigram")
    with pytest.raises(InputError, match="trained embedding"):
        one("ACD", "prot2vec")
    with pytest.raises(InputError, match="acc_lag must be between"):
        DescriptorOptions(acc_lag=0)
