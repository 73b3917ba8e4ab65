"""A recipe's steps on one source, with no database. `tagging.shaping` is the site's way."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from earmark.notebook.hearing import features
from earmark.notebook.recording import record_of_source
from jobs.errors import Refusal
from tagging.cleaning.arrays import Array
from tagging.cleaning.balance import balance
from tagging.cleaning.draft import Draft, positives_in
from tagging.cleaning.labelling import Labels, examine, labels_from
from tagging.cleaning.recipes import Recipe
from tagging.cleaning.splitting import Member, choose_splits, find_groups
from tagging.cleaning.table import LabelTable
from tagging.cleaning.targets import give_targets
from tagging.cleaning.vocabulary import choose_vocabulary
from tagging.cleaning.wordmap import shipped_word_map
from tagging.formats.packed import Packed
from tagging.formats.source import Item, Source
from tagging.importing.names import artist_key


def labelled(
    source: Source, said: Packed, items: Sequence[Item], files: Array, recipe: Recipe
) -> LabelTable:
    """A row for every item, also those with no known cell, such as an export's sealed clips."""
    record = record_of_source(source, said, items, recipe.agreement.voices)
    labels = labels_from(examine(record, recipe, shipped_word_map()))
    if not labels.cells.size:
        raise Refusal('This recipe leaves no labels; recipe="solo" takes one person\'s word.')
    every = _split(items, labels, by_source=recipe.splits.method == "source")
    table = replace(every.rows(labels.clip_ids), cells=labels.cells)

    draft = Draft(table, labels.strengths, labels.shares)
    heard = partial(_features, source, files)
    draft = choose_vocabulary(draft, recipe.vocabulary, searches={}, features=heard)
    table = give_targets(balance(draft, recipe.balance), recipe.targets).table

    def spread(some: Array) -> Array:
        whole = np.zeros((len(items), len(table.tags)), some.dtype)
        whole[table.clip_ids] = some
        return whole

    return replace(
        every,
        tags=table.tags,
        categories=table.categories,
        cells=spread(table.cells),
        targets=None if table.targets is None else spread(table.targets),
    )


def _split(items: Sequence[Item], labels: Labels, *, by_source: bool) -> LabelTable:
    """Every item's group, split and fold, and no cells yet."""
    members = [
        Member(
            maker=f"artist {key}" if (key := artist_key(i.artist)) else f"track {i.track or i.key}",
            audio=f"audio {i.checksum or i.file or i.key}",
            wish=i.split if by_source else "",
        )
        for i in items
    ]
    groups = find_groups(members, {})
    # A whole split stands as it was published, so that scores compare with other people's.
    splits = np.array([member.wish for member in members])
    if "" in splits:
        splits = choose_splits(members, groups, {}, labels.clip_ids, positives_in(labels.cells))
    return LabelTable(
        clip_ids=np.arange(len(items)),
        tags=labels.tags,
        cells=np.zeros((len(items), 0), np.int8),
        splits=splits,
        groups=np.unique(groups, return_inverse=True)[1],
        folds=np.array([item.fold if by_source else "" for item in items]),
        categories=labels.categories,
    )


def _features(source: Source, files: Array, rows: list[int]) -> tuple[Array, Array]:
    if source.features:
        return np.ones(len(rows), bool), source.features.values[rows]
    has_audio = files[rows].astype(bool)
    return has_audio, np.asarray(features(files[rows][has_audio], "mfcc"))
