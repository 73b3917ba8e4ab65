"""What becomes of submissions when their owner deletes their account."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from evaluation.models import Submission
from evaluation.submissions.scheduling import stop
from tagging.models import Tagger

DELETED = "deleted"
# Longer than any game that the tagger may be in.
LAST_GAMES = timedelta(hours=1)


def clear_up_after_deleted_accounts() -> None:
    """The chore. A published tagger stays on its board, out of play; all else goes."""
    ownerless = Submission.objects.filter(owner=None)
    for submission in ownerless.exclude(name=DELETED, is_withdrawn=True):
        stop(submission, Submission.State.CANCELLED)
        with transaction.atomic():
            ownerless.filter(pk=submission.pk).update(
                **dict.fromkeys(("log", "error", "file_name", "decisions_name"), ""),
                name=DELETED,
                is_withdrawn=True,
                finished_at=timezone.now(),
            )
            Tagger.objects.filter(submission=submission).update(play_weight=0)
    old = ownerless.filter(name=DELETED, finished_at__lt=timezone.now() - LAST_GAMES)
    for submission in old.exclude(tagger__is_private=False):
        _erase(submission)


def _erase(submission: Submission) -> None:
    """Rounds that people played point at the tagger's row, so an empty one stays.

    Its files may be shared, or wanted by a backup, so they are left to the sweep.
    """
    with transaction.atomic():
        if tagger := submission.tagger:
            tagger.blocks.all().delete()
            tagger.reports.all().delete()
            Tagger.objects.filter(pk=tagger.pk).update(
                name=str(submission), vocabulary=[], thresholds=[], parameters={}, pretrained_on=""
            )
        submission.delete()
