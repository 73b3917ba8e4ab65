import json

import httpx
import pytest
from django.test import Client
from typer.testing import CliRunner

from accounts.tokens import issue_api_token
from earmark import client as client_module
from earmark.cli import app
from evaluation.models import Benchmark, Submission


@pytest.fixture
def command(owner, work, monkeypatch):
    """`earmark submit`, talking to Django's test client. While it waits, the jobs run."""
    posts = []

    def handle(_transport, request):
        posts.extend([request] * (request.method == "POST"))
        reply = Client().generic(
            request.method,
            request.url.raw_path.decode(),
            request.read(),
            request.headers.get("Content-Type", ""),
            headers={"Authorization": request.headers["Authorization"]},
        )
        return httpx.Response(reply.status_code, content=reply.content)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", handle)
    monkeypatch.setattr(client_module, "sleep", lambda seconds: work())
    monkeypatch.setenv("EARMARK_TOKEN", issue_api_token(owner.user, "test")[1])

    def run(*arguments):
        line = ["submit", *map(str, arguments), "--server", "http://localhost"]
        return CliRunner().invoke(app, line)

    run.posts = posts
    return run


def test_it_sends_a_folder_prints_the_verdict_and_refuses_before_uploading(
    command, table, tmp_path, monkeypatch
):
    folder = tmp_path / "my model"
    folder.mkdir()
    (folder / "scores.csv").write_bytes(table(tags=["piano", "drums", "lowd"]).read())
    finished = command(folder, "--json")
    result = json.loads(finished.stdout)
    assert (finished.exit_code, result["status"]) == (0, "done")
    assert result["name"] == f"my-model.{result['id']}"
    assert result["report"].startswith("http://localhost/")
    assert "roc_auc" in result
    assert result["unanswered_tags"] == ["loud"]
    assert "Scoring it." in finished.stderr

    Benchmark.objects.update(most_minutes=0)
    failed = command("svm", "--set", "C=2", "--seed", 4, "--json")
    assert (failed.exit_code, json.loads(failed.stdout)["status"]) == (1, "failed")
    method = Submission.objects.latest("pk").method
    assert (method["parameters"], method["seed"]) == ({"C": 2}, 4)

    Benchmark.objects.update(most_megabytes=0)
    assert "can hold 0 MB" in str(command(folder).exception)
    assert "token is not valid" in str(command(folder, "--token", "wrong").exception)
    assert "no file, folder or" in str(command(tmp_path / "absent").exception)
    assert len(command.posts) == 2
