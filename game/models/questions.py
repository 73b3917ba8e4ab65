"""What people were asked. Their answers are annotations, except those that only rate a tagger."""

from django.db import models
from django.utils import timezone

from tagging.models import Annotation, Annotator, Clip, Collection, Listening, Tagger


class QuestionSet(models.Model):
    """One sitting of Verify, chosen all at once so that nobody waits between questions."""

    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="question_sets")
    created_at = models.DateTimeField(default=timezone.now)
    # Both are set when it is finished. The share of full points that its answers earn, 0 to 1.
    merit = models.FloatField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["annotator"], condition=models.Q(finished_at=None), name="one_open_set"
            )
        ]


# Not `answer=None`, by which SQLite would look through every question that has no annotation.
UNANSWERED = ~models.Q(answer__isnull=False) & models.Q(verdict="", skipped=False)


class Question(models.Model):
    """Does this tag fit this clip? The browser is told only the tag."""

    class Source(models.TextChoices):
        PERSON = "person"
        CONTESTED = "contested"
        TAGGER = "tagger"
        NEGATIVE = "negative"
        CHECK = "check"
        # Asked in order to rate `tagger`: one of its top tags if `guess`, and otherwise any other.
        PANEL = "panel"

    class Match(models.TextChoices):
        PERSON = "person"
        GUESS = "guess"
        MISS = "miss"
        PANEL = "panel"

    class Choice(models.TextChoices):
        YES = "yes"
        NO = "no"
        UNSURE = "unsure"

    question_set = models.ForeignKey(QuestionSet, models.CASCADE, related_name="questions")
    listening = models.ForeignKey(Listening, models.CASCADE, related_name="questions")
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="questions")
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="questions")
    tag = models.TextField()
    source = models.CharField(max_length=10, choices=Source)
    # The answer that the source leads one to expect, if any, and the tagger whose guess it is.
    guess = models.BooleanField(null=True)
    tagger = models.ForeignKey(Tagger, models.SET_NULL, null=True, related_name="questions")
    answer = models.OneToOneField(Annotation, models.CASCADE, null=True, related_name="question")
    # A panel's answer is kept here instead, or a tagger could choose which labels the site gets.
    verdict = models.CharField(max_length=10, choices=Choice, blank=True)
    skipped = models.BooleanField(default=False)
    # What the answer agreed with when its set was finished; empty if there was nothing to compare.
    match = models.CharField(max_length=10, choices=Match, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["tagger"], condition=models.Q(source="panel"), name="panel")
        ]
        constraints = [
            models.UniqueConstraint(fields=["annotator", "clip", "tag"], name="asked_once")
        ]


class Survey(models.Model):
    name = models.CharField(max_length=100, unique=True)
    # None is everything in play.
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="surveys")
    listeners = models.PositiveSmallIntegerField(default=3)
    is_open = models.BooleanField(default=True)


class SurveyVocabulary(models.Model):
    """A survey's words and scales, as the admin wrote them. An edit is a new row."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="vocabularies")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class SurveyClip(models.Model):
    """A clip that a survey has started on."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="clips")
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="surveyed")
    # Finished sheets, counted here so that the next clip is one index lookup away.
    listeners = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["survey", "listeners"], name="survey_coverage")]
        constraints = [models.UniqueConstraint(fields=["survey", "clip"], name="surveyed_once")]


class SurveySheet(models.Model):
    """One person's way through one vocabulary for one clip."""

    class State(models.TextChoices):
        OPEN = "open"
        FINISHED = "finished"
        SKIPPED = "skipped"

    subject = models.ForeignKey(SurveyClip, models.CASCADE, related_name="sheets")
    vocabulary = models.ForeignKey(SurveyVocabulary, models.CASCADE, related_name="sheets")
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="survey_sheets")
    listening = models.OneToOneField(Listening, models.CASCADE, related_name="survey_sheet")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # How many categories they have confirmed.
    confirmed = models.PositiveSmallIntegerField(default=0)
    touched_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotator", "subject"], name="one_sheet_each")
        ]
