"""Studies, and the people in them."""

from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.crypto import get_random_string

from game.games import GAMES
from game.rules.events import STUDY
from tagging.models import Clip, Collection


def link_key() -> str:
    """Short enough to copy from a projector, with no letters that look alike."""
    return get_random_string(10, "abcdefghjkmnpqrstuvwxyz23456789")


class Study(models.Model):
    class Mode(models.TextChoices):
        TAGATUNE = "tagatune", "TagATune"
        MAJORMINER = "majorminer", "MajorMiner"
        SURVEY = "survey", "Survey"
        VERIFY = "verify", "Verify"

    name = models.CharField(max_length=100)
    # Whoever has the link may join, and so hear the study's clips.
    key = models.CharField(max_length=10, unique=True, default=link_key)
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="studies")
    mode = models.CharField(max_length=12, choices=Mode)
    tagger_share = models.FloatField(default=0.0)
    # How many are expected. More may join, to replace those who leave.
    people = models.PositiveIntegerField()
    minutes = models.PositiveIntegerField()
    listeners = models.PositiveIntegerField()
    consent = models.TextField()
    completion_code = models.CharField(max_length=100, blank=True)
    completion_url = models.URLField(max_length=500, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.key])

    @property
    def playable(self) -> models.QuerySet["StudyClip"]:
        return self.subset.filter(clip__withdrawn=False, clip__track__taken_down=False)

    @cached_property
    def size(self) -> int:
        return self.playable.count()

    @property
    def room(self) -> str:
        return f"{STUDY}{self.pk}"

    @property
    def play_url(self) -> str:
        return "/" + next((game.path for game in GAMES if game.mode == self.mode), "")

    @property
    def progress_url(self) -> str:
        return reverse("study-progress", args=[self.key])


class StudyClip(models.Model):
    """A clip of a study's subset. In order of id, any first few are balanced over artists."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="subset")
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="study_places")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "clip"], name="once_in_a_study")]


class Participant(models.Model):
    """The only row that holds a participant id. No dataset reads it."""

    class Ending(models.TextChoices):
        COMPLETED = "completed"
        OUT_OF_CLIPS = "out of clips"
        CUT_SHORT = "cut short"  # the study was closed after they had begun
        NEVER_PLAYED = "never played"  # or before
        WITHDREW = "withdrew"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="participations"
    )
    identifier = models.CharField(max_length=100)
    consented_at = models.DateTimeField()
    ending = models.CharField(max_length=12, choices=Ending, blank=True)
    ended_at = models.DateTimeField(null=True)
    # The study decides what they play until they have been shown its end.
    left_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("study", Lower("identifier"), name="one_participant_per_id"),
            models.UniqueConstraint(fields=["study", "user"], name="one_id_per_person"),
            models.UniqueConstraint(
                fields=["user"], condition=models.Q(left_at=None), name="one_study_at_a_time"
            ),
        ]

    @property
    def has_earned_code(self) -> bool:
        return self.ending in FINISHED

    @property
    def has_stepped_out(self) -> bool:
        """They withdrew or went to another study, and must consent again to carry on."""
        return self.ending == self.Ending.WITHDREW or (not self.ending and bool(self.left_at))


FINISHED = (
    Participant.Ending.COMPLETED,
    Participant.Ending.OUT_OF_CLIPS,
    Participant.Ending.CUT_SHORT,
)
