"""Questions that rate a tagger, mixed into Verify: do its top tags fit?

The clip and tags are chosen without a look at what anyone said, so that the share judged right is
not biased and being asked gives no sealed label away. For the same reason an answer counts only
for the tagger that it was drawn for: a tag that taggers share would be asked more often.
"""

from collections.abc import Iterable
from itertools import islice
from random import Random

from django.db.models import Count, Exists, OuterRef, QuerySet

from game.models import Question
from game.opinions import Opinions, drawn, in_play, some_of
from game.questions.choosing import Plan
from game.rules.questions import panel_questions
from tagging.lagging import is_large_site, lagging
from tagging.models import Annotator, Clip, Listening
from tagging.splits import trained_on
from tagging.words import current_word_map

SEARCHED_CLIPS = 200
CLIPS_TRIED = 20
ON_CALL = 2


def panel_plan(pool: QuerySet[Clip], person: Annotator, rng: Random) -> Plan | None:
    """One clip's questions. They make no labels, so none are asked until something is submitted."""
    taggers = list(in_play().values_list("pk", "is_submitted", "owner"))
    if not any(is_submitted for _, is_submitted, _ in taggers):
        return None
    allowed = {pk for pk, _, owner in taggers if owner is None or owner != person.user_id}
    if is_large_site():
        candidates: Iterable[Opinions] = (one for one in on_call() if one.tagger.pk in allowed)
    else:
        candidates = drawn((row for row in _weights() if row[0] in allowed), rng)
    fresh = pool.exclude(Exists(Listening.objects.filter(annotator=person, clip=OuterRef("pk"))))
    for opinions in candidates:
        if clip := _unseen_clip(opinions, fresh, rng):
            profile = opinions.profile(clip.pk)
            if profile and (questions := panel_questions(profile, current_word_map(), rng)):
                return Plan(clip, questions, opinions.tagger, is_glimpse=False, worth=0.0)
    return None


@lagging
def on_call() -> list[Opinions]:
    """A large site's tables take too long to load for each set, so a few taggers serve in turn."""
    return list(islice(drawn(_weights(), Random()), ON_CALL))


def _weights() -> list[tuple[int, bool, float]]:
    panel = Question.objects.filter(source=Question.Source.PANEL)
    asked = dict(panel.values_list("tagger").annotate(Count("pk")))
    taggers = in_play().values_list("pk", "is_submitted")
    return [(pk, is_submitted, 1 / (1 + asked.get(pk, 0))) for pk, is_submitted in taggers]


def _unseen_clip(opinions: Opinions, pool: QuerySet[Clip], rng: Random) -> Clip | None:
    ids = some_of(opinions.outside_training(), SEARCHED_CLIPS, rng)
    found = pool.select_related("track").in_bulk(ids)
    clips = [found[pk] for pk in ids if pk in found][:CLIPS_TRIED]
    return next((clip for clip in clips if not trained_on(opinions.tagger, clip)), None)
