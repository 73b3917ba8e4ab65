from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import viewer
from accounts.limits import REPORTS
from accounts.site import simulation_note
from evaluation.leaderboard import leaderboard
from evaluation.progress import site_progress
from evaluation.reports.comparing import board_comparison
from evaluation.reports.downloads import attachment, comparison_file
from evaluation.reports.paper import asked_dataset
from evaluation.reports.sections import GAME_COLUMNS
from jobs.errors import Refusal


def leaderboard_page(request: HttpRequest) -> HttpResponse:
    try:
        board = leaderboard(viewer(request), request.GET.get("dataset", ""))
    except Refusal as refusal:
        raise Http404 from refusal
    context = {"board": board, "game_columns": GAME_COLUMNS}
    return render(request, "evaluation/leaderboard.html", context)


def download_leaderboard(request: HttpRequest, suffix: str) -> HttpResponse:
    REPORTS.count_from(request)
    dataset = asked_dataset(request)
    content = comparison_file(board_comparison(viewer(request), dataset), suffix)
    return attachment(content, f"{dataset.name}-{dataset.version}-taggers", suffix)


def progress_page(request: HttpRequest) -> HttpResponse:
    context = {"progress": site_progress(viewer(request)), "note": simulation_note()}
    return render(request, "evaluation/progress.html", context)
