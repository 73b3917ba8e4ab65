"""Cross-validation over all of a dataset's clips. It stores no tagger and no report."""

from dataclasses import asdict
from typing import Any

import numpy as np

from evaluation.folding import fold_answers
from evaluation.measures.per_tag import scorable
from evaluation.statistics.bootstrap import macro_scores, top_accuracy
from evaluation.statistics.folds import grouped_folds
from jobs.errors import Refusal
from jobs.runs import Run
from tagging.cleaning.table import LabelTable
from tagging.feature_cache import clip_features
from tagging.fitting import hard_to_learn
from tagging.methods import Method
from tagging.models import Dataset
from tagging.splits import with_current_groups
from tagging.usable import usable_table

DEFAULT_FOLDS = 5


def cross_validate(
    run: Run, dataset: Dataset, method: Method, *, folds: int | None = None
) -> dict[str, Any]:
    """With `folds` None, the dataset's own folds are used if it has any."""
    asked, method = method, method.suited_to(dataset)
    table = with_current_groups(usable_table(dataset))
    own = folds is None and bool((table.folds != "").any())
    fold_of = _own_folds(table) if own else _new_folds(table, folds, method.seed)
    count = int(fold_of.max()) + 1
    parts = [fold_of == fold for fold in range(count)]
    truth, known = table.truth, table.known
    scored = np.any([scorable(truth[part], known[part]) for part in parts], axis=0)
    if count > 2 and not scored.any() and scorable(truth, known).any():
        raise Refusal(
            f"None of the {count} folds has both a clip with a tag and a clip without it; "
            "give --folds a smaller number."
        )
    features = clip_features(run, table.clip_ids.tolist(), method.features)
    answers = []
    for fold, held_out in enumerate(parts):
        run.progress("Cross-validating", fold, count)
        answers.append(fold_answers(method, table, features, training=~held_out, held_out=held_out))
    return {
        "algorithm": method.algorithm,
        "features": method.features,
        "parameters": method.learner().get_params(),
        "dataset": str(dataset),
        "folds": count,
        "own_folds": own,
        **macro_scores(answers).flat(),
        "accuracy": (accuracy := top_accuracy(answers)) and asdict(accuracy),
        "unscorable": [table.tags[tag] for tag in np.flatnonzero(~scored)],
        **hard_to_learn(table, [~part for part in parts]),
        "notes": asked.fallback_notes(method, dataset),
    }


def _new_folds(table: LabelTable, count: int | None, seed: int) -> np.ndarray:
    count = DEFAULT_FOLDS if count is None else count
    if count < 2:
        raise Refusal("Cross-validation needs 2 folds or more.")
    groups = len(np.unique(table.groups))
    if groups < count:
        raise Refusal(f"{count} folds need {count} artists or more, and this dataset has {groups}.")
    return grouped_folds(table.truth, table.groups, count, seed=seed)


def _own_folds(table: LabelTable) -> np.ndarray:
    names, fold_of = np.unique(table.folds, return_inverse=True)
    placings = np.unique(np.column_stack([table.groups, fold_of]), axis=0)
    if "" in names:
        fault = "leave some clips out"
    elif len(names) < 2:
        fault = "put every clip in one fold"
    elif len(placings) > len(np.unique(table.groups)):
        fault = "put the same artist or audio in two folds"
    else:
        return fold_of
    raise Refusal(
        f"This dataset's own folds {fault}; give --folds {DEFAULT_FOLDS} to make folds by artist."
    )
