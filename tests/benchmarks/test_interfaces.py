import pytest
from django.http import HttpResponse
from django.urls import path

from benchmarks.interfaces import inventory, measuring
from benchmarks.interfaces.report import Row, rows_of
from benchmarks.interfaces.timings import Timing
from earmark.urls import urlpatterns


def test_every_page_endpoint_message_and_command_has_a_case_or_a_reason():
    everything = inventory.everything()
    assert {"POST /login/", "PUT /api/recipes/<name>", "socket tag"} < everything
    assert "earmark dataset create" in everything
    assert inventory.without_a_case() == []
    assert inventory.NOT_TIMED.keys() < everything
    names = [name for case in measuring.CASES for name in case.names]
    assert len(names) == len(set(names))


def test_a_new_page_with_a_form_wants_two_cases():
    def view(request):
        return HttpResponse(request.POST)

    urlpatterns.append(path("new/", view))
    try:
        assert inventory.without_a_case() == ["GET /new/", "POST /new/"]
    finally:
        urlpatterns.pop()


@pytest.mark.parametrize(
    ("large", "flag"),
    [
        (Timing("page", "a", [199, 20, 900, 20], queries=[9, 5]), None),
        (Timing("page", "a", [201, 20, 20]), "SLOW"),
        (Timing("endpoint", "a", [20, 201, 201]), "SLOW"),
        (Timing("page", "a", [900], slow_on_purpose="it hashes"), None),
        (Timing("command", "earmark train", [900]), None),
        (Timing("command", "earmark --help", [301]), "SLOW"),
        (Timing("page", "a", [20, 20], queries=[6, 6]), "GROWS"),
        (Timing("socket", "a", fault="status 404"), "FAILED"),
    ],
)
def test_what_is_flagged(large, flag):
    row = Row(Timing(large.kind, large.name, [10, 10], queries=[5, 4]), large)
    assert [each.partition(":")[0] for each in row.flags] == [flag] * bool(flag)


def test_the_slowest_comes_first():
    timings = [Timing("page", "a", [5, 5]), Timing("page", "b", [1, 9]), Timing("page", "c", [7])]
    assert [row.large.name for row in rows_of(timings, timings)] == ["b", "c", "a"]
