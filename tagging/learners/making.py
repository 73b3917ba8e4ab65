"""An unfitted learner from names, for a site and a notebook alike."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from jobs.errors import Refusal
from tagging.features.registry import part_sizes
from tagging.learners.registry import ALGORITHMS, Algorithm

if TYPE_CHECKING:
    from tagging.learners.base import TagLearner

# A learner with this setting is told the widths of the joined feature sets.
PART_SIZES = "part_sizes"


def find_algorithm(name: str) -> Algorithm:
    if name not in ALGORITHMS:
        raise Refusal(f"There is no algorithm named {name!r}; try {', '.join(ALGORITHMS)}.")
    return ALGORITHMS[name]


def make_learner(name: str, features: str, seed: int, settings: Mapping[str, Any]) -> "TagLearner":
    learner = find_algorithm(name).make(seed)
    # Only for a join: a bag, read as one row, is wider than its set's size.
    if PART_SIZES in learner.get_params(deep=False) and len(sizes := part_sizes(features)) > 1:
        learner.set_params(**{PART_SIZES: sizes})
    return learner.set_params(**settings)
