"""A set's files as arrays: what an import and a dataset would make of them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from earmark.notebook.labelling import labelled
from jobs.errors import Refusal
from tagging.cleaning.recipefile import SHIPPED, SUITS, read_recipe, shipped_recipe
from tagging.cleaning.recipes import Recipe
from tagging.cleaning.wordmap import shipped_word_map
from tagging.formats.packed import Packed
from tagging.formats.registry import checked_format
from tagging.formats.source import Item
from tagging.importing.choosing import Reading, read_path
from tagging.importing.names import artist_key
from tagging.importing.pairing import pair_items


@dataclass(frozen=True, eq=False, repr=False)
class LabelledSet:
    """Every array has a row for each clip, in the source's order."""

    keys: NDArray[np.str_]
    titles: NDArray[np.str_]
    artists: NDArray[np.str_]
    # A `Path`, or None where the audio did not come along.
    files: NDArray[np.object_]
    groups: NDArray[np.int64]
    splits: NDArray[np.str_]
    folds: NDArray[np.str_]
    tags: tuple[str, ...]
    categories: tuple[str, ...]
    truth: NDArray[np.bool_]
    known: NDArray[np.bool_]
    targets: NDArray[np.float32] | None
    features: NDArray[np.float64] | None
    credit: str
    simulated: bool
    notes: tuple[str, ...]

    def __getitem__(self, rows: object) -> "LabelledSet":
        """The clips of the split with this name, or those at this mask, slice or list of rows."""
        if isinstance(rows, str):
            if rows not in self.splits:
                raise Refusal(f"No clip is in {rows!r}; try {', '.join(np.unique(self.splits))}.")
            rows = self.splits == rows
        chosen = np.atleast_1d(np.arange(len(self))[rows])  # type: ignore[call-overload]
        arrays = {name: one for name, one in vars(self).items() if isinstance(one, np.ndarray)}
        return replace(self, **{name: one[chosen] for name, one in arrays.items()})

    def __len__(self) -> int:
        return len(self.keys)

    def __repr__(self) -> str:
        return f"<{len(self):,} clips by {len(self.tags):,} tags>"


def read_set(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,  # noqa: A002
    recipe: str | os.PathLike[str] | None = None,
    folder_labels: bool = False,
) -> LabelledSet:
    """`recipe` is a shipped recipe's name or a TOML file. By default, it suits the source."""
    place = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (a link keeps its name)
    reading = read_path(place, checked_format(format), folder_labels=folder_labels)
    source, said = reading.source, Packed.of(reading.source.statements)
    if not said:
        raise Refusal(f"{place.name} holds no labels. If its folders are tags, set folder_labels.")
    items = source.items or _artists(said)
    files = _files(reading, items)
    table = labelled(source, said, items, files, _recipe(recipe or SUITS[source.kind]))
    return LabelledSet(
        keys=np.array([item.key for item in items]),
        titles=np.array([item.title for item in items]),
        artists=np.array([item.artist for item in items]),
        files=files,
        groups=table.groups,
        splits=table.splits,
        folds=table.folds,
        tags=table.tags,
        categories=table.categories,
        truth=table.truth,
        known=table.known,
        targets=table.targets,
        features=source.features.values if source.features else None,
        credit=source.credit,
        simulated=source.simulated,
        notes=(*reading.notes, *source.notes),
    )


def read_tags(text: str) -> dict[str, bool]:
    """The tags that a player's text states, each with whether it is affirmed or denied."""
    return {reading.tag: reading.positive for reading in shipped_word_map().read(text)}


def _artists(said: Packed) -> list[Item]:
    """A source that speaks only of artists gets a row for each, under their first spelling."""
    names: dict[str, str] = {}
    for name in said.subjects:
        if key := artist_key(name):
            names.setdefault(key, name)
    return [Item(name, artist=name) for name in names.values()]


def _files(reading: Reading, items: Sequence[Item]) -> NDArray[np.object_]:
    found = {}
    if audio := reading.audio:
        paired = pair_items(audio, items)
        found = {item.key: audio.folder / name for name in paired for item in paired[name]}
    return np.array([found.get(item.key) for item in items], object)


def _recipe(name: str | os.PathLike[str]) -> Recipe:
    if name in SHIPPED:
        return shipped_recipe(name)
    try:
        return read_recipe(Path(name).expanduser().read_text(encoding="utf-8"))
    except (OSError, UnicodeError) as error:
        raise Refusal(
            f"{name} is not a readable recipe file, nor one of {', '.join(SHIPPED)}."
        ) from error
