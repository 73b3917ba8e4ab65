"""Binary relevance: one SVM for each tag, on its clips as they come (Trohidis et al. 2008)."""

import numpy as np
from scipy.special import expit

from tagging.learners.labels import TrainingLabels
from tagging.learners.powerset import slopes
from tagging.learners.smo import Machines, fit_machines
from tagging.learners.svm import SvmTagger


class BinaryRelevanceTagger(SvmTagger):
    """Unlike `svm`, it does not balance the classes. An affinity of 0.5 is a machine's boundary."""

    def _learn(self, X: np.ndarray, labels: TrainingLabels) -> None:
        super()._learn(X, labels)
        self.slopes_ = slopes(labels.positive.sum(axis=0), labels.negative.sum(axis=0))

    def _machines(self, kernel: np.ndarray, labels: TrainingLabels) -> Machines:
        return fit_machines(kernel, labels.positive, labels.negative, self.C, balanced=False)

    def _affinities(self, X: np.ndarray) -> np.ndarray:
        return expit(self.slopes_ * self._decisions(X))
