"""What differs between two versions of a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobs.batching import blocks_of_cells
from tagging.cleaning.table import Cell, LabelTable

# A second table may not fit in memory.
CELLS_AT_ONCE = 4_000_000


class TagChange(NamedTuple):
    """Counts of positive cells."""

    tag: str
    before: int
    after: int
    gained: int
    lost: int


class SettingChange(NamedTuple):
    setting: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Difference:
    clips_added: list[int]
    clips_removed: list[int]
    clips_kept: int
    # Kept clips that are now in another split.
    clips_moved: int
    tags_added: list[str]
    tags_removed: list[str]
    # Positive cells, counting those that came and went with a clip or a tag.
    gained: int
    lost: int
    # The tags that gained or lost any, most changed first.
    by_tag: list[TagChange]
    # For the clips and tags of both: how many went from each `Cell` (row) to each (column).
    transitions: list[list[int]]
    # The same cells, where both versions have graded targets and they differ.
    regraded: int


def compare_tables(old: LabelTable, new: LabelTable) -> Difference:
    kept, old_rows, new_rows = np.intersect1d(old.clip_ids, new.clip_ids, return_indices=True)
    tags, old_columns, new_columns = np.intersect1d(old.tags, new.tags, return_indices=True)
    transitions = np.zeros(len(Cell) ** 2, np.int64)
    held, regraded = np.zeros(len(tags), np.int64), 0
    for block in blocks_of_cells(len(kept), max(len(old.tags), len(new.tags)), CELLS_AT_ONCE):
        here, there = (old_rows[block], old_columns), (new_rows[block], new_columns)
        moves = _pick(old.cells, *here) * len(Cell) + _pick(new.cells, *there)
        transitions += np.bincount(moves.ravel(), minlength=len(transitions))
        held += (moves == Cell.POSITIVE.value * (len(Cell) + 1)).sum(axis=0)
        if old.targets is not None and new.targets is not None:
            regraded += int((_pick(old.targets, *here) != _pick(new.targets, *there)).sum())

    before, after = positives_by_tag(old), positives_by_tag(new)
    both = dict(zip(tags.tolist(), held.tolist(), strict=True))
    changes = []
    for tag in sorted(before | after):
        had, has, same = before.get(tag, 0), after.get(tag, 0), both.get(tag, 0)
        if had + has > 2 * same:
            changes.append(TagChange(tag, had, has, gained=has - same, lost=had - same))
    return Difference(
        clips_added=np.setdiff1d(new.clip_ids, kept).tolist(),
        clips_removed=np.setdiff1d(old.clip_ids, kept).tolist(),
        clips_kept=len(kept),
        clips_moved=int((old.splits[old_rows] != new.splits[new_rows]).sum()),
        tags_added=sorted(after.keys() - before.keys()),
        tags_removed=sorted(before.keys() - after.keys()),
        gained=sum(change.gained for change in changes),
        lost=sum(change.lost for change in changes),
        by_tag=sorted(changes, key=lambda change: -change.gained - change.lost),
        transitions=transitions.reshape(len(Cell), -1).tolist(),
        regraded=regraded,
    )


def positives_by_tag(table: LabelTable) -> dict[str, int]:
    counts = np.zeros(len(table.tags), np.int64)
    for block in blocks_of_cells(len(table.cells), len(table.tags), CELLS_AT_ONCE):
        counts += (table.cells[block] == Cell.POSITIVE.value).sum(axis=0)
    return dict(zip(table.tags, counts.tolist(), strict=True))


def compare_recipes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[SettingChange]:
    before, after = settings_of(old), settings_of(new)
    return [
        SettingChange(name, before.get(name), after.get(name))
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def settings_of(recipe: Mapping[str, Any]) -> dict[str, Any]:
    """Flat, with names such as "agreement.people"."""
    flat: dict[str, Any] = {}
    for name, value in recipe.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}.{inner}": each for inner, each in settings_of(value).items()}
        else:
            flat[name] = value
    return flat


def _pick(array: NDArray, rows: NDArray, columns: NDArray) -> NDArray:
    return array.take(rows, axis=0).take(columns, axis=1)
