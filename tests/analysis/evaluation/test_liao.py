import numpy as np
import pytest

from gpcrwatch.analysis.evaluation import binary_scores, cross_validate_liao, train_liao
from gpcrwatch.analysis.evaluation.liao import choose_examples, oversample
from gpcrwatch.common.errors import TooLittleData
from gpcrwatch.records.proteins import Protein
from gpcrwatch.sources.files import read_proteins
from tests.support.data import SAMPLE

SWISSPROT = list(read_proteins(SAMPLE / "swissprot-2025.tsv.gz"))
PROTEINS, UNSEEN = SWISSPROT[::5], SWISSPROT[1::5]
FOLDS = {protein.key: place % 5 for place, protein in enumerate(PROTEINS)}


def made_up(key, length, is_gpcr, pfam):
    letters = np.random.default_rng(list(key.encode())).choice(list("ACDEFGHIKLMNPQRSTVWY"), length)
    return Protein(key, sequence="".join(letters), is_gpcr=is_gpcr, pfam=pfam)


def test_negatives_are_the_longest_of_each_family_without_gpcrs():
    gpcrs = [made_up(f"gpcr{n}", 80, True, "PF00001") for n in range(5)]
    longest = [made_up(f"long{n}", 90, False, f"PF1000{n};PF20000") for n in range(5)]
    left_out = [
        gpcrs[0]._replace(key="fragment", sequence=gpcrs[0].sequence[:60], pfam="PF01392"),
        made_up("shares a family with a dropped GPCR", 99, False, "PF01392"),
        made_up("shorter", 70, False, "PF10000"),
        made_up("no family", 99, False, ""),
        made_up("unlabelled", 99, None, "PF10001"),
    ]
    examples = choose_examples(left_out + longest + gpcrs, seed=0)
    assert dict(zip(examples.keys, examples.is_gpcr, strict=True)) == {
        p.key: p.is_gpcr for p in gpcrs + longest
    }


@pytest.mark.parametrize(("positives", "expected"), [(10, 40), (2, 8), (30, 50), (60, 60), (1, 1)])
def test_smote_quadruples_the_gpcrs_up_to_balance(positives, expected):
    is_gpcr = np.arange(positives + 50) < positives
    features = np.random.default_rng(0).random((len(is_gpcr), 3)) + 10 * is_gpcr[:, None]
    features, is_gpcr = oversample(features, is_gpcr, seed=0)
    assert (is_gpcr.sum(), (~is_gpcr).sum()) == (expected, 50)
    assert features[is_gpcr].min() >= 10


def test_without_pfam_cross_validation_says_so_and_still_separates():
    validation = cross_validate_liao(SWISSPROT, FOLDS, seed=0)
    assert "Too few Pfam families are known" in validation.notes[-1]
    assert validation.scores.keys() < FOLDS.keys()
    scores = binary_scores({p.key: p.is_gpcr for p in PROTEINS}, validation.scores, FOLDS)
    assert len(scores.folds) == 5
    assert scores.overall.auc > 0.93


def test_random_labels_score_as_chance_so_nothing_leaks_from_a_test_fold():
    proteins = [made_up(str(n), 60, n % 4 == 0, "") for n in range(200)]
    folds = {p.key: int(p.key) % 5 for p in proteins}
    scores = cross_validate_liao(proteins, folds, seed=0).scores
    assert binary_scores({p.key: p.is_gpcr for p in proteins}, scores, folds).overall.auc < 0.65


def test_a_trained_model_screens_any_sequences_whatever_the_row_order():
    model = train_liao(PROTEINS, seed=0)
    sequences = [p.sequence for p in UNSEEN]
    scores = model.scores(sequences)
    assert ((scores >= 0.5) == [p.is_gpcr for p in UNSEEN]).mean() > 0.88
    assert np.array_equal(scores, train_liao(PROTEINS[::-1], seed=0).scores(sequences))
    assert model.scores(["", "M"]).tolist() == [0, 0]
    assert model.scores([]).size == 0


def test_one_kind_of_protein_is_too_little():
    with pytest.raises(TooLittleData, match=r"and has \d+ and 0"):
        train_liao([p for p in PROTEINS if p.is_gpcr], seed=0)
    with pytest.raises(TooLittleData, match="more than one fold"):
        cross_validate_liao(PROTEINS, dict.fromkeys(FOLDS, 0), seed=0)
