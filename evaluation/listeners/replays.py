"""A score before anyone plays: given what someone said, does the tagger pick their clip of two?"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from evaluation.listeners.shares import Trial, held_back, share_right
from game.games import typed_modes
from game.opinions import Opinions, opinions_of
from game.rules.associations import Vocabulary
from game.rules.judgement import picks_first
from jobs.batching import batches
from tagging.models import Annotation, Annotator, Clip, Listening, Tagger
from tagging.splits import untaught
from tagging.words import current_word_map

MOST_DESCRIPTIONS = 3_000
SEED = 0
DRAWS_FOR_A_DECOY = 20
# Beside the games where people type. Verify is left out: its questions come from taggers.
DESCRIBING = (Listening.Mode.DESCRIBED, Listening.Mode.SURVEY, Listening.Mode.CHOICE)


class Piece(NamedTuple):
    clip: int
    track: int
    audio: str
    artist: int | None

    def is_unlike(self, other: "Piece") -> bool:
        return self.track != other.track and not (self.audio and self.audio == other.audio)


def replay_estimate(tagger: Tagger) -> dict[str, Any]:
    """The share of descriptions for which it picks the right clip, where chance is a half.

    The keys are `value`, `low`, `high`, `n`, `listeners`, `missing` and `is_estimate`.
    """
    trials = [trial for opinions in opinions_of([tagger]) for trial in _trials(opinions)]
    return share_right(trials, noun="description", music="artist") | {"is_estimate": True}


def _trials(opinions: Opinions) -> Iterator[Trial]:
    rng, word_map, said = Random(SEED), current_word_map(), _said(opinions.tagger)
    pieces = _pieces(opinions, said)
    rows = said.order_by("listening").values_list("listening", "annotator", "clip").distinct()
    # Someone who described a clip twice counts once.
    latest = {(who, clip): pk for pk, who, clip in rows.iterator() if clip in pieces}
    chosen = rng.sample(sorted(latest.items()), min(len(latest), MOST_DESCRIPTIONS))
    words = _words(said, [pk for _, pk in chosen])
    vocabulary, field = Vocabulary(opinions.pool.tags, word_map), list(pieces.values())
    for (listener, clip), pk in chosen:
        heard = pieces[clip]
        decoy = next(filter(heard.is_unlike, rng.choices(field, k=DRAWS_FOR_A_DECOY)), None)
        if decoy and any(map(word_map.read, words[pk])):
            first, second = opinions.profile(clip), opinions.profile(decoy.clip)
            assert first
            assert second
            right = picks_first(words[pk], first, second, vocabulary)
            yield Trial(listener, heard.artist or ("track", heard.track), right)


def _said(tagger: Tagger) -> QuerySet[Annotation]:
    """Trusted people's own words, and the words that they ticked in a survey."""
    said = Annotation.objects.filter(
        Q(origin=Annotation.Origin.FREE) | Q(origin=Annotation.Origin.PROMPTED, value__gt=0.5),
        listening__mode__in=[*typed_modes(), *DESCRIBING],
        listening__heard=True,
        annotator__weight__gte=1,
    ).exclude(annotator__kind=Annotator.Kind.SOURCE)
    return said.exclude(annotator__user=tagger.owner_id) if tagger.owner_id else said


def _pieces(opinions: Opinions, said: QuerySet[Annotation]) -> dict[int, Piece]:
    """The described clips that it may be tried on. Decoys are drawn from the same ones."""
    clips = Clip.objects.filter(Exists(said.filter(clip=OuterRef("pk"))), track__taken_down=False)
    allowed = set(opinions.table.clip_ids.tolist()) - held_back()
    if dataset := opinions.tagger.dataset:
        allowed.intersection_update(untaught(dataset, clips))
    rows = clips.order_by("pk").values_list("pk", "track", "audio_checksum", "track__artist")
    return {row[0]: Piece(*row) for row in rows if row[0] in allowed}


def _words(said: QuerySet[Annotation], listenings: list[int]) -> dict[int, list[str]]:
    words = defaultdict(list)
    for batch in batches(listenings):
        rows = said.filter(listening__in=batch).order_by("pk")
        for pk, origin, text, tag in rows.values_list("listening", "origin", "text", "tag"):
            # A survey's text holds its category too.
            words[pk].append(text if origin == Annotation.Origin.FREE else tag)
    return words
