from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Router

from accounts.access import anyone, viewer
from accounts.limits import REPORTS
from evaluation.reports.downloads import report_json
from evaluation.reports.reading import Reading, differences, read, shared_source
from evaluation.reports.sight import find_report

router = Router(tags=["reports"])


@router.get("/reports/{report_id}", auth=anyone())
def read_report(request: HttpRequest, report_id: int) -> dict[str, Any]:
    """All that the caller may see of it. The leaderboard's rows give the ids."""
    REPORTS.count_from(request)
    return report_json(_reading(request, report_id))


@router.get("/reports/{report_id}/versus/{other_id}", auth=anyone())
def compare_two(request: HttpRequest, report_id: int, other_id: int) -> dict[str, Any]:
    """The first tagger's measures minus the second's, paired, with 95% intervals."""
    REPORTS.count_from(request)
    one, other = _reading(request, report_id), _reading(request, other_id)
    gaps = differences(one, other)
    return {
        "taggers": [one.report.tagger.name, other.report.tagger.name],
        **asdict(shared_source(one, other)),
        "part": one.sight.best.value,
        "n": one.best.n.model_dump(),
        "differences": {key: gap and asdict(gap) for key, gap in gaps.items()},
    }


def _reading(request: HttpRequest, pk: int) -> Reading:
    user = viewer(request)
    return read(find_report(user, pk), user)
