"""A submission as its owner sees it, on its page and in the API."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from accounts.models import User
from evaluation.models import Benchmark, Report, Submission
from evaluation.submissions.scheduling import give_up_on_overdue, status_of


@dataclass(frozen=True)
class Summary:
    id: int
    name: str
    benchmark: str
    kind: str
    status: str
    # What it is doing or waiting for, and why it failed.
    step: str
    error: str
    counts_against_quota: bool
    is_published: bool
    is_in_play: bool
    is_taken_down: bool
    created_at: datetime
    url: str


def submissions_of(viewer: User) -> QuerySet[Submission]:
    """Their own, or all for an admin, newest first."""
    give_up_on_overdue()
    found = Submission.objects.visible_to(viewer).order_by("-pk")
    joined = found.select_related("benchmark__dataset", "tagger", "job", "owner")
    return joined.defer("benchmark__public_clips", "benchmark__private_clips", "job__log")


def summary_of(submission: Submission, *, with_place: bool = True) -> Summary:
    status, step = status_of(submission, with_place=with_place)
    tagger = submission.tagger
    return Summary(
        id=submission.pk,
        name=str(submission),
        benchmark=str(submission.benchmark),
        kind=submission.kind,
        status=str(status),
        step=step,
        error=submission.error,
        counts_against_quota=submission.charge == Submission.Charge.QUOTA,
        is_published=bool(tagger and not tagger.is_private),
        is_in_play=bool(tagger and tagger.play_weight),
        is_taken_down=submission.is_taken_down,
        created_at=submission.created_at,
        url=submission.get_absolute_url(),
    )


def report_of(submission: Submission) -> Report | None:
    if submission.state != Submission.State.DONE or not submission.tagger:
        return None
    return submission.tagger.reports.filter(dataset=submission.benchmark.dataset_id).first()


def unanswered_tags(benchmark: Benchmark, report: Report) -> list[str]:
    """They count as chance, and are most often misspelt."""
    covered = set(report.tags)
    return [tag for tag in benchmark.tags if tag not in covered]
