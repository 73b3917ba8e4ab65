"""Seats, games and what is kept of them."""

from django.conf import settings
from django.db import models

from tagging.models import Annotator, Clip, Listening, Tagger


class Holder(models.Model):
    """A living web process. While this row exists, no other process may take its games."""

    name = models.CharField(max_length=100, primary_key=True)
    pulse = models.PositiveBigIntegerField(default=0)


class Game(models.Model):
    """One process at a time holds a game and runs it from memory."""

    # A name and not a foreign key, so that deleting one `Holder` frees all its games.
    holder = models.CharField(max_length=100)
    # Each change of holder raises this, which fences off the last one.
    epoch = models.PositiveIntegerField(default=1)
    # How much faster than real time its clock runs. Only simulated players get more than 1.
    speed = models.FloatField(default=1.0)
    finished = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["holder"], condition=models.Q(finished=False), name="game_running")
        ]


class Seat(models.Model):
    """A player's place in the queue (no game yet) or in a game."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="seats")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="seats")
    side = models.PositiveSmallIntegerField(null=True)
    speed = models.FloatField(default=1.0)
    # People are seated only with others in their room: everyone, a study, or two friends.
    room = models.CharField(max_length=60, blank=True)
    active = models.BooleanField(default=True)
    # A place in the queue lapses by itself, in case its socket's process dies.
    waiting_until = models.DateTimeField()
    # The web process that it waited on. Two who share one need no mail between processes.
    process = models.CharField(max_length=100, blank=True)
    score = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["room", "id"], condition=models.Q(game=None), name="seat_queue")
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["user"], condition=models.Q(active=True), name="one_seat_per_player"
            ),
            models.UniqueConstraint(fields=["game", "side"], name="one_player_per_side"),
        ]


class Event(models.Model):
    """One thing that happened in a game. Its events, in order, are the whole game."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="events", db_index=False)
    number = models.PositiveIntegerField()
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_event_number")]


class Turn(models.Model):
    """One person's side of a round, however it ended: the source of replays and of game scores."""

    class Partner(models.TextChoices):
        PERSON = "person"
        REPLAY = "replay"
        TAGGER = "tagger"
        # The control: its words are about some other clip, so votes with it are at chance.
        RANDOM = "random"

    class Outcome(models.TextChoices):
        VOTED = "voted"
        PASSED = "passed"
        TIMED_OUT = "timed out"
        LEFT = "left"
        # By the game's clock or by their partner leaving, so they did not abandon it.
        CUT_SHORT = "cut short"

    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="turns")
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="turns", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="turns")
    listening = models.OneToOneField(Listening, models.CASCADE, null=True)
    # The other person, live or replayed.
    partner = models.ForeignKey(Annotator, models.PROTECT, null=True, related_name="+")
    partner_clip = models.ForeignKey(Clip, models.SET_NULL, null=True, related_name="+")
    # They chose each other, so it is no sign of collusion that they meet.
    with_friend = models.BooleanField(default=False)
    partner_kind = models.CharField(max_length=10, choices=Partner)
    tagger = models.ForeignKey(Tagger, models.PROTECT, null=True, related_name="turns")
    same = models.BooleanField()
    # How alike a Different pair would have been, from 0 to 3. It is set before the answer is drawn.
    difficulty = models.PositiveSmallIntegerField(default=0)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.VOTED)
    # Whether they said Same; null for any outcome but a vote.
    vote = models.BooleanField(null=True)
    # The audio played, the partner said something, a tagger was not theirs and had not trained on
    # its clip, and they had not chosen the game: with a friend or a tagger, or the daily challenge.
    rated = models.BooleanField()
    # Their words as [milliseconds, text] and when they voted; null unless it would replay well.
    recording = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["annotator", "id"], name="turn_by_annotator"),
            models.Index(
                fields=["clip", "id"],
                condition=models.Q(recording__isnull=False),
                name="turn_recorded",
            ),
        ]


class DailyChallenge(models.Model):
    """The pairs of clips that everyone gets on one day (UTC)."""

    day = models.DateField(unique=True)
    pairs = models.JSONField()
