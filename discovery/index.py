"""A tagger's affinities for the public clips, kept in memory and current.

It reads the tagger's blocks itself, so searches and live games never evict each other's tables.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, TypeVar

import numpy as np
from limits import parse

from accounts.limits import Limit
from discovery.rules.ranking import Ranker
from discovery.rules.sketch import DIMENSIONS
from discovery.rules.titles import Titles
from discovery.scope import Exclusions, exclusions, public_clips, shown_columns
from discovery.waiting import holding
from jobs.batching import batches
from tagging.affinities import AffinityTable, block_names, clips_in
from tagging.models import Tagger
from tagging.similarity import artist_means
from tagging.taggers import MUSICNN

NO_ARTIST = -1
# For each of the two shelves. The index used last stays whatever its size.
MOST_SHELVED_BYTES = 512 * 2**20
# For more clips than this, listing them all is quicker than asking for them by id.
MOST_ASKED_BY_ID = 20_000
# For the whole site. Naming in turn more taggers than a shelf holds would build one every time.
REBUILDS = Limit("different taggers are being searched", parse("30 per 10 minutes"))

Made = TypeVar("Made")


@dataclass(frozen=True, eq=False)
class Index:
    """Public clips, by ascending id, and the tags that may be shown. Shared, so never changed."""

    table: AffinityTable
    artist_ids: np.ndarray
    titles: Titles
    ranker: Ranker
    # Where each of its tags is in the tagger's vocabulary.
    columns: list[int]
    _made: dict[str, Any] = field(default_factory=dict, init=False)
    _locks: dict[str, threading.Lock] = field(default_factory=dict, init=False)

    def once(self, name: str, make: Callable[[], Made]) -> Made:
        """Something worked out from this index, by one thread, and kept for as long as it is."""
        with holding(self._locks.setdefault(name, threading.Lock())):
            if name not in self._made:
                self._made[name] = make()
            return self._made[name]

    def artist_profiles(self) -> tuple[np.ndarray, np.ndarray]:
        """The artists' ids, ascending, and the mean of each one's clips."""

        def make() -> tuple[np.ndarray, np.ndarray]:
            ids, means = artist_means(self.values, self.artist_ids)
            return ids[ids != NO_ARTIST], means[ids != NO_ARTIST].astype(np.float32)

        return self.once("artist profiles", make)

    @property
    def clip_ids(self) -> np.ndarray:
        return self.table.clip_ids

    @property
    def tags(self) -> tuple[str, ...]:
        return self.table.tags

    @property
    def values(self) -> np.ndarray:
        return self.table.values

    @property
    def nbytes(self) -> int:
        sketch = len(self.clip_ids) * DIMENSIONS * self.values.itemsize
        return self.table.nbytes + self.artist_ids.nbytes + self.titles.nbytes + sketch


@dataclass(frozen=True)
class _Shelved:
    index: Index
    blocks: list[str]
    exclusions: Exclusions


class _Shelf:
    """Indexes are built one at a time, and the least lately used make room."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: OrderedDict[tuple[int, datetime], _Shelved] = OrderedDict()
        self._evicted: set[tuple[int, datetime]] = set()

    def index_of(self, tagger: Tagger) -> Index:
        key, columns = (tagger.pk, tagger.created_at), shown_columns(tagger)
        with holding(self._lock):
            if self is _others and key in self._evicted and key not in self._held:
                REBUILDS.count()
            self._held[key] = current = _current(self._held.pop(key, None), tagger, columns)
            size = sum(held.index.nbytes for held in self._held.values())
            while size > MOST_SHELVED_BYTES and len(self._held) > 1:
                oldest, shelved = self._held.popitem(last=False)
                self._evicted.add(oldest)
                size -= shelved.index.nbytes
            return current.index


# Apart, so that a visitor who names one tagger after another neither evicts nor holds up the usual.
_usual, _others = _Shelf(), _Shelf()


def index_of(tagger: Tagger) -> Index:
    """The same object comes back until something changes."""
    return (_usual if tagger.is_house or tagger.name == MUSICNN else _others).index_of(tagger)


def _current(held: _Shelved | None, tagger: Tagger, columns: list[int]) -> _Shelved:
    # Read first, so that a change during the work shows in the next call.
    excluded, blocks = exclusions(), block_names(tagger)
    if (
        held
        and held.index.columns == columns
        # A block can commit after a later one, or be rolled back after it was read.
        and blocks[: len(held.blocks)] == held.blocks
        and excluded.extends(held.exclusions)
    ):
        index, unread = held.index, blocks[len(held.blocks) :]
        if excluded != held.exclusions:
            index = _still_public(index)
    else:
        table = AffinityTable.empty([tagger.vocabulary[column] for column in columns], "F")
        index = Index(table, np.empty(0, np.int64), Titles(), Ranker(table.values), columns)
        unread = blocks
    return _Shelved(_with_blocks(index, unread) if unread else index, blocks, excluded)


def _still_public(index: Index) -> Index:
    public = np.fromiter(public_clips().values_list("pk", flat=True).iterator(), np.int64)
    if (kept := np.isin(index.clip_ids, public)).all():
        return index
    table = index.table.keeping(kept)
    titles = index.titles.keeping(table.clip_ids)
    return Index(table, index.artist_ids[kept], titles, Ranker(table.values), index.columns)


def _with_blocks(index: Index, names: list[str]) -> Index:
    artists: dict[int, int] = {}

    def named() -> Iterator[tuple[int, str]]:
        for pk, title, artist_id, artist in _listed(index.table.lacking(clips_in(names))):
            artists[pk] = artist_id or NO_ARTIST
            yield pk, f"{title} {artist or ''}"

    titles = index.titles.adding(named())
    if not artists:
        return index
    added = sorted(artists)
    places = np.searchsorted(index.clip_ids, added)
    table = index.table.with_blocks(names, np.array(added), index.columns)
    is_appended = places[0] == len(index.clip_ids)
    return replace(
        index,
        table=table,
        ranker=Ranker(table.values, index.ranker if is_appended else None),
        artist_ids=np.insert(index.artist_ids, places, [artists[pk] for pk in added]),
        titles=titles,
    )


def _listed(clip_ids: np.ndarray) -> Iterator[tuple[int, str, int | None, str | None]]:
    clips = public_clips().values_list("pk", "track__title", "track__artist", "track__artist__name")
    if len(clip_ids) > MOST_ASKED_BY_ID:
        wanted = set(clip_ids.tolist())
        yield from (row for row in clips.iterator() if row[0] in wanted)
    else:
        for batch in batches(clip_ids.tolist()):
            yield from clips.filter(pk__in=batch)
