import csv

import numpy as np
import pytest

from jobs.runs import Run
from tagging import recording
from tagging.cleaning.recipes import Agreement, Recipe, Words
from tagging.cleaning.wordmap import shipped_word_map
from tagging.importing import import_path
from tagging.models import Annotation, Annotator, Artist, Clip, Collection, Import, Listening, Track
from tagging.recording import agreed_labels
from tests.factories import make_clip
from tests.tagging.evidence import agree, hear, label

pytestmark = pytest.mark.django_db
MODES = {"lists": "complete", "answers": "survey", "choice": "choice", "words": "described"}


class Given:
    """An import's rows. The nameless speaker is the source itself."""

    def __init__(self, kind, vocabulary=(), collection="music", state="published"):
        self.imported = Import.objects.create(
            collection=Collection.objects.get_or_create(name=collection)[0],
            kind=kind,
            vocabulary=list(vocabulary),
            state=state,
        )

    def say(self, who, subject, *texts, value=1, strength=None):
        kind = self.imported.kind
        speaker, _ = self.imported.annotators.get_or_create(
            kind="listener" if who else "source", name=who
        )
        fields = {type(subject).__name__.lower(): subject, "value": value, "strength": strength}
        if kind in MODES:
            fields["listening"] = speaker.listenings.create(clip=subject, mode=MODES[kind])
            fields["origin"] = "prompted" if kind in ("answers", "choice") else "free"
        for text in texts:
            speaker.annotations.create(text=text, tag=text, **fields)
        return self


def labels_of(words=None, **agreement):
    clips = Clip.objects.filter(track__collection__name="music").order_by("pk")
    return agreed_labels(
        Run(),
        list(Collection.objects.filter(name="music")),
        list(clips.values_list("pk", flat=True)),
        Recipe(words=words or Words(), agreement=Agreement(**agreement)),
        shipped_word_map(),
    )


def columns(**how):
    labels = labels_of(**how)
    drawn = ("".join("?.-+"[cell] for cell in column) for column in labels.cells.T)
    return dict(zip(labels.tags, drawn, strict=True))


@pytest.fixture(autouse=True)
def small_batches(monkeypatch, request):
    if "public_data" not in request.fixturenames:
        for name in ("CLIPS_AT_ONCE", "ROWS_AT_ONCE"):
            monkeypatch.setattr(recording, name, 2)


def test_a_declared_tag_that_no_clip_has_survives_with_its_category():
    Given("lists", ["mood/theme---calm", "genre---ska"]).say("", make_clip(), "mood/theme---calm")
    assert columns() == {"calm": "+", "ska": "."}
    assert labels_of().categories == ("mood/theme", "genre")


def test_a_declared_question_that_nobody_answered_is_unknown_whatever_players_left_unsaid():
    clip = agree(make_clip(), "slow")
    Given("answers", ["calm", "piano"]).say("a", clip, "calm").say("b", clip, "calm")
    assert columns() == {"calm": "+", "piano": "?", "slow": "+"}


@pytest.mark.parametrize(("strengths", "shares"), [((0.5, 0.25), [0.5, 0.25]), ((8, 2), [1, 0.25])])
def test_a_lists_strengths_are_soft_labels_or_counts(strengths, shares):
    Given("lists").say("", make_clip(), "a", "b")
    for text, strength in zip("ab", strengths, strict=True):
        Annotation.objects.filter(text=text).update(strength=strength)
    labels = labels_of()
    assert labels.strengths.toarray().tolist() == [list(strengths)]
    assert labels.shares.toarray().tolist() == [shares]


@pytest.mark.parametrize("state", ["writing", "replaced"])
@pytest.mark.parametrize("kind", ["lists", "words", "answers", "choice", "social", "documents"])
def test_only_a_published_import_counts(kind, state):
    clip = agree(make_clip(), "slow")
    given = Given(kind, ["rock"], state=state)
    for who in ("", "") if kind in ("lists", "documents") else "ab":
        given.say(who, clip if kind in MODES else clip.track, "rock")
    assert columns() == {"slow": "+"}
    Import.objects.update(state="published")
    assert columns()["rock"] == "+"
    Annotator.objects.exclude(imported=None).update(weight=0)
    assert columns() == {"slow": "+"}


def test_a_recipe_chooses_whose_voices_count():
    clip = label(agree(make_clip(artist="A"), "piano"), "rock")
    Given("words").say("a", clip, "flutes").say("b", clip, "Flute")
    Given("social").say("", clip.track.artist, "jazz")
    Given("documents").say("", clip.track, "ska")
    voices = {"players": "piano", "lists": "rock", "listeners": "flute", "social": "jazz"}
    for voice, tag in (voices | {"documents": "ska"}).items():
        assert columns(voices=(voice,)) == {tag: "+"}


def test_a_player_and_an_imported_listener_make_two():
    hear(clip := make_clip(), "pianos")
    Given("words").say("a", clip, "piano")
    assert columns() == {"piano": "+"}


@pytest.mark.parametrize("method", ["count", "share", "reliability"])
def test_a_choice_is_a_no_to_the_rest_and_only_a_listeners_last_counts(method):
    given, first, second, third = (
        Given("choice", ["dog", "rain", "sea"]),
        *(make_clip() for _ in "123"),
    )
    for who, pick in zip("aabc", ["sea", "dog", "dog", "rain"], strict=True):
        given.say(who, first, pick)
    given.say("a", second, "rain").say("b", second, "rain").say("a", third, "sea")
    assert columns(method=method, share=0.5) == {"dog": "+-", "rain": "-+", "sea": "--"}
    assert labels_of(method=method).agreement["choices"]["n"] == 5


def test_an_artists_tags_pass_to_their_clips_and_one_person_counts_once():
    first, _, other = make_clip(artist="A"), make_clip(artist="A"), make_clip(artist="B")
    make_clip()
    given, artist = Given("social"), first.track.artist
    given.say("a", artist, "hip-hop", "hiphop", "jazz", "seen live")
    given.say("b", artist, "jazz", "seen live")
    given.say("a", first.track, "hip hop", "folk").say("b", first.track, "folk")
    given.say("a", other.track.artist, "Hip-Hop").say("b", other.track.artist, "hiphop")
    assert columns() == {"folk": "+..", "hip hop": "??+", "jazz": "++."}
    assert ("seen live", 2, "personal") in labels_of().left_out


def test_an_artist_with_no_agreed_tag_has_no_assumed_negatives():
    artists = [agree(make_clip(artist=name), "slow").track.artist for name in "AB"]
    given = Given("social").say("a", artists[0], "jazz").say("b", artists[0], "jazz")
    given.say("a", artists[1], "folk").say("b", artists[1], "ska")
    assert columns() == {"jazz": "+?", "slow": "++"}


def test_a_sources_weight_stands_for_agreement():
    first, second = (make_clip(artist=name).track.artist for name in "AB")
    given = Given("social").say("", first, "jazz", strength=100).say("", second, "hip hop")
    given.say("", first, "hip-hop", "hiphop", strength=15).say("", first, "no vocals", strength=50)
    assert columns() == {"hip hop": "?+", "jazz": "+.", "vocals": "-?"}
    assert labels_of().shares.toarray()[0].tolist() == pytest.approx([0.15, 1, 0])


def test_social_tags_reach_only_datasets_with_their_collection():
    clip = agree(make_clip(artist="A"), "slow")
    Given("social", collection="other").say("", clip.track.artist, "jazz")
    assert columns() == {"slow": "+"}


def test_what_was_said_of_the_clip_outranks_what_was_said_of_its_artist():
    agree(make_clip(artist="A"), "no piano")
    label(make_clip(artist="A"), "rock")
    label(make_clip(artist="B"), "Piano")
    make_clip(artist="A")
    Given("social").say("", Artist.objects.get(name="A"), "piano")
    labels = labels_of()
    assert columns()["Piano"] == "-.++"
    assert labels.strengths[[0], [0]].tolist() == [0]


def test_the_queries_do_not_grow_with_what_was_said(django_assert_max_num_queries):
    clip = make_clip()
    for _ in range(5):
        agree(clip, "piano", "slow")
    with django_assert_max_num_queries(6):
        assert labels_of().tags == ("piano", "slow")


def test_a_third_of_emotifys_listeners_give_its_published_emotions(public_data):
    folder = public_data("emotify")
    with (folder / "clips.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        Track.objects.filter(pk=make_clip().track_id).update(file_name=row["file"])
    import_path(Run(), folder / "listeners.csv", collection="music")
    assert not Listening.objects.filter(mode="complete").exists()

    labels = labels_of(method="share", share=0.33)
    genres = {"classical", "rock", "electronic", "pop"}
    emotions = np.array([tag not in genres for tag in labels.tags])
    assert emotions.sum() == 9
    assert (labels.cells[:, emotions] >= 2).all()
    found = [{labels.tags[column] for column in row} - genres for row in labels.positives()]
    assert found == [set(row["tags"].split(";")) - genres for row in rows]
