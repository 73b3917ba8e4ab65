"""UCSD's hierarchy of Gaussian mixtures (Vasconcelos 2001; Turnbull et al. 2008)."""

from numbers import Integral, Real

import numpy as np
from scipy.special import expit, logit, logsumexp, softmax
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted

from jobs.batching import blocks
from tagging.learners.bags import Features, group_means, stacked
from tagging.learners.base import TagLearner
from tagging.learners.blas import one_blas_thread
from tagging.learners.gaussians import Mixture, MixtureBank, fit_components, k_means_start
from tagging.learners.labels import TrainingLabels
from tagging.learners.song_mixtures import SongComponents, pool, song_mixture

# As a share of the variance of all training frames.
VARIANCE_FLOOR = 1e-3
# In standard deviations. A wilder value would overflow float32 when squared.
FURTHEST = 1e6
ROWS_PER_BATCH = 4096


class HgmmTagger(TagLearner):
    """A mixture for each clip's frames, then a mixture for each word over those components."""

    reads_bags = True
    _parameter_constraints = {
        "song_components": [Interval(Integral, 1, 64, closed="both")],
        "word_components": [Interval(Integral, 1, 128, closed="both")],
        "smoothing": [Interval(Real, 0, 100, closed="both")],
        "random_state": [Interval(Integral, 0, None, closed="left")],
    }

    def __init__(
        self,
        song_components: int = 8,
        word_components: int = 16,
        smoothing: float = 0.2,
        random_state: int = 0,
    ) -> None:
        self.song_components = song_components
        self.word_components = word_components
        self.smoothing = smoothing
        self.random_state = random_state

    def semantic_multinomial(self, X: Features) -> np.ndarray:
        """Clips by tags: each word's share of a clip, summing to 1. Unlearned tags get none."""
        check_is_fitted(self)
        return self._in_batches(self._shares, X, unlearned=0)

    def _shares(self, X: list[np.ndarray]) -> np.ndarray:
        return softmax(self._mean_likelihoods(X)[:, : self.learned_.sum()], axis=1)

    def _learn(self, X: list[np.ndarray], labels: TrainingLabels) -> None:
        songs = self.song_mixtures(X)
        self.centre_, self.scale_ = songs.centre, songs.scale
        # A source may give a word to clips and yet rate them all at zero.
        weights = np.where(labels.targets.any(axis=0), labels.targets, labels.positive)
        if weights.shape[1] == 1:
            # A lone word would have every clip to itself, so its negatives stand as a rival.
            weights = np.column_stack([weights, labels.negative])
        # Each product is tiny. On a busy machine, BLAS threads waiting for each other cost tenfold.
        with one_blas_thread():
            self.words_ = MixtureBank([self.word_mixture(songs, word) for word in weights.T])

    def song_mixtures(self, bags: Features) -> SongComponents:
        """The hierarchy's lower level, which all words share."""
        songs = [song_mixture(bag, self.song_components, self.random_state) for bag in bags]
        return pool(songs, np.array([len(bag) for bag in bags]), self.smoothing)

    def word_mixture(self, songs: SongComponents, clip_weights: np.ndarray) -> Mixture:
        """The upper level for one word, in the standardised units of `songs`."""
        rows = np.flatnonzero(clip_weights[songs.clips])
        clips, moments = songs.clips[rows], songs.moments[rows]
        # A clip stands for as many virtual samples as it has components, and counts once.
        sizes = np.bincount(clips)[clips].astype(np.float32)
        samples, votes = sizes * songs.weights[rows], clip_weights[clips] / sizes
        rng = np.random.default_rng(self.random_state)
        start = k_means_start(
            moments, self.word_components, rng, floor=VARIANCE_FLOOR, masses=samples * votes
        )
        return fit_components(moments, start, samples=samples, votes=votes, floor=VARIANCE_FLOOR)

    def _affinities(self, X: list[np.ndarray]) -> np.ndarray:
        """In the order of the word's share of the multinomial, even where that rounds to 0 or 1."""
        frequencies = self.frequencies_[self.learned_]
        evidence = evidence_for_words(self._mean_likelihoods(X))[:, : len(frequencies)]
        return expit(logit(frequencies) + np.arcsinh(evidence))

    def _mean_likelihoods(self, X: list[np.ndarray]) -> np.ndarray:
        """Clips by words. A sum over frames, in place of the mean, would give one word all."""
        means = []
        step = max(ROWS_PER_BATCH // max(len(frames) for frames in X), 1)
        with one_blas_thread():
            for block in blocks(len(X), step):
                frames, clips = stacked(X[block])
                points = np.clip((frames - self.centre_) / self.scale_, -FURTHEST, FURTHEST)
                likelihoods = self.words_.log_likelihoods(points.astype(np.float32))
                means.append(group_means(likelihoods, clips)[1])
        return np.concatenate(means)


def evidence_for_words(likelihoods: np.ndarray) -> np.ndarray:
    """From log likelihoods, clips by words: the log ratio of each to the mean of the others."""
    best = np.arange(likelihoods.shape[1]) == likelihoods.argmax(axis=1, keepdims=True)
    peaks = likelihoods.max(axis=1, keepdims=True)
    shares = np.exp(likelihoods - peaks)
    # The best word's rivals can be too faint to find by taking its share from the total.
    others = peaks + np.log(shares.sum(axis=1, keepdims=True) - np.where(best, 0, shares))
    others[best] = logsumexp(np.where(best, -np.inf, likelihoods), axis=1)
    return likelihoods - others + np.log(likelihoods.shape[1] - 1)
