"""The direct measures of one file of predictions against one file of truth."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from evaluation.entries.files.matrix import ABSENT, Matrix
from evaluation.entries.files.reading import read_matrix
from evaluation.measures.evaluating import evaluate
from evaluation.measures.per_tag import Answers
from evaluation.measures.results import Results
from jobs.errors import Refusal
from tagging.formats.folders import file_in
from tagging.formats.line_checks import listed_names
from tagging.learners.thresholds import UNINFORMED


def score_files(
    truth_path: Path, predictions_path: Path, decisions_path: Path | None = None
) -> tuple[Results, list[str]]:
    """The results, and a note of each thing that had to be assumed."""
    truth, predicted = read_matrix(truth_path), read_matrix(predictions_path)
    decided = read_matrix(decisions_path) if decisions_path else predicted.decisions
    truth = _named(truth, predicted, truth_path)
    assert truth.clips
    assert truth.tags
    clips, tags, known = truth.clips, truth.tags, ~np.isnan(truth.values)
    everywhere = np.arange(len(clips)), np.arange(len(tags))
    truth.refuse_cells(known & ~np.isin(truth.values, (0, 1)), *everywhere, "is not 0 or 1")
    for other in filter(None, (predicted, decided)):
        _refuse_orderless(truth, other)

    notes = _left_out(truth, predicted)
    scores = predicted.arranged(clips, tags)
    are_probabilities = bool(((scores >= 0) & (scores <= 1)).all())
    if decided:
        decisions = decided.arranged_as_decisions(clips, tags)
    elif are_probabilities:
        decisions = scores >= UNINFORMED
        notes.append(f"With no decisions given, a score of {UNINFORMED} or more is a yes.")
    else:
        decisions = _as_often_as_true(scores, truth.values == 1, known)
        notes.append(
            "With no decisions given and scores not from 0 to 1, each tag goes to as many of the "
            "best-scored clips as truly have it. Do not publish precision, recall or F1 from this."
        )
    if not truth.artists:
        notes.append("The truth has no artist column, so the intervals resample single clips.")
    answers = Answers(truth.values == 1, known, scores, decisions, _groups(truth))
    return evaluate(answers, tags, are_probabilities=are_probabilities), notes


def _named(truth: Matrix, predicted: Matrix, path: Path) -> Matrix:
    """A truth with no names takes those in a tags.txt beside it, or else those of the other."""
    rows, columns = truth.values.shape
    clips, tags = truth.clips, truth.tags
    if tags is None and (listing := file_in(path, "tags.txt")):
        listed = list(listed_names(listing))
        tags = listed if len(listed) == columns else None
    if clips is None or tags is None:
        _refuse_orderless(predicted, replace(truth, tags=tags))
    return replace(
        truth,
        clips=clips or _borrowed(predicted.clips, rows, "row", truth, predicted),
        tags=tags or _borrowed(predicted.tags, columns, "column", truth, predicted),
    )


def _borrowed(
    names: Sequence[str] | None, count: int, line: str, truth: Matrix, lender: Matrix
) -> Sequence[str]:
    if names and len(names) != count:
        raise Refusal(
            f"{truth.file} does not name its {line}s and has {count:,}, "
            f"but {lender.file} has {len(names):,}."
        )
    return names or [f"{line} {number}" for number in range(1, count + 1)]


def _refuse_orderless(one: Matrix, other: Matrix) -> None:
    if one.is_sparse and (other.clips is None or other.tags is None):
        raise Refusal(
            f"{other.file} does not name its clips and tags, and {one.file} lists them in no "
            "order, so the two cannot be matched."
        )


def _left_out(truth: Matrix, predicted: Matrix) -> list[str]:
    notes = []
    for kind, count, places in (
        ("Clips", predicted.values.shape[0], predicted.rows_for(truth.clips or ())),
        ("Tags", predicted.values.shape[1], predicted.columns_for(truth.tags or ())),
    ):
        if unused := count - int((places != ABSENT).sum()):
            notes.append(f"{kind} that {truth.file} lacks, and that are not scored: {unused:,}.")
        if unlisted := int((places == ABSENT).sum()):
            notes.append(f"{kind} that {predicted.file} omits, and that score 0: {unlisted:,}.")
    return notes


def _as_often_as_true(scores: np.ndarray, truth: np.ndarray, known: np.ndarray) -> np.ndarray:
    best_first = -np.sort(-np.where(known, scores, -np.inf), axis=0)
    positives = truth.sum(axis=0)
    return (scores >= best_first[positives - 1, np.arange(len(positives))]) & (positives > 0)


def _groups(truth: Matrix) -> np.ndarray:
    """A clip with no artist is a group of its own. Numbers follow names, and not the rows."""
    assert truth.clips
    artists = truth.artists or [""] * len(truth.clips)
    keys = [
        f"artist {artist.casefold()}" if artist else f"clip {clip}"
        for artist, clip in zip(artists, truth.clips, strict=True)
    ]
    return np.unique(keys, return_inverse=True)[1]
