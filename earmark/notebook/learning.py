"""The site's algorithms, by their names."""

from typing import Any

from tagging.learners.base import TagLearner
from tagging.learners.making import make_learner


def learner(name: str, *, features: str = "", seed: int = 0, **settings: Any) -> TagLearner:
    """An unfitted estimator. Told the name of joined `features`, `auto` weighs each set apart."""
    model = make_learner(name, features, seed, settings)
    model.check_settings()
    return model
