"""What people heard and said. Cleaning reads these rows and never edits them."""

from django.conf import settings
from django.db import models

from tagging.models.catalogue import Artist, Clip, Track
from tagging.models.imports import Import


class Annotator(models.Model):
    """Who spoke. Taggers and replays are never annotators."""

    class Kind(models.TextChoices):
        PLAYER = "player"
        LISTENER = "listener"  # in an imported survey, or a user of a social site
        SOURCE = "source"  # a whole label table

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.TextField(blank=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    # None for a player. Until it is published, and once it is replaced, the weight is zero.
    imported = models.ForeignKey(Import, models.PROTECT, null=True, related_name="annotators")
    # Zero leaves this annotator out of the next dataset.
    weight = models.FloatField(default=1.0)
    # Rounds in which they were shown people's tags on a clip whose labels are sealed.
    sealed_glimpses = models.PositiveIntegerField(default=0)


class Listening(models.Model):
    """One annotator was given one clip. This is what makes their silence mean something."""

    class Mode(models.TextChoices):
        TAGATUNE = "tagatune"
        MAJORMINER = "majorminer"
        SURVEY = "survey"
        VERIFY = "verify"
        # Nothing is said in these two: picking the odd one of three, and hearing a partner's
        # clip after the round, with their words on screen.
        BONUS = "bonus"
        RECAP = "recap"
        # A source's full list for the clip: any other tag of that source is a negative.
        COMPLETE = "complete"
        # An imported listener's own words, and their one pick among a source's tags.
        DESCRIBED = "described"
        CHOICE = "choice"

    annotator = models.ForeignKey(
        Annotator, models.PROTECT, related_name="listenings", db_index=False
    )
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="listenings", db_index=False)
    mode = models.CharField(max_length=12, choices=Mode)
    # Names its audio to the browser. Ids count up, so they would show whether a partner has one.
    token = models.UUIDField(null=True, unique=True)
    # False until the audio has played; nothing said in such a listening counts.
    heard = models.BooleanField(default=True)
    # The partner's words, in the order they were shown.
    shown = models.JSONField(default=list)
    # It is the one by which this person counts among the clip's `listeners`.
    counted = models.BooleanField(default=False, db_default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["annotator", "clip", "id"], name="listening_by_annotator"),
            models.Index(fields=["clip", "id"], name="listening_by_clip"),
        ]


class Annotation(models.Model):
    """One statement about a clip, a track or an artist."""

    class Origin(models.TextChoices):
        FREE = "free"
        PROMPTED = "prompted"
        ECHO = "echo"

    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="annotations")
    listening = models.ForeignKey(
        Listening, models.CASCADE, null=True, related_name="annotations", db_index=False
    )
    clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="annotations")
    track = models.ForeignKey(
        Track, models.CASCADE, null=True, related_name="annotations", db_index=False
    )
    artist = models.ForeignKey(
        Artist, models.PROTECT, null=True, related_name="annotations", db_index=False
    )
    text = models.TextField()
    # `tag`, `value` and `origin` are how the text read when it arrived. A recipe reads a player's
    # text again, so that a change to the word map reaches old annotations too.
    tag = models.TextField()
    # From 0 (no) to 1 (yes); null is unsure.
    value = models.FloatField(null=True)
    # A count, a weight or a soft label, on its source's own scale.
    strength = models.FloatField(null=True)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.FREE)
    # How many of the listening's `shown` words had appeared when this was said.
    shown_before = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        # Every index slows every tag, and a player's tag is about neither of these.
        indexes = [
            models.Index(
                fields=[subject],
                condition=models.Q(**{f"{subject}__isnull": False}),
                name=f"annotation_by_{subject}",
            )
            for subject in ("track", "artist")
        ]
        constraints = [
            models.UniqueConstraint(fields=["listening", "text"], name="said_once_per_listening"),
            models.CheckConstraint(
                condition=models.Q(clip__isnull=False, track=None, artist=None)
                | models.Q(clip=None, track__isnull=False, artist=None)
                | models.Q(clip=None, track=None, artist__isnull=False),
                name="annotation_has_one_subject",
            ),
        ]


class OddOneOut(models.Model):
    """A similarity judgement: of three clips, which is least like the other two."""

    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="odd_ones_out")
    odd = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    # The two that are alike, the lower id first.
    first = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    second = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class WordMapEdit(models.Model):
    """The admin's additions to the shipped word map, as TOML. The newest row is in force."""

    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
