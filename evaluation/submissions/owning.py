"""What an owner or an admin can do with a submission."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts.models import User
from evaluation.models import Submission
from evaluation.ratings.admitting import admit_to_play
from evaluation.submissions.forms import AboutForm
from evaluation.submissions.scheduling import start_waiting, stop
from jobs.errors import Refusal
from tagging.features.registry import pretrained_on
from tagging.models import Tagger


def cancel(submission: Submission) -> None:
    """A second click changes nothing."""
    stop(submission, Submission.State.CANCELLED)
    submission.refresh_from_db()
    if submission.state != Submission.State.CANCELLED:
        raise Refusal(f"{submission} has already ended.")
    start_waiting()


@transaction.atomic
def publish(submission: Submission, about: AboutForm) -> None:
    """Show everyone its name and report. Asking again changes the words that are given."""
    tagger = _accepted_tagger(submission)
    for name, text in about.checked().items():
        if name in about.data:
            setattr(submission, name, text)
    submission.save(update_fields=list(about.fields))
    heard = all_pretraining(tagger.features, submission)
    Tagger.objects.filter(pk=tagger.pk).update(is_private=False, pretrained_on=heard)


def all_pretraining(features: str, submission: Submission) -> str:
    """An owner can add to what the site knows of its own features, but cannot hide it."""
    return "; ".join(filter(None, (pretrained_on(features), submission.pretrained_on)))


@transaction.atomic
def withdraw(submission: Submission) -> None:
    """From play. Its report stays."""
    Tagger.objects.filter(pk=_accepted_tagger(submission).pk).update(play_weight=0)
    Submission.objects.filter(pk=submission.pk).update(is_withdrawn=True)


@transaction.atomic
def return_to_play(submission: Submission) -> None:
    if not admit_to_play(_accepted_tagger(submission)):
        raise Refusal(f"{submission} has tagged no clip that is in play.")
    Submission.objects.filter(pk=submission.pk).update(is_withdrawn=False)


def take_down(submission: Submission) -> None:
    """An admin stops it, hides it from everyone but its owner, and takes it out of play."""
    stop(submission, Submission.State.CANCELLED)
    with transaction.atomic():
        Submission.objects.filter(pk=submission.pk).update(is_taken_down=True)
        Tagger.objects.filter(submission=submission).update(is_private=True, play_weight=0)


ACTIONS = {"cancel": cancel, "withdraw": withdraw, "return": return_to_play, "take-down": take_down}


def find_for(user: User, action: str, pk: int) -> Submission:
    """An admin can only take another's down. The rest, and publishing above all, is the owner's."""
    found = Submission.objects.filter(owner=user)
    if action == "take-down":
        found = Submission.objects.all() if user.is_admin else found.none()
    return get_object_or_404(found, pk=pk)


def _accepted_tagger(submission: Submission) -> Tagger:
    """Locks the submission, so that an admin's taking it down is never undone."""
    current = Submission.objects.select_for_update().get(pk=submission.pk)
    if current.is_taken_down:
        raise Refusal(f"An admin took {submission} down.")
    if current.state != Submission.State.DONE or not current.tagger:
        raise Refusal(f"{submission} has not been scored.")
    return current.tagger
