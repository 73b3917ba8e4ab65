from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from game.listening import credit_of
from game.models import SurveySheet
from game.questions import sheets
from game.questions.resuming import resumed_or_dealt
from game.rules.vocabulary import Category
from game.solo import player
from tagging.models import Listening


@require_POST
def current_sheet(request: HttpRequest) -> HttpResponse:
    mode = Listening.Mode.SURVEY
    return resumed_or_dealt(request, mode, sheets.open_sheet, sheets.next_sheet, _described)


def _described(sheet: SurveySheet) -> dict[str, Any]:
    values = dict(sheet.listening.annotations.values_list("text", "value"))
    categories = [_page(category, values) for category in sheets.categories_of(sheet)]
    return {"token": sheet.listening.token, "categories": categories, "page": sheet.confirmed}


@require_POST
def mark(request: HttpRequest, token: UUID, page: int) -> HttpResponse:
    word, choice = request.POST.get("word", ""), request.POST.get("choice", "")
    sheets.mark(_own_sheet(request, token), page, word, choice)
    return HttpResponse(status=204)


@require_POST
def confirm(request: HttpRequest, token: UUID, page: int) -> HttpResponse:
    sheet = _own_sheet(request, token)
    sheets.confirm(sheet, page, request.POST.get("rest", ""))
    if sheet.state != SurveySheet.State.FINISHED:
        return HttpResponse(status=204)
    return JsonResponse(
        {
            "credit": credit_of(sheet.listening.clip).model_dump(),
            "said": sheets.words_that_fit(sheet),
            "points": sheets.points_for(sheet),
            "finished": sheet.annotator.survey_sheets.filter(state=sheet.state).count(),
        }
    )


@require_POST
def skip(request: HttpRequest, token: UUID) -> HttpResponse:
    sheets.skip(_own_sheet(request, token))
    return HttpResponse(status=204)


def _own_sheet(request: HttpRequest, token: UUID) -> SurveySheet:
    return get_object_or_404(SurveySheet, listening__token=token, annotator__user=player(request))


def _page(category: Category, values: dict[str, float | None]) -> dict:
    def choice(text: str) -> str:
        if text not in values:
            return sheets.UNTOUCHED
        return sheets.UNSURE if (value := values[text]) is None else str(category.step_of(value))

    return {
        "name": category.name,
        "question": category.question,
        "scale": category.scale,
        "words": [{"word": w, "choice": choice(category.text_of(w))} for w in category.words],
    }
