import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier

from benchmarks.papers import plain_consistency
from gpcrwatch.analysis.evaluation import binary_scores, measures, svm
from gpcrwatch.analysis.evaluation.classifiers import cross_validate
from gpcrwatch.analysis.evaluation.folds import grouped_folds, random_folds
from gpcrwatch.analysis.evaluation.forest import grow_forest
from gpcrwatch.analysis.evaluation.systematic import consistency
from gpcrwatch.common.errors import TooLittleData


def overlapping_clouds(count, size=120):
    rng = np.random.default_rng(count)
    classes = np.arange(size) % count
    return rng.normal(size=(size, 6)) + rng.normal(size=(count, 6))[classes], classes, rng


@pytest.mark.parametrize("count", [2, 3, 7])
@pytest.mark.parametrize(("gamma", "penalty"), [(1, 0.01), (1, 1.0), (1 / 16, 100.0), (4, 10.0)])
def test_er_r_and_cdv_are_those_of_a_loop_over_libsvm(count, gamma, penalty):
    features, classes, rng = overlapping_clouds(count)
    features[:count] = features[1 : count + 1]  # equal rows under different labels
    repeats = [random_folds(classes, rng) for _ in range(3)]
    ours = consistency(svm.rbf(svm.distances(features, features), gamma), classes, repeats, penalty)
    plain = plain_consistency(features, classes, repeats, gamma, penalty)
    assert plain.error_rate.any()
    # Both solvers stop within a tolerance, so a decision value of nearly zero may fall on either side.
    same = (ours.error_rate == plain.error_rate) & (ours.predicted == plain.predicted)
    assert (same & (ours.voting_ratio == plain.voting_ratio)).mean() > 0.95
    assert ours.cdv[same] == pytest.approx(plain.cdv[same], abs=0.03)


def test_a_class_that_was_not_trained_on_is_never_predicted():
    features, classes, _ = overlapping_clouds(3)
    kernel = svm.rbf(svm.distances(features, features), 1)
    assert set(svm.vote(kernel, classes, classes > 0, classes == 0, 1.0).winners) <= {1, 2}
    assert set(svm.vote(kernel, classes, classes == 2, classes < 2, 1.0).winners) == {2}


def test_a_fold_learns_nothing_from_its_own_labels_or_rows():
    features, classes, rng = overlapping_clouds(3)
    folds = random_folds(classes, rng)
    before = cross_validate(features, classes, folds, seed=0)
    outlier, *others = np.flatnonzero(folds == 0)
    features[outlier, 0] = 1e6
    after = cross_validate(features, np.where(folds == 0, (classes + 1) % 3, classes), folds, seed=0)
    for classifier, predicted in before.classes.items():
        assert (predicted == classes).mean() > 0.7
        assert np.array_equal(after.classes[classifier][others], predicted[others])


def test_the_forest_votes_like_scikit_learns():
    features, classes, _ = overlapping_clouds(3, size=300)
    ours = grow_forest(features[:200], classes[:200, None] == np.arange(3), 0, 100, 2).votes(features[200:])
    theirs = RandomForestClassifier(random_state=0).fit(features[:200], classes[:200])
    assert ours.sum(axis=1) == pytest.approx(1)
    assert abs(ours - theirs.predict_proba(features[200:])).mean() < 0.04


@given(st.lists(st.integers(5, 30), min_size=2, max_size=5))
def test_random_folds_share_each_class_evenly(sizes):
    classes = np.repeat(np.arange(len(sizes)), sizes)
    folds = random_folds(classes, np.random.default_rng(0))
    assert all(np.ptp(np.bincount(folds[classes == c], minlength=5)) <= 1 for c in range(len(sizes)))


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(0, 2)), min_size=5, max_size=20))
def test_grouped_folds_split_no_group_and_leave_no_fold_empty(shapes):
    sizes, labels = zip(*shapes, strict=True)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    folds = grouped_folds(np.repeat(labels, sizes), groups)
    assert set(folds) == set(range(5))
    assert len(set(zip(groups, folds, strict=True))) == len(sizes)


@pytest.mark.parametrize("highest_predicted", [0, 2, 3])
def test_measures_are_those_of_scikit_learn(highest_predicted):
    labelled = np.arange(60) % 4
    predicted = np.minimum(np.where(np.arange(60) % 7 < 2, 1, labelled), highest_predicted)
    counts = measures.confusion(labelled, predicted, 4)
    assert measures.overall(counts) == pytest.approx(
        [
            metrics.accuracy_score(labelled, predicted),
            metrics.matthews_corrcoef(labelled, predicted),
            metrics.f1_score(labelled, predicted, average="weighted"),
        ]
    )
    precision, recall, f, _ = metrics.precision_recall_fscore_support(labelled, predicted, zero_division=0)
    mcc = [metrics.matthews_corrcoef(labelled == c, predicted == c) for c in range(4)]
    assert measures.per_class(counts) == pytest.approx(np.column_stack([precision, recall, mcc, f]))


def test_binary_scores_give_the_first_row_of_liaos_table():
    outcomes = [(True, 0.9)] * 297 + [(True, 0.1)] * 202 + [(False, 0.9)] * 39 + [(False, 0.1)] * 2038
    truth, scores = ({str(key): pair[side] for key, pair in enumerate(outcomes)} for side in (0, 1))
    (row,) = binary_scores(truth, scores, dict.fromkeys(truth, 0)).folds
    assert row[:7] == pytest.approx((499, 2077, 0.5952, 0.9812, 0.9064, 0.7882, 0.6764), abs=1e-4)
    # The paper's MCC is that of the rates, as if there were as many GPCRs as others.
    rates = np.array([[row.specificity, 1 - row.specificity], [1 - row.sensitivity, row.sensitivity]])
    assert measures.overall(rates)[1] == pytest.approx(0.6248, abs=1e-4)
    assert row.auc == pytest.approx(row.balanced_accuracy)


def test_binary_scores_need_both_kinds():
    truth, folds = {"a": True, "b": False, "c": False}, {"a": 0, "b": 0, "c": 1}
    result = binary_scores(truth, {"a": 0.5, "b": 0.4, "c": 0.6}, folds)
    assert [row.specificity for row in (*result.folds, result.overall)] == [1, 0.5]
    with pytest.raises(TooLittleData, match="both GPCRs and other"):
        binary_scores(truth, {"b": 0.4}, folds)
