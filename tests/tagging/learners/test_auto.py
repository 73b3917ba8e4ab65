import numpy as np
import pytest
from scipy.special import expit
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score, roc_auc_score

from tagging.learners import auto, auto_kernel, auto_ridge, platt
from tagging.learners.auto import AutoTagger
from tagging.learners.auto_metric import Metric
from tagging.learners.auto_ridge import Goal, fit_ridge
from tagging.learners.platt import pooled_sigmoids
from tagging.learners.thresholds import expected_f1_thresholds

pytestmark = pytest.mark.filterwarnings("error")


def problem(clips, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(clips, 8))
    return X, X[:, :3] + rng.normal(0, 0.5, (clips, 3)) > 0.5


@pytest.mark.parametrize("width", [5, 60])
def test_left_out_scores_equal_refitting_on_the_other_groups_known_cells(width, monkeypatch):
    monkeypatch.setattr(auto_ridge, "ROWS_AT_ONCE", 7)
    rng = np.random.default_rng(0)
    basis, groups = rng.normal(size=(30, width)).astype("f4"), rng.integers(0, 8, 30)
    known = rng.random((30, 3)) < [1, 1, 0.6]
    targets = rng.normal(size=(30, 3)).astype("f4")
    targets -= targets.mean(axis=0, where=known)
    fit = fit_ridge(basis, Goal(targets, known, groups), [2.0])
    ridge = Ridge(2.0, fit_intercept=False)
    for tag, (y, use) in enumerate(zip(targets.T, known.T, strict=True)):
        assert fit.weights[:, tag] == pytest.approx(ridge.fit(basis[use], y[use]).coef_, abs=1e-4)
        for group in set(groups[use]):
            rest, own = use & (groups != group), use & (groups == group)
            expected = ridge.fit(basis[rest], y[rest] - y[rest].mean()).predict(basis[own])
            assert fit.left_out[own, tag] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("kernel", "order"), [(auto_kernel.rough, 0.5), (auto_kernel.smooth, 1.5)])
def test_the_kernels_are_materns_with_an_intercept(kernel, order):
    X = problem(9)[0] / 4
    assert kernel(X, X[:4]) == pytest.approx(Matern(nu=order)(X, X[:4]) + 1)


def test_without_its_prior_calibration_is_logistic_regression(monkeypatch):
    monkeypatch.setattr(platt, "PULL", 0)
    X, Y = problem(300)
    peer = LogisticRegression().fit(X[:, :1], Y[:, 0], 1e9)  # weights that drown its penalty
    found = pooled_sigmoids(X[:, :1], Y[:, :1], np.ones((300, 1), bool))[:, 0]
    assert found == pytest.approx([peer.coef_.item(), peer.intercept_.item()], abs=0.01)


def test_the_threshold_has_nearly_the_best_f1_when_probabilities_are_right():
    rng = np.random.default_rng(0)
    p = expit(rng.normal(-2, 1.5, 20_000))
    truth = rng.random(len(p)) < p
    (cut,) = expected_f1_thresholds(p[:, None], np.ones((len(p), 1), bool))
    best = max(f1_score(truth, p >= other) for other in np.arange(0.1, 0.6, 0.05))
    assert f1_score(truth, p >= cut) > best - 0.005


def test_a_narrow_part_counts_as_much_as_a_wide_one_and_rounding_noise_not_at_all():
    X, Y = problem(50)
    X[:, 7] = 5 + 1e-7 * X[:, 7]
    points = Metric(X, Y - Y.mean(axis=0), [2, 6])(X)
    assert np.add.reduceat(points.var(axis=0), [0, 2]) == pytest.approx([0.25, 0.25], abs=1e-4)
    assert points.shape == (50, 7)


def test_it_still_learns_when_every_bound_on_memory_and_work_bites(monkeypatch):
    (X, Y), (new, truth) = problem(600), problem(300, seed=1)
    known = np.random.default_rng(2).random(Y.shape) < 0.5
    exact = roc_auc_score(truth, AutoTagger().fit(X, Y, known).predict_proba(new))
    monkeypatch.setattr(auto_kernel, "MOST_CELLS", 600 * 80)
    for name, value in {"WORK": 1, "TRIAL_CLIPS": 100, "TRIAL_PATTERNS": 1}.items():
        monkeypatch.setattr(auto_ridge, name, value)
    model = AutoTagger(landmarks=100).fit(X, Y, known, groups=np.zeros(600))
    assert len(model.first_.landmarks) == 100
    assert roc_auc_score(truth, model.predict_proba(new)) > exact - 0.02 > 0.88


def test_tags_that_only_tell_artists_apart_earn_no_confidence():
    rng = np.random.default_rng(0)
    artists = np.repeat(np.arange(60), 4)
    X = rng.normal(size=(60, 10))[artists] + rng.normal(0, 0.05, (240, 10))
    Y, new = (rng.random((60, 8)) < 0.5)[artists], rng.normal(size=(200, 10))
    grouped, alone = (
        AutoTagger().fit(X, Y, groups=groups).predict_proba(new).std() for groups in (artists, None)
    )
    assert grouped < 0.1 < 0.2 < alone


def test_degrees_teach_an_order_that_yes_and_no_cannot():
    X, new = problem(200)[0], problem(200, seed=1)[0]
    degrees = 0.5 * (X[:, :1] > 1) + 0.45 * expit(3 * X[:, 1:2])
    with_, without = (
        np.corrcoef(AutoTagger().fit(X, Y).predict_proba(new)[:, 0], new[:, 1])[0, 1]
        for Y in (degrees, degrees >= 0.5)
    )
    assert with_ > without + 0.2


def test_with_few_clips_noisy_tags_of_one_cause_help_each_other(monkeypatch):
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(2, 200, 30))
    Y = X[:, :1] * [1, 1, 1, -1, -1, -1] + rng.normal(0, 1, (200, 6)) > 0
    truth = new[:, :1] * [1, 1, 1, -1, -1, -1] > 0

    def score():
        models = (AutoTagger().fit(X[rows], Y[rows]) for rows in np.split(np.arange(200), 8))
        return np.mean([roc_auc_score(truth, model.predict_proba(new)) for model in models])

    borrowing = score()
    monkeypatch.setattr(auto, "MOST_BORROWED", 0)
    assert borrowing > score() + 0.01


def test_with_enough_clips_the_layers_count_equally_and_nothing_is_borrowed():
    model = AutoTagger().fit(*problem(auto.FEW_CLIPS))
    assert (model.second_share_, model.borrowing_) == (0.5, None)


def test_features_that_never_vary_give_every_clip_the_same_affinity():
    Y = problem(12)[1]
    affinities = AutoTagger().fit(np.ones((12, 3)), Y).predict_proba(problem(5)[0][:, :3])
    assert np.ptp(affinities, axis=0) == pytest.approx(0, abs=1e-6)


def test_part_sizes_must_cover_the_features():
    with pytest.raises(ValueError, match="add up to 8"):
        AutoTagger(part_sizes=[3, 3]).fit(*problem(20))
