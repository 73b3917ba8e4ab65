"""The site's algorithms, by their names."""

from typing import Any

from jobs.errors import Refusal
from tagging.features.registry import part_sizes
from tagging.learners.base import TagLearner
from tagging.learners.registry import ALGORITHMS


def learner(name: str, *, features: str = "", seed: int = 0, **settings: Any) -> TagLearner:
    """An unfitted estimator. Told the name of joined `features`, `auto` weighs each set apart."""
    if name not in ALGORITHMS:
        raise Refusal(f"There is no algorithm named {name!r}; try {', '.join(ALGORITHMS)}.")
    model = ALGORITHMS[name].make(seed)
    if len(sizes := part_sizes(features)) > 1 and "part_sizes" in model.get_params():
        model.set_params(part_sizes=sizes)
    model.set_params(**settings).check_settings()
    return model
