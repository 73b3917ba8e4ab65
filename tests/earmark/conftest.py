"""A site with a benchmark and a finished submission, for the tests that walk all of it."""

import json
from datetime import timedelta
from importlib import import_module

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import Role
from evaluation.benchmarks.posing import pose
from evaluation.models import Report, Submission
from evaluation.reports.drawing import as_svg
from evaluation.reports.making import make_report
from jobs.runs import Run
from tagging import downloads
from tagging.affinities import append_affinities
from tagging.datasets import label_table
from tagging.formats.zipping import zip_parts
from tagging.models import Tagger
from tests.evaluation.conftest import add_music, freeze, work  # noqa: F401
from tests.factories import client_of, make_user
from tests.walking import ARGUMENTS


@pytest.fixture
def visitor(db, monkeypatch):
    """Makes a signed-in client. Downloads stay in this process, which sees the test's rows."""

    def here(request):
        function, *arguments = json.loads(request)
        module, _, name = function.rpartition(".")
        return downloads._in_a_thread(zip_parts(_lazily(import_module(module), name, arguments)))

    monkeypatch.setattr(downloads, "_in_a_child", here)
    # A PDF's words cannot be searched for, so what would be drawn in one is drawn as SVG.
    monkeypatch.setattr("evaluation.reports.downloads.as_pdf", as_svg)
    monkeypatch.setattr("jobs.running.LEASE", timedelta(hours=1))

    return lambda role=Role.RESEARCHER: client_of(make_user(role))


@pytest.fixture
def submit(work):  # noqa: F811
    """Sends random predictions by the API, and returns the finished submission."""

    def send(client, benchmark, **fields):
        task = pose(benchmark).task
        scores = np.random.default_rng(1).random((len(task.scored), len(task.tags)))
        rows = [[clip, *row] for clip, row in zip(task.scored, scores, strict=True)]
        text = "\n".join(",".join(map(str, row)) for row in [["clip", *task.tags], *rows])
        file = SimpleUploadedFile(f"{fields['name']}.csv", text.encode())
        reply = client.post("/api/submissions", {"file": file, **fields}).json()
        work()
        return Submission.objects.get(pk=reply["id"], state=Submission.State.DONE)

    return send


@pytest.fixture
def add_house_tagger():
    """Like any tagger trained here, it has every tag of its dataset in its vocabulary."""

    def add(benchmark):
        table = label_table(benchmark.dataset)
        fields = {"dataset": benchmark.dataset, "vocabulary": table.tags, "play_weight": 1}
        tagger = Tagger.objects.create(name="svm-1", algorithm="svm", is_house=True, **fields)
        noise = np.random.default_rng(0).random(table.cells.shape)
        append_affinities(tagger, table.clip_ids, (2 * noise + table.truth) / 3)
        return make_report(Run(), tagger, benchmark)

    return add


@pytest.fixture
def arguments_for():
    """A walk's arguments, which name everything that has been entered for a benchmark."""

    def gather(benchmark):
        reports = list(Report.objects.order_by("pk").values_list("pk", flat=True))
        names = [str(benchmark)]
        return {
            **dict.fromkeys(
                (
                    "reports",
                    "report_id",
                    "other",
                    "other_id",
                ),
                reports,
            ),
            "?with": reports[-1:],
            **dict.fromkeys(("reference", "?dataset", "?benchmark"), names),
            "name": [*ARGUMENTS["name"], f"versus-{reports[-1]}"],
            "benchmarks": [benchmark.pk],
            "dataset_id": [benchmark.dataset_id],
            "submissions": list(Submission.objects.values_list("pk", flat=True)),
            "job_id": list(Submission.objects.values_list("job", flat=True)),
            "clip_id": [benchmark.public_clips[0], benchmark.private_clips[0]],
            "?tagger": [each for one in Tagger.objects.all() for each in (one.pk, one.name)],
            "?part": ["private"],
        }

    return gather


def _lazily(module, name, arguments):
    yield from getattr(module, name)(*arguments)
