"""How a tagger is made: an algorithm, the features it reads, its settings and a seed."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from jobs.errors import Refusal
from tagging.fallback_features import FELL_BACK, within_reach
from tagging.features.registry import GIVEN, check_features
from tagging.learners.making import PART_SIZES, find_algorithm, make_learner
from tagging.learners.registry import ALGORITHMS
from tagging.models import Dataset, Tagger
from tagging.pretraining import already_heard
from tagging.usable import goes_by_given_features

if TYPE_CHECKING:
    from tagging.learners.base import TagLearner

PYTHON_SPELLINGS = {"True": "true", "False": "false", "None": "null"}
HEARD_BEFORE = "It did without a musicnn model that was pretrained on some of these artists."
# These follow from the features and the seed.
DERIVED = {PART_SIZES, "random_state"}


@dataclass(frozen=True)
class Method:
    algorithm: str
    # Empty until `suited_to` has chosen, and for an algorithm that does not listen.
    features: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int = 0

    @classmethod
    def of(cls, tagger: Tagger) -> "Method":
        return cls(tagger.algorithm, tagger.features, _chosen(tagger.parameters), tagger.seed)

    def suited_to(self, dataset: Dataset) -> "Method":
        """Checked, and with the algorithm's usual features unless others were asked for."""
        usual = find_algorithm(self.algorithm).features
        if self.parameters:
            self._check_parameters()
        if not usual:
            check_features(self.features)
            return replace(self, features="")
        features = self.features or (
            GIVEN if goes_by_given_features(dataset) else within_reach(_fair(usual, dataset))
        )
        return replace(self, features=check_features(features))

    def in_full(self) -> "Method":
        """With every setting spelled out, as a tagger stores it."""
        settings = _chosen(self.learner().get_params(deep=False))
        return replace(self, parameters=json.loads(json.dumps(settings)))

    def fallback_notes(self, suited: "Method", dataset: Dataset) -> list[str]:
        """Warnings, if `suited_to` had to pass over any of the algorithm's usual features."""
        usual = ALGORITHMS[self.algorithm].features
        if self.features or suited.features in (usual, GIVEN):
            return []
        fair = _fair(usual, dataset)
        return [HEARD_BEFORE] * (fair != usual) + [FELL_BACK] * (suited.features != fair)

    def learner(self) -> "TagLearner":
        return make_learner(self.algorithm, self.features, self.seed, self.parameters)

    def _check_parameters(self) -> None:
        names = _chosen(ALGORITHMS[self.algorithm].make(self.seed).get_params(deep=False))
        for name in self.parameters.keys() - names:
            offered = ", ".join(sorted(names)) or "none"
            raise Refusal(f"{self.algorithm} has no setting {name!r}; it has {offered}.")
        try:
            json.dumps(self.parameters, allow_nan=False)
            self.learner().check_settings()
        except ValueError as error:
            raise Refusal(f"{self.algorithm} cannot take that setting: {error}") from error


def _fair(features: str, dataset: Dataset) -> str:
    heard = already_heard(dataset)
    return "+".join(part for part in features.split("+") if part not in heard)


def _chosen(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in DERIVED}


def read_settings(pairs: Iterable[str]) -> dict[str, Any]:
    """From texts such as "C=10". A value is JSON if it can be, and otherwise text."""
    settings: dict[str, Any] = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not (name and value) or name in settings:
            raise Refusal(f"Give each setting once, as name=value; {pair!r} is not that.")
        settings[name] = value
        with suppress(ValueError, RecursionError):
            settings[name] = json.loads(PYTHON_SPELLINGS.get(value, value))
    return settings
