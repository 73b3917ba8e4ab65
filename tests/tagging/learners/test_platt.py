import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from tagging.learners.platt import Sigmoids


def test_with_many_clips_it_is_logistic_regression_on_the_known_cells():
    rng = np.random.default_rng(0)
    scores, known = rng.normal(5, [1, 10], (4000, 2)), rng.random((4000, 2)) < 0.7
    truth = rng.random((4000, 2)) < expit((scores - 6) * [2, 0.05])
    found = Sigmoids(scores, truth & known, known, truth.mean(axis=0))(scores)
    for tag, rows in enumerate(known.T):
        peer = LogisticRegression().fit(scores[rows, tag, None], truth[rows, tag], 1e6)
        expected = peer.predict_proba(scores[:, tag, None])[:, 1]
        np.testing.assert_allclose(found[:, tag], expected, atol=0.005)


def test_misleading_scores_keep_their_order():
    scores = np.arange(50.0)[:, None]
    sigmoids = Sigmoids(scores, scores < 10, scores >= 0, np.array([0.2]))
    assert (np.diff(sigmoids(scores), axis=0) > 0).all()
