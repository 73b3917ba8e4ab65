"""One source's statements as the record that cleaning reads, as if they had been imported."""

from collections.abc import Sequence

import numpy as np

from tagging.cleaning.arrays import Numbers
from tagging.cleaning.recipes import Voice
from tagging.cleaning.record import Form, Listenings, OpenTags, Record, Said, record_of
from tagging.formats.packed import Packed
from tagging.formats.source import Item, Source
from tagging.importing.arranging import UNHEARD_KINDS, Arranged, arrange
from tagging.importing.names import artist_key

FORMS = {"lists": Form.LISTED, "answers": Form.SURVEYED, "choice": Form.CHOSEN, "words": Form.TYPED}
VOICES = {"lists": "lists", "social": "social", "documents": "documents"}


def record_of_source(
    source: Source, said: Packed, items: Sequence[Item], voices: Sequence[Voice]
) -> Record:
    """A clip's id is its place among the items."""
    record = record_of(())
    record.clip_ids = np.arange(len(items))
    if VOICES.get(source.kind, "listeners") not in voices:
        return record
    if source.kind in UNHEARD_KINDS:
        return _with_open_tags(record, source, said, items)
    clips = {item.key: [row] for row, item in enumerate(items)}
    return _with_listenings(record, FORMS[source.kind], arrange(source, said, "clip", clips, {}))


def _with_listenings(record: Record, form: Form, rows: Arranged) -> Record:
    texts, heard, words = Numbers(), len(rows.heard_clip), len(rows.text)
    record.listenings = Listenings(
        row=rows.heard_clip.astype(np.int32),
        person=rows.heard_by.astype(np.int32),
        weight=np.ones(heard),
        heard=np.ones(heard, bool),
        form=np.full(heard, max(form, Form.ASKED), np.int8),
        source=np.zeros(heard, np.int64),
    )
    record.said = Said(
        listening=rows.listening.astype(np.int32),
        text=texts.of(rows.texts)[rows.text],
        form=np.full(words, form, np.int8),
        shown_before=np.zeros(words, np.int16),
        value=rows.value,
        strength=rows.strength.astype(np.float32),
    )
    if form != Form.TYPED:
        record.declared = {0: (form, texts.of(rows.vocabulary))}
    record.texts = list(texts)
    return record


def _with_open_tags(record: Record, source: Source, said: Packed, items: Sequence[Item]) -> Record:
    # Zero stands for nobody.
    artists, tracks = Numbers({"": 0}), Numbers({"": 0})
    record.artists = artists.of(artist_key(item.artist) or "" for item in items)
    record.tracks = tracks.of(item.track or item.key for item in items)
    if of_artists := source.about == "artists":
        subjects = {name: [artists[key]] for name in said.subjects if (key := artist_key(name))}
    else:
        subjects = {item.key: [tracks[item.track or item.key]] for item in items}
    rows = arrange(source, said, "artist" if of_artists else "track", subjects, {})
    subject = rows.subject.astype(np.int32)
    tags = OpenTags(
        mined=source.kind == "documents",
        named="" not in rows.listeners,
        artist=subject * of_artists,
        track=subject * (not of_artists),
        person=rows.listener,
        weight=np.ones(len(subject)),
        text=rows.text,
        value=rows.value.astype(np.float32),
        strength=rows.strength.astype(np.float32),
    )
    record.texts, record.open_tags = rows.texts, [tags]
    return record
