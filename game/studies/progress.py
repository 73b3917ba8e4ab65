"""How far a study and its participants have got, counted afresh from what they said."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from game.models import Participant, Question, Study, SurveySheet, Turn
from game.models.questions import UNANSWERED
from game.models.studies import FINISHED
from game.rules.questions import A_VOICE
from game.rules.studies import Answer, seconds_played
from tagging.lagging import lagging
from tagging.models import Annotation, Listening

STILL_PLAYING = timedelta(minutes=3)
EVERYONE = Q()


@dataclass(frozen=True)
class Effort:
    seconds: float = 0.0
    listens: int = 0
    clips: frozenset[int] = frozenset()

    @property
    def minutes(self) -> float:
        """Rounded down, so that it never shows the full time early."""
        return self.seconds // 6 / 10


@dataclass(frozen=True)
class Totals:
    joined: int
    playing: int
    finished: int
    listens: int
    clips: int
    clips_complete: int


def given(study: Study) -> QuerySet[Listening]:
    """Every clip that the study gave to a participant."""
    place = "annotator__user__participations__"
    return Listening.objects.filter(
        Q(**{f"{place}left_at": None}) | Q(created_at__lte=F(f"{place}left_at")),
        **{f"{place}study": study},
        created_at__gte=F(f"{place}consented_at"),
        mode=study.mode,
        clip__study_places__study=study,
    )


def listens(study: Study) -> QuerySet[Listening]:
    """Those that count toward a clip's listeners."""
    if study.mode == Study.Mode.SURVEY:
        return _answered(study).filter(survey_sheet__state=SurveySheet.State.FINISHED)
    return _answered(study)


def _answered(study: Study) -> QuerySet[Listening]:
    said = Annotation.objects.filter(listening=OuterRef("pk"))
    return given(study).filter(Exists(said), heard=True)


def clips_in_hand(participant: Participant) -> list[int]:
    """Those of an open survey sheet or of waiting questions, which a reload must bring back."""
    waiting = Question.objects.filter(UNANSWERED, listening=OuterRef("pk"))
    own = given(participant.study).filter(annotator__user=participant.user_id)
    unfinished = own.filter(Q(survey_sheet__state=SurveySheet.State.OPEN) | Exists(waiting))
    return list(unfinished.values_list("clip", flat=True))


def listeners_by_clip(study: Study) -> dict[int, int]:
    trusted = listens(study).filter(
        annotator__weight__gte=A_VOICE, clip__withdrawn=False, clip__track__taken_down=False
    )
    return dict(trusted.values_list("clip").annotate(Count("annotator", distinct=True)))


def effort_of(participant: Participant) -> Effort:
    return efforts(participant.study, Q(annotator__user=participant.user_id))[participant.user_id]


def efforts(study: Study, whose: Q = EVERYONE) -> dict[int, Effort]:
    """By user id. Time is on the game's clock, which runs fast for simulated players."""
    answered = _answered(study).filter(whose)
    rows = answered.values_list(
        "pk", "annotator__user", "created_at", "turn__game__speed", "turn__recording"
    )
    ids = answered.values("pk")
    tags = Annotation.objects.filter(listening__in=ids)
    # Having voted, they are kept until the round ends.
    votes = Turn.objects.filter(listening__in=ids, vote__isnull=False)
    moments = defaultdict(list)
    for said in (tags, votes):
        for listening, at in said.values_list("listening", "created_at"):
            moments[listening].append(at.timestamp())
    answers: dict[int, list[Answer]] = defaultdict(list)
    for listening, user, given_at, speed, recording in rows:
        began, speed = given_at.timestamp(), speed or 1
        if recording and moments[listening]:
            # A round's clock starts only when its sound does, and this says when that was.
            began = max(began, min(moments[listening]) - recording["words"][0][0] / 1000 / speed)
        answers[user] += [Answer(at, began, speed) for at in moments[listening]]
    clips: dict[int, list[int]] = defaultdict(list)
    for user, clip in listens(study).filter(whose).values_list("annotator__user", "clip"):
        clips[user].append(clip)
    found: dict[int, Effort] = defaultdict(Effort)
    for user, own in answers.items():
        seconds = seconds_played(own, study.mode)
        found[user] = Effort(seconds, len(clips[user]), frozenset(clips[user]))
    return found


def totals(study: Study) -> Totals:
    return _totals(study.pk)


@lagging
def _totals(study_id: int) -> Totals:
    study = Study.objects.get(pk=study_id)
    since = timezone.now() - STILL_PLAYING
    said = Annotation.objects.filter(listening=OuterRef("pk"), created_at__gt=since)
    lately = given(study).filter(Q(created_at__gt=since) | Exists(said))
    people = study.participants
    return Totals(
        joined=people.count(),
        playing=people.filter(ending="", user__in=lately.values("annotator__user")).count(),
        finished=people.filter(ending__in=FINISHED).count(),
        listens=listens(study).count(),
        clips=study.size,
        clips_complete=sum(n >= study.listeners for n in listeners_by_clip(study).values()),
    )
