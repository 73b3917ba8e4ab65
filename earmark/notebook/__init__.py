"""Earmark's public Python names, as docs/python.md describes them. None needs a site.

Every release keeps these working. All other modules may change.
"""

from earmark.notebook.hearing import features
from earmark.notebook.learning import learner
from earmark.notebook.reading import read_set, read_tags
from earmark.notebook.scoring import difference, score, score_neighbours
from jobs.errors import Refusal
from tagging.features.spike_coder import SpikeCoder

__all__ = [
    "Refusal",
    "SpikeCoder",
    "difference",
    "features",
    "learner",
    "read_set",
    "read_tags",
    "score",
    "score_neighbours",
]
