"""Choosing a set of Verify questions from a bounded sample of the site."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, islice
from random import Random

from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from game.clip_choice import batches
from game.models import Question
from game.models.questions import UNANSWERED
from game.opinions import Opinions, judges
from game.rules.questions import (
    A_VOICE,
    QUESTIONS_PER_CLIP,
    Candidate,
    candidates,
    clip_worth,
    met_by,
    pick,
    tagger_opinions,
)
from game.trust.checks import pick_check
from tagging.cleaning.record import Evidence
from tagging.cleaning.wordmap import WordMap
from tagging.gathering import evidence_of
from tagging.models import Annotation, Annotator, Clip, Tagger
from tagging.visibility import MOST_GLIMPSES, sealed_clips, visible_annotations
from tagging.words import current_word_map

QUESTIONS_PER_SET = 15
CHANCE_OF_A_CHECK = 0.4
# Clips to weigh from each place that we look, and annotations to read in one look.
SAMPLE = 12
WINDOW = 500
TAGS_IN_USE = 40
# A room full of people must not all be sent to settle the same tag.
MOST_WAITING, WAITS_FOR = 2, timedelta(minutes=10)


@dataclass(frozen=True)
class Plan:
    """The questions about one clip."""

    clip: Clip
    questions: list[Candidate]
    tagger: Tagger | None
    # The questions and their points tell what people said about a sealed clip.
    is_glimpse: bool
    worth: float


def choose_questions(
    pool: QuerySet[Clip], person: Annotator, rng: Random, *, panel: Plan | None = None
) -> list[Plan]:
    """A set that is built around the `panel`'s clip, if there is one."""
    taggers = list(judges(rng))
    newest = Annotation.objects.aggregate(pk=Max("pk", default=0))["pk"]
    check = pick_check(pool, person, rng) if rng.random() < CHANCE_OF_A_CHECK else None
    clips = {clip.pk: clip for clip in _sample(pool, person, taggers, newest, rng)}
    if check:
        clips[check[0].pk] = check[0]
    if panel:
        clips.pop(panel.clip.pk, None)
    plans = _plans(clips, person, taggers, _tags_in_use(newest), check, rng)

    chosen = [panel] if panel else []
    room = QUESTIONS_PER_SET - sum(len(plan.questions) for plan in chosen)
    glimpses = MOST_GLIMPSES - person.sealed_glimpses
    for plan in sorted(plans, key=lambda plan: plan.worth, reverse=True):
        if 0 < len(plan.questions) <= room and (glimpses > 0 or not plan.is_glimpse):
            chosen.append(plan)
            room -= len(plan.questions)
            glimpses -= plan.is_glimpse
    return rng.sample(chosen, len(chosen))


def _sample(
    pool: QuerySet[Clip], person: Annotator, taggers: Sequence[Opinions], newest: int, rng: Random
) -> Iterator[Clip]:
    """Clips that are next in the queue, that others spoke of lately or long ago, or tagged ones."""
    yield from islice(chain.from_iterable(batches(pool, [person], rng)), SAMPLE)
    ids: list[int] = []
    for end in (newest, rng.randint(min(WINDOW, newest), newest)):
        said = Annotation.objects.filter(pk__range=(end - WINDOW, end), clip__isnull=False)
        by_others = said.filter(annotator__kind=Annotator.Kind.PLAYER).exclude(annotator=person)
        spoken_of = sorted(set(by_others.values_list("clip", flat=True)))
        ids += rng.sample(spoken_of, min(SAMPLE, len(spoken_of)))
    if taggers:
        known = taggers[0].table.clip_ids
        ids += [int(known[rng.randrange(len(known))]) for _ in range(SAMPLE)]
    yield from pool.filter(pk__in=ids)


def _tags_in_use(newest: int) -> set[str]:
    """What has lately been said to fit. One person's own coinage does not count."""
    lately = visible_annotations(None).filter(
        pk__gt=newest - WINDOW, value=1, annotator__weight__gte=A_VOICE
    )
    # Nor does an echo, or a submitted tagger could put its own words about.
    said = list(lately.exclude(origin=Annotation.Origin.ECHO).values_list("tag", "annotator"))
    people, word_map = Counter(tag for tag, _ in set(said)), current_word_map()
    uses = Counter(tag for tag, _ in said if people[tag] > 1 or word_map.knows(tag))
    return {tag for tag, _ in uses.most_common(TAGS_IN_USE)}


def _plans(
    clips: dict[int, Clip],
    person: Annotator,
    taggers: Sequence[Opinions],
    in_use: set[str],
    check: tuple[Clip, str] | None,
    rng: Random,
) -> Iterator[Plan]:
    word_map, ids = current_word_map(), list(clips)
    sealed = set(sealed_clips().filter(pk__in=ids).values_list("pk", flat=True))
    taken = _taken(ids, person)
    for evidence in evidence_of(ids):
        clip, rounds = clips[evidence.clip_id], evidence.rounds
        tagger, opinions = _first_opinions(taggers, clip, word_map)
        closed = taken[clip.pk] | _listed(evidence, word_map)
        found = candidates(person.pk, rounds, opinions, sorted(in_use), word_map)
        questions = pick([each for each in found if each.tag not in closed], word_map, rng)
        is_repeat = any(round_.person == person.pk for round_ in rounds)
        worth = clip_worth(questions, is_repeat=is_repeat) + rng.random()
        if check and check[0] == clip and check[1] not in met_by(person.pk, rounds, word_map):
            questions = [each for each in questions if each.tag != check[1]]
            questions = questions[: QUESTIONS_PER_CLIP - 1]
            known = Candidate(check[1], Question.Source.CHECK, worth=0.0)
            questions.insert(rng.randint(0, len(questions)), known)
            worth = math.inf
        others_spoke = any(r.person != person.pk and (r.typed or r.answers) for r in rounds)
        # A source's tags are never asked, so being asked one tells that it is not on the list.
        is_glimpse = clip.pk in sealed and (others_spoke or bool(evidence.lists))
        yield Plan(clip, questions, tagger, is_glimpse, worth)


def _first_opinions(
    taggers: Sequence[Opinions], clip: Clip, word_map: WordMap
) -> tuple[Tagger | None, dict[str, float]]:
    for each in taggers:
        if profile := each.profile(clip.pk):
            return each.tagger, tagger_opinions(profile, word_map)
    return None, {}


def _listed(evidence: Evidence, word_map: WordMap) -> set[str]:
    """What a source states overrides players, so there is nothing left to settle."""
    stated = (text for said in evidence.lists.values() for text in said if said[text] is not None)
    return {concept.tag for text in stated if (concept := word_map.concept(text))}


def _taken(clip_ids: Sequence[int], person: Annotator) -> dict[int, set[str]]:
    """Each clip's tags that this person was asked, or that enough others are about to answer."""
    questions = Question.objects.filter(clip__in=clip_ids)
    waiting = questions.exclude(source=Question.Source.PANEL).filter(
        UNANSWERED, question_set__created_at__gt=timezone.now() - WAITS_FOR
    )
    crowded = waiting.values("clip", "tag").annotate(n=Count("pk")).filter(n__gte=MOST_WAITING)
    taken = defaultdict(set)
    for rows in (questions.filter(annotator=person), crowded):
        for clip, tag in rows.values_list("clip", "tag"):
            taken[clip].add(tag)
    return taken
