from dataclasses import asdict
from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from accounts.access import needs, signed_in
from accounts.models import Role, User
from evaluation.benchmarks.opening import find_benchmark
from evaluation.models import Submission
from evaluation.reports.reading import headline
from evaluation.submissions import accepting, owning
from evaluation.submissions.forms import AboutForm, SubmissionForm
from evaluation.submissions.reading import (
    Summary,
    report_of,
    submissions_of,
    summary_of,
    unanswered_tags,
)
from evaluation.submissions.terms import NEEDS_ROLE, Terms, terms_for

# Players get in, to be told how to become researchers.
router = Router(tags=["submissions"], auth=needs(Role.PLAYER))

MOST_LISTED = 100


class AboutIn(Schema):
    description: str = ""
    pretrained_on: str = ""


class SubmissionIn(AboutIn):
    name: str = ""
    algorithm: str = Field(default="", description="A built-in's name, in place of a file.")
    features: str = ""
    settings: str = Field(default="", description="One `name=value` to a line.")
    seed: int = 0
    publish: bool = False


@router.get("/submissions/terms", response=Terms)
def read_terms(request: HttpRequest, benchmark: str = "") -> Terms:
    """What you may send now. `benchmark` can be left out while only one is open."""
    user = _researcher(request)
    return terms_for(user, find_benchmark(user, benchmark))


@router.post("/submissions", response={202: dict[str, Any]}, url_name="api-submit")
def submit(
    request: HttpRequest,
    fields: Form[SubmissionIn],
    file: File[UploadedFile | None] = None,
    decisions: File[UploadedFile | None] = None,
    benchmark: str = "",
) -> Status[dict[str, Any]]:
    """Send a file or name a built-in. Then read `/submissions/{id}` until it has ended."""
    user = _researcher(request)
    form = SubmissionForm(fields.dict(), request.FILES)
    made = accepting.submit(user, find_benchmark(user, benchmark), form)
    return Status(202, read_submission(request, made.pk))


@router.get("/submissions", response=list[Summary])
def list_submissions(request: HttpRequest, before: int | None = None) -> list[dict[str, Any]]:
    """Your newest hundred, or the hundred `before` an id. An admin gets everyone's."""
    found: QuerySet[Submission] = submissions_of(signed_in(request)).defer("log")
    if before is not None:
        found = found.filter(pk__lt=before)
    return [asdict(summary_of(one, with_place=False)) for one in found[:MOST_LISTED]]


@router.get("/submissions/{int:pk}")
def read_submission(request: HttpRequest, pk: int) -> dict[str, Any]:
    """`status` is waiting, running, done, failed or cancelled. Once done, it has the measures."""
    user = signed_in(request)
    found = get_object_or_404(submissions_of(user), pk=pk)
    verdict: dict[str, Any] = {"report": None}
    if report := report_of(found):
        verdict = headline(report, user) | {
            "unanswered_tags": unanswered_tags(found.benchmark, report),
            "report": report.get_absolute_url(),
        }
    return verdict | asdict(summary_of(found)) | {"log": found.log}


@router.post("/submissions/{int:pk}/publish")
def publish(request: HttpRequest, pk: int, body: AboutIn) -> dict[str, Any]:
    """Show everyone its name and report. This cannot be undone."""
    found = owning.find_for(signed_in(request), "publish", pk)
    owning.publish(found, AboutForm(body.dict(exclude_unset=True)))
    return read_submission(request, pk)


@router.post("/submissions/{int:pk}/{action}")
def act(
    request: HttpRequest, pk: int, action: Literal["cancel", "withdraw", "return", "take-down"]
) -> dict[str, Any]:
    """`withdraw` takes it out of play and `return` puts it back. `take-down` is for admins."""
    owning.ACTIONS[action](owning.find_for(signed_in(request), action, pk))
    return read_submission(request, pk)


def _researcher(request: HttpRequest) -> User:
    if not (user := signed_in(request)).is_researcher:
        raise PermissionDenied(NEEDS_ROLE)
    return user
