"""What Verify and Survey answer when a page asks for something to do."""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

from django.http import HttpRequest, JsonResponse

from game.players import annotator_of
from game.scope import Scope, scope_of
from game.solo import player
from tagging.models import Annotator

Work = TypeVar("Work")


def resumed_or_dealt(
    request: HttpRequest,
    mode: str,
    resume: Callable[[Annotator, Scope], Work | None],
    deal: Callable[[Annotator, Scope, Random], Work | None],
    describe: Callable[[Work], dict[str, Any]],
) -> JsonResponse:
    """What they have begun is finished first, even if a study now wants them elsewhere."""
    user = player(request)
    person, scope = annotator_of(user), scope_of(user, mode)
    work = resume(person, scope)
    if not work and scope.elsewhere:
        return JsonResponse({"elsewhere": scope.elsewhere})
    work = work or deal(person, scope, Random())
    return JsonResponse(describe(work) if work else {"empty": True})
