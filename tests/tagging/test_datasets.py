import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.site import become_simulation
from jobs.errors import Refusal
from jobs.models import Job
from jobs.runs import JobRun, Run
from tagging.cleaning.table import Cell
from tagging.datasets import count_verified, find_dataset, label_table
from tagging.models import Annotation, Annotator, Collection, Dataset, SplitGroup
from tagging.words import edit_word_map
from tests.factories import make_clip, make_player
from tests.tagging.evidence import agree, cells_of, freeze, hear, label
from tests.tagging.lasting_splits import split_of

pytestmark = pytest.mark.django_db


def test_only_what_independent_people_typed_reaches_a_dataset():
    clip, first = make_clip(), make_player()
    hear(clip, "piano", "slow", "flute", "violin", "same", by=first, shown=["rock"])
    hear(clip, "slow", by=first)
    hear(clip, "Pianos", "flute", "rock", "same", shown=["flute", "rock"])
    hear(clip, "violin", heard=False)
    dataset = freeze()
    assert cells_of(dataset, clip) == {"piano": Cell.POSITIVE}
    assert (dataset.clip_count, dataset.tag_count, dataset.positive_count) == (1, 1, 1)
    assert not dataset.provisional
    assert not dataset.simulated


def test_a_ban_or_a_synonym_changes_the_next_version_and_nothing_else():
    clip = agree(make_clip(), "piano")
    banned = hear(clip, "flute").annotator
    hear(clip, "flute", "zorblat")
    hear(clip, "quuxing")
    evidence = list(Annotation.objects.order_by("pk").values())
    first = freeze()

    Annotator.objects.filter(pk=banned.pk).update(weight=0)
    edit_word_map(edits := '[synonyms]\nzorblat = ["quuxing"]')
    second = freeze()

    assert label_table(find_dataset("set@1")).tags == ("flute", "piano")
    assert label_table(find_dataset("set")).tags == ("piano", "zorblat")
    assert (first.recipe["word_map_edits"], second.recipe["word_map_edits"]) == ("", edits)
    assert second.recipe["agreement"].items() >= {"people": 2, "share": 0.2}.items()
    assert list(Annotation.objects.order_by("pk").values()) == evidence


def test_a_sources_newest_list_stands_and_keeps_its_fold():
    clip = label(label(make_clip(source_fold="3"), "old"), "New_Tag")
    dataset = freeze()
    assert cells_of(dataset, clip) == {"New_Tag": Cell.POSITIVE}
    assert label_table(dataset).folds.tolist() == ["3"]


def test_a_source_of_weight_zero_is_left_out():
    label(agree(make_clip(), "piano"), "wrong")
    Annotator.objects.filter(kind="source").update(weight=0)
    assert label_table(freeze()).tags == ("piano",)


def test_someone_alone_is_pointed_to_solo_which_is_provisional():
    hear(make_clip(), "piano")
    with pytest.raises(Refusal, match="the recipe solo"):
        freeze()
    assert not SplitGroup.objects.exists()
    assert freeze(recipe="solo").provisional


def test_solo_is_not_suggested_where_it_would_not_help():
    with pytest.raises(Refusal, match="import some audio"):
        freeze()
    clip = make_clip()
    with pytest.raises(Refusal, match="has a tag yet"):
        freeze()
    hear(clip, "hi", "piano", shown=["piano"])
    with pytest.raises(Refusal, match=r"\(chat, echo\); play more rounds"):
        freeze()


@pytest.mark.parametrize("name", ["", " ", "a@1", "a/b", "a\0b", "a\nb", "\ud83d", "x" * 81])
def test_a_bad_name_is_refused(name):
    with pytest.raises(Refusal, match="name needs"):
        freeze(name=name)


@pytest.mark.parametrize("name", ["other", "set@2", "set@", "set@x", "set@" + "9" * 30, "\0", ""])
def test_asking_for_a_missing_dataset_lists_the_real_ones(name):
    label(make_clip(), "a")
    freeze()
    with pytest.raises(Refusal, match="are set@1"):
        find_dataset(name)


def test_a_simulation_site_marks_its_datasets():
    become_simulation()
    agree(make_clip(), "piano")
    assert freeze().simulated


def test_counting_verified_tags_matches_the_dataset_and_writes_nothing():
    agree(make_clip(), "piano", "slow", "no drums")
    hear(label(make_clip(), "a"), "flute")
    assert count_verified(list(Collection.objects.all())) == 3
    assert count_verified([]) == 0
    assert not SplitGroup.objects.exists()
    assert freeze().positive_count == 3


def test_unlabelled_clips_get_a_split_but_no_row():
    clips = [make_clip() for _ in range(20)]
    for clip in clips[:3]:
        agree(clip, "piano")
    summary = freeze().summary
    assert summary["splits"] == {"train": 1, "validation": 1, "test": 1}
    assert summary["dropped"]["clips"] == {"no known label": 17}
    assert sorted(map(split_of, clips)) == ["test"] * 4 + ["train"] * 13 + ["validation"] * 3


def test_an_artist_keeps_its_split_in_later_versions_and_other_datasets():
    first = {name: label(make_clip(artist=name), "a") for name in "ABCDE"}
    freeze()
    later = {n: label(make_clip("more", artist=n, source_split="train"), "b") for n in first}
    dataset = freeze("more", name="other")
    assert label_table(dataset).splits.tolist() == [split_of(first[name]) for name in later]
    assert "overruled for 1 of the clips" in dataset.summary["notes"][0]


def test_a_clip_between_two_splits_is_dropped_and_listed():
    trained = label(make_clip(artist="A", source_split="train"), "a")
    label(make_clip(artist="B", source_split="test"), "a")
    freeze()
    copy = label(make_clip(artist="B", audio_checksum=trained.audio_checksum), "only here")
    dataset = freeze()
    assert copy.pk not in label_table(dataset).clip_ids
    assert label_table(dataset).tags == ("a",)
    assert dataset.summary["clips_between_splits"] == [copy.pk]
    assert "validation split is empty" in dataset.summary["notes"][0]


def test_identical_audio_is_one_group_and_missing_audio_is_not():
    for artist, checksum in zip("ABCD", ["same", "same", "", ""], strict=True):
        label(make_clip(artist=artist, audio_checksum=checksum), "a")
    assert label_table(freeze()).groups.tolist() == [0, 0, 1, 2]


def test_a_job_that_dies_at_any_step_finishes_with_one_version(monkeypatch):
    monkeypatch.setattr("jobs.runs.FIRST_BATCH", 3)
    clips = [label(make_clip(artist=f"a{number % 5}"), "a") for number in range(10)]
    job = Job.objects.create(kind="dataset", state=Job.State.RUNNING)

    def die_after_a_batch(step, done, total):
        if step == "Writing the table" or (step == "Storing splits" and done):
            raise KeyboardInterrupt

    for _ in range(6):
        with pytest.raises(KeyboardInterrupt):
            freeze(run=JobRun(job, die_after_a_batch))
    dataset = freeze(run=JobRun(job))
    assert freeze(run=JobRun(Job.objects.get())) == dataset == Dataset.objects.get()
    assert label_table(dataset).splits.tolist() == [split_of(clip) for clip in clips]


@pytest.mark.django_db(transaction=True)
def test_creations_at_once_get_their_own_versions_and_one_set_of_splits():
    for collection, wish in ("left", "train"), ("right", "test"):
        for artist in "ABCD":
            label(make_clip(collection, artist=artist, source_split=wish), "a")
    together = threading.Barrier(2, timeout=30)

    def create(collection):
        meetings = {"Storing splits", "Writing the table"}

        def meet(step, done, total):
            if step in meetings:
                meetings.remove(step)
                together.wait()

        try:
            return freeze(collection, run=Run(meet))
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        left, right = pool.map(create, ["left", "right"])
    assert {left.version, right.version} == {1, 2}
    assert label_table(left).splits.tolist() == label_table(right).splits.tolist()
    assert (left.clip_count, right.clip_count) == (4, 4)
