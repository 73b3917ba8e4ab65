"""What each mode keeps beside the evidence: games, takes, questions, sheets, points and a study."""

import json
from datetime import timedelta

import numpy as np
from django.db import connection
from django.utils import timezone
from numpy.random import Generator

from benchmarks.interfaces.sites.evidence import Heard, Said, study_clips
from benchmarks.interfaces.sites.people import participants
from benchmarks.interfaces.sites.rows import fill, ids, or_null
from benchmarks.interfaces.sites.sizes import Size
from game import models
from game.questions.surveys import ensure_a_survey, vocabulary_of
from tagging.models import Clip, Collection, OddOneOut

ROUNDS_IN_A_GAME = 8
PARTNERS = {"person": 0.5, "replay": 0.2, "tagger": 0.28, "random": 0.02}
TAGGERS_IN_PLAY = 40


def fill_play(size: Size, rng: Generator, heard: Heard, said: Said) -> None:
    _tagatune(size, rng, heard)
    _majorminer(heard, said)
    _verify(heard, said)
    _survey(heard)
    _study(size)
    paid = np.flatnonzero(rng.random(len(heard.clip)) < 0.8)
    fill(
        models.Points(),
        user_id=heard.person[paid],
        mode=heard.mode[paid],
        amount=rng.integers(1, 100, len(paid)),
        cause=[f"round:{place}" for place in paid.tolist()],
        created_at=heard.at[paid],
    )
    listeners = np.bincount(heard.clip, minlength=size.clips + 1)[1:].tolist()
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE tagging_clip SET listeners = %s, queue = %s, last_noted = %s WHERE id = %s",
            [(n, n + 1, len(heard.clip), pk) for pk, n in enumerate(listeners, start=1) if n],
        )


def _tagatune(size: Size, rng: Generator, heard: Heard) -> None:
    rows = np.flatnonzero(heard.mode == "tagatune")
    count, person, clip = len(rows), heard.person[rows], heard.clip[rows]
    game, firsts = _sittings(person, ROUNDS_IN_A_GAME)
    games = ids(len(firsts))
    fill(models.Game(finished=True), id=games, created_at=heard.at[rows[firsts]])
    seat = models.Seat(side=0, active=False, waiting_until=timezone.now())
    fill(seat, user_id=person[firsts], game_id=games, score=rng.integers(0, 900, len(games)))
    kind = rng.choice(np.array(list(PARTNERS), object), count, p=list(PARTNERS.values()))
    same, voted = rng.random(count) < 0.5, rng.random(count) < 0.9
    is_right = rng.random(count) < np.where(kind == "random", 0.5, 0.8)
    taggers = min(TAGGERS_IN_PLAY, size.taggers + size.submissions)
    recording = json.dumps({"words": [[1500, "piano"], [4000, "slow"]], "voted": 9000})
    fill(
        models.Turn(rated=True),
        game_id=game,
        annotator_id=person,
        clip_id=clip,
        listening_id=rows + 1,
        partner_id=or_null(rng.permutation(person), np.isin(kind, ["person", "replay"])),
        partner_clip_id=np.where(same, clip, rng.permutation(clip)),
        partner_kind=kind,
        tagger_id=or_null(rng.integers(taggers, size=count) + 1, kind == "tagger"),
        same=same,
        difficulty=rng.integers(4, size=count),
        outcome=np.where(voted, "voted", "passed"),
        vote=or_null(same == is_right, voted),
        recording=or_null(np.full(count, recording, object), voted & is_right),
        created_at=heard.at[rows],
    )
    reported = rng.choice(rows, 4 + count // 2000, replace=False) + 1
    about = np.resize(models.Complaint.About.values, len(reported))
    fill(models.Complaint(), listening_id=reported, about=about)
    trios = np.sort(rng.choice(clip, (3, len(games) // 3)), axis=0)
    pickers = rng.choice(person, trios.shape[1])
    fill(OddOneOut(), annotator_id=pickers, first_id=trios[0], second_id=trios[1], odd_id=trios[2])


def _majorminer(heard: Heard, said: Said) -> None:
    rows = np.flatnonzero(heard.mode == "majorminer")
    fill(models.Take(finished=True, position=1), id=rows + 1, listening_id=rows + 1)
    words = np.flatnonzero(np.isin(said.listening, rows))
    # A tag waits until someone else gives it too.
    _, statement, times = np.unique(
        heard.clip[said.listening] * (said.word.max() + 1) + said.word,
        return_inverse=True,
        return_counts=True,
    )
    fill(
        models.Claim(positive=True),
        take_id=said.listening[words] + 1,
        annotation_id=words + 1,
        clip_id=heard.clip[said.listening[words]],
        tag=said.text[words],
        outcome=np.where(times[statement[words]] == 1, "waiting", "late"),
    )


def _verify(heard: Heard, said: Said) -> None:
    rows = np.flatnonzero(heard.mode == "verify")
    sets, firsts = _sittings(heard.person[rows], 5)
    at, owners = heard.at[rows[firsts]], heard.person[rows[firsts]]
    template = models.QuestionSet(merit=1)
    fill(template, id=ids(len(firsts)), annotator_id=owners, created_at=at, finished_at=at)
    words = np.flatnonzero(np.isin(said.listening, rows))
    listening, is_panel = said.listening[words], words % 10 == 0
    fill(
        models.Question(guess=True),
        question_set_id=sets[np.searchsorted(rows, listening)],
        listening_id=listening + 1,
        annotator_id=heard.person[listening],
        clip_id=heard.clip[listening],
        tag=said.text[words],
        source=np.where(is_panel, "panel", "person"),
        tagger_id=or_null(listening % 6 + 1, is_panel),
        answer_id=or_null(words + 1, ~is_panel),
        verdict=np.where(is_panel, "yes", ""),
    )


def _survey(heard: Heard) -> None:
    ensure_a_survey()
    survey, rows = models.Survey.objects.get(), np.flatnonzero(heard.mode == "survey")
    clips, subject, sheets = np.unique(heard.clip[rows], return_inverse=True, return_counts=True)
    fill(models.SurveyClip(survey=survey), id=ids(len(clips)), clip_id=clips, listeners=sheets)
    fill(
        models.SurveySheet(vocabulary=vocabulary_of(survey), state="finished"),
        subject_id=subject + 1,
        annotator_id=heard.person[rows],
        listening_id=rows + 1,
        touched_at=heard.at[rows],
    )


def _study(size: Size) -> None:
    study = models.Study.objects.create(
        name="Made-up study",
        collection=Collection.objects.get(name="main"),
        mode=models.Study.Mode.TAGATUNE,
        people=size.participants,
        minutes=15,
        listeners=4,
        consent="Made up.",
        completion_code="CODE",
    )
    fill(models.StudyClip(study=study), clip_id=study_clips(size))
    Clip.objects.filter(pk__in=study_clips(size).tolist()).update(in_study=True)
    people, long_ago = participants(size), timezone.now() - timedelta(days=400)
    fill(
        models.Participant(study=study, consented_at=long_ago),
        user_id=people,
        identifier=[f"P{pk}" for pk in people],
    )


def _sittings(person: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's sitting, from 1, and each sitting's first row."""
    order = np.argsort(person, kind="stable")
    nth = np.arange(len(person)) - np.searchsorted(person[order], person[order])
    sitting = np.empty(len(person), int)
    sitting[order] = np.cumsum(nth % length == 0)
    return sitting, order[nth % length == 0]
