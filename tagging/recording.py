"""Reading all the evidence for a dataset into arrays, in short queries that lock nothing."""

import gc
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from django.db import connection
from django.db.models import Max, Min, QuerySet

from jobs.batching import blocks
from jobs.runs import Run
from tagging.cleaning.arrays import Array, Numbers, matches, spans
from tagging.cleaning.labelling import Labels, examine, labels_from
from tagging.cleaning.recipes import Recipe, Voice
from tagging.cleaning.record import Form, Listenings, OpenTags, Record, Said, Shown, columns
from tagging.cleaning.wordmap import WordMap
from tagging.models import Annotation, Annotator, Clip, Collection, Import, Listening

CLIPS_AT_ONCE = 900
ROWS_AT_ONCE = 20_000

VOICES = {
    Annotator.Kind.PLAYER: "players",
    Annotator.Kind.LISTENER: "listeners",
    Annotator.Kind.SOURCE: "lists",
}
FORMS = {
    Listening.Mode.SURVEY.value: Form.SURVEYED,
    Listening.Mode.CHOICE.value: Form.CHOSEN,
    Listening.Mode.COMPLETE.value: Form.LISTED,
}
DECLARING = {"answers": Form.SURVEYED, "choice": Form.CHOSEN, "lists": Form.LISTED}

# In plain SQL, because the ORM takes longer over each row than the database does.
SAID = f"""
    SELECT listening_id, text, origin = '{Annotation.Origin.PROMPTED}', shown_before,
        value, strength
    FROM {Annotation._meta.db_table}
    WHERE clip_id IN ({{}}) AND listening_id IS NOT NULL ORDER BY clip_id, id"""
HEARD = f"""
    SELECT id, clip_id, annotator_id, heard, mode, CAST(shown AS text)
    FROM {Listening._meta.db_table} WHERE clip_id IN ({{}}) ORDER BY clip_id, id"""
TAGGED = f"""
    SELECT COALESCE(artist_id, 0), COALESCE(track_id, 0), annotator_id, text, value, strength
    FROM {Annotation._meta.db_table} WHERE id BETWEEN %s AND %s AND clip_id IS NULL ORDER BY id"""


class _People(NamedTuple):
    """In the order of their ids."""

    id: Array
    weight: Array
    is_source: Array
    # The import that they came with, or else their own id, negated.
    source: Array


def agreed_labels(
    run: Run,
    collections: Sequence[Collection],
    clip_ids: Sequence[int],
    recipe: Recipe,
    word_map: WordMap,
) -> Labels:
    """The words and agreement steps of a recipe, on all that was said about these clips."""
    voices = recipe.agreement.voices
    findings = examine(read_record(run, collections, clip_ids, voices), recipe, word_map)
    run.progress("Drawing the table")
    return labels_from(findings)


def read_record(
    run: Run, collections: Sequence[Collection], clip_ids: Sequence[int], voices: Sequence[Voice]
) -> Record:
    ids, texts = np.array(clip_ids, dtype=np.int64), Numbers()
    # Who counts is fixed first, so that an import published meanwhile is wholly in or out.
    imports = list(Import.objects.filter(state=Import.State.PUBLISHED).order_by("pk"))
    kinds = [kind for kind, voice in VOICES.items() if voice in voices]
    people = _people(Annotator.objects.filter(kind__in=kinds), imports)
    included = {collection.pk for collection in collections}
    with _without_collecting():
        listenings, said, shown = _read_listenings(run, ids, people, texts)
        open_tags = [
            _read_open_tags(run, each, texts)
            for each in imports
            if each.kind in ("social", "documents")
            and each.kind in voices
            and each.collection_id in included
        ]
    speaking = set(np.unique(listenings.source[listenings.weight > 0]).tolist())
    declared = {
        each.pk: (DECLARING[each.kind], texts.of(each.vocabulary))
        for each in imports
        if each.kind in DECLARING and each.pk in speaking
    }
    record = Record(ids, list(texts), listenings, said, shown, declared, open_tags)
    if open_tags:
        record.artists, record.tracks = _makers(ids)
    run.progress("Counting who agrees")
    return record


def _people(annotators: QuerySet[Annotator], imports: Sequence[Import]) -> _People:
    rows = annotators.order_by("pk").values_list("pk", "weight", "kind", "imported")
    found = [(pk, weight, kind == "source", imported or -pk) for pk, weight, kind, imported in rows]
    people = _People(*columns(found, np.int64, float, bool, np.int64))
    counts = (people.source < 0) | np.isin(people.source, [each.pk for each in imports])
    return _People(*(column[counts] for column in people))


def _read_listenings(
    run: Run, clip_ids: Array, people: _People, texts: Numbers
) -> tuple[Listenings, Said, Shown]:
    parts, count = [], 0
    for block in blocks(max(len(clip_ids), 1), CLIPS_AT_ONCE):
        run.progress("Reading what was said", block.start, len(clip_ids))
        listenings, said, shown = _read_batch(clip_ids[block], people, texts)
        listenings.row[:] += block.start
        said.listening[:] += count
        shown.listening[:] += count
        count += len(listenings.row)
        parts.append((listenings, said, shown))
    heard, words, seen = map(_joined, zip(*parts, strict=True))
    return Listenings(*heard), Said(*words), Shown(*seen)


def _read_batch(clip_ids: Array, people: _People, texts: Numbers) -> tuple[Listenings, Said, Shown]:
    # Words first. Games go on meanwhile, and a word must not be newer than our copy of what
    # its author had been shown, or an echo would pass as their own.
    owner, text, prompted, before, value, strength = _select(SAID, clip_ids.tolist(), width=6)
    pk, clip, annotator, heard, mode, shown = _select(HEARD, clip_ids.tolist(), width=6)

    kept, person = matches(np.array(annotator, np.int64), people.id)
    form = np.fromiter(map(FORMS.get, mode, repeat(Form.ASKED)), np.int8)[kept]
    # A source speaks only in complete lists, and nobody else does.
    fits = people.is_source[person] == (form == Form.LISTED)
    kept, person, form = kept[fits], person[fits].astype(np.int32), form[fits]
    listenings = Listenings(
        row=_places(np.array(clip, np.int64)[kept], clip_ids)[1],
        person=person,
        weight=people.weight[person],
        heard=np.array(heard, bool)[kept],
        form=form,
        source=people.source[person],
    )

    at, listening = _places(np.array(owner, np.int64), np.array(pk, np.int64)[kept])
    order = np.argsort(listening, kind="stable")
    at, listening = at[order], listening[order]
    answered = np.array(prompted, bool)[at] | (form[listening] >= Form.CHOSEN)
    said = Said(
        listening=listening,
        text=texts.of(text)[at],
        form=form[listening] * answered,
        shown_before=np.array(before, np.int16)[at],
        value=_floats(value)[at],
        strength=_floats(strength)[at].astype(np.float32),
    )

    lists = json.loads(f"[{','.join(shown)}]")
    lengths = np.fromiter(map(len, lists), np.int64)
    listening, at = spans((np.cumsum(lengths) - lengths)[kept], lengths[kept])
    return listenings, said, Shown(listening, texts.of(chain.from_iterable(lists))[at])


def _read_open_tags(run: Run, source: Import, texts: Numbers) -> OpenTags:
    people = _people(source.annotators.filter(weight__gt=0), [source])
    # An import's rows lie together, so reading them as they lie beats fetching each person's.
    rows = Annotation.objects.filter(annotator__imported=source)
    first, last = rows.aggregate(first=Min("pk", default=0), last=Max("pk", default=0)).values()
    parts = []
    for start in range(first, last + 1, ROWS_AT_ONCE):
        run.progress(f"Reading the tags of {source.name}", start - first, last + 1 - first)
        found = _select(TAGGED, [start, start + ROWS_AT_ONCE - 1], width=6)
        artist, track, annotator, text, value, strength = found
        kept, person = matches(np.array(annotator, np.int64), people.id)
        subject = (np.array(column, np.int32)[kept] for column in (artist, track))
        speaker = person.astype(np.int32), people.weight[person]
        numbers = (_floats(column)[kept].astype(np.float32) for column in (value, strength))
        parts.append((*subject, *speaker, texts.of(text)[kept], *numbers))
    return OpenTags(source.kind == "documents", not people.is_source.any(), *_joined(parts))


def _makers(clip_ids: Array) -> tuple[Array, Array]:
    """Each clip's artist, or zero, and its track."""
    makers = np.zeros((2, len(clip_ids)), np.int32)
    for block in blocks(len(clip_ids), CLIPS_AT_ONCE):
        batch = clip_ids[block]
        clips = Clip.objects.filter(pk__in=batch.tolist())
        rows = [(pk, a or 0, t) for pk, a, t in clips.values_list("pk", "track__artist", "track")]
        pk, *found = columns(rows, np.int64, np.int32, np.int32)
        makers[:, block.start + _places(pk, batch)[1]] = found
    return makers[0], makers[1]


def _select(query: str, ids: list[int], *, width: int) -> Sequence[tuple]:
    """The result's columns."""
    with connection.cursor() as cursor:
        cursor.execute(query.format(", ".join(["%s"] * len(ids)) or "NULL"), ids)
        return list(zip(*cursor.fetchall(), strict=True)) or [()] * width


def _places(wanted: Array, ids: Array) -> tuple[Array, Array]:
    """Which of the wanted ids are among `ids`, and where."""
    order = np.argsort(ids).astype(np.int32)
    found, at = matches(wanted, ids[order])
    return found, order[at]


def _floats(column: tuple) -> Array:
    # NumPy is slow to turn None into NaN, and most columns of strengths hold nothing else.
    if column.count(None) == len(column):
        return np.full(len(column), np.nan)
    return np.array(column, float)


def _joined(parts: Iterable[tuple[Array, ...]]) -> list[Array]:
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Rows make no cycles, and looking for some among millions takes as long as reading them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
