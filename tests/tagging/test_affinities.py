import io

import numpy as np
import pytest
from django.db import transaction

from jobs.errors import Refusal
from tagging.affinities import affinities_of, append_affinities
from tagging.files import store
from tagging.models import Tagger


@pytest.fixture
def tagger(db):
    return Tagger.objects.create(name="t", algorithm="svm", vocabulary=["piano", "ピアノ"])


def test_blocks_read_as_one_table_whatever_their_order(tagger):
    append_affinities(tagger, [9, 2], [[0.5, 0.25], [1, 0]])
    append_affinities(tagger, [5, 9], [[0, 0.75], [1, 1]])
    table = affinities_of(tagger)
    assert (table.clip_ids.tolist(), table.tags) == ([2, 5, 9], ("piano", "ピアノ"))
    assert table.row(9).tolist() == [0.5, 0.25]
    assert [pk for pk in range(12) if table.covers(pk)] == [2, 5, 9]
    np.testing.assert_equal(table.rows([5, 10, 2]), [[0, 0.75], [np.nan, np.nan], [1, 0]])


def test_a_tagger_with_no_blocks_covers_nothing(tagger):
    append_affinities(tagger, [], np.empty(0))
    table = affinities_of(tagger)
    assert table.row(1) is None
    assert np.isnan(table.rows([1])).all()
    assert table.rows([]).shape == (0, 2)


def test_the_same_table_comes_back_until_a_block_is_added(tagger, django_assert_num_queries):
    append_affinities(tagger, [1], [[0, 1]])
    table = affinities_of(tagger)
    with django_assert_num_queries(1):
        assert affinities_of(tagger) is table
    append_affinities(tagger, [2], [[0, 1]])
    assert affinities_of(tagger).covers(2)
    assert not table.covers(2)


def test_a_block_that_commits_after_a_later_one_is_found(tagger):
    for clip_id in (1, 2):
        append_affinities(tagger, [clip_id], [[0, 1]])
    late = tagger.blocks.earliest("pk")
    tagger.blocks.filter(pk=late.pk).delete()
    assert not affinities_of(tagger).covers(1)
    late.save()
    assert affinities_of(tagger).clip_ids.tolist() == [1, 2]


def test_a_block_that_was_rolled_back_is_forgotten(tagger):
    with transaction.atomic():
        append_affinities(tagger, [1], [[0, 1]])
        assert affinities_of(tagger).covers(1)
        transaction.set_rollback(True)
    append_affinities(tagger, [2], [[0, 1]])
    assert affinities_of(tagger).clip_ids.tolist() == [2]


@pytest.mark.parametrize("values", [[[0.5]], [[0.5, np.nan]], [[0, 1], [0, 1]]])
def test_values_that_do_not_fit_are_never_stored(tagger, values):
    with pytest.raises(ValueError, match="one finite number"):
        append_affinities(tagger, [1], values)
    assert not tagger.blocks.exists()


def test_numpy_alone_reads_a_block_without_unpickling(tagger):
    append_affinities(tagger, [7], [[0, 1]])
    with tagger.blocks.get().array.open() as file, np.load(file, allow_pickle=False) as block:
        stored = {name: array.tolist() for name, array in block.items()}
    assert stored == {
        "format_version": 1,
        "clip_ids": [7],
        "tags": tagger.vocabulary,
        "values": [[0, 1]],
    }


def test_a_block_in_a_later_format_is_refused(tagger):
    content = io.BytesIO()
    np.savez(content, format_version=2)
    tagger.blocks.create(array=store("affinities", content.getvalue(), ".npz"))
    with pytest.raises(Refusal, match="newer Earmark"):
        affinities_of(tagger)


def test_the_cache_keeps_as_many_tables_as_fit_its_bytes(db, monkeypatch):
    taggers = [Tagger.objects.create(name=str(n), vocabulary=["piano"]) for n in range(12)]
    for each in taggers:
        append_affinities(each, [each.pk, 99], [[0], [1]])
    monkeypatch.setattr("tagging.affinities.MOST_CACHED_BYTES", 10 * 2 * (8 + 4))
    tables = [affinities_of(each) for each in taggers]
    assert affinities_of(taggers[2]) is tables[2]
    assert affinities_of(taggers[1]) is not tables[1]


def test_other_taggers_never_evict_the_house_tagger(db, monkeypatch):
    monkeypatch.setattr("tagging.affinities.MOST_CACHED_BYTES", 1)
    tables = {}
    for name in ("house", "a", "b"):
        each = Tagger.objects.create(name=name, vocabulary=["piano"], is_house=name == "house")
        append_affinities(each, [1], [[0]])
        tables[each] = affinities_of(each)
    assert [affinities_of(each) is table for each, table in tables.items()] == [True, False, False]
