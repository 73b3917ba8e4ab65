"""What runs in the two long-lived children, which spare each example the start of a process."""

import os
import sys
from collections import defaultdict

namespaces = defaultdict(dict)


def start(environment):
    os.environ.clear()
    os.environ.update(environment)


def run_earmark(arguments, folder, variables):
    from typer.testing import CliRunner

    from earmark.cli import app

    os.chdir(folder)
    result = CliRunner().invoke(app, arguments, env=variables, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def run_python(code, place, folder, variables):
    """A page's blocks build on each other."""
    os.chdir(folder)
    os.environ.update(variables)
    exec(compile(code, place, "exec"), namespaces[folder])
    assert "django.db.models" not in sys.modules, "A notebook needs no site."


def admins_token():
    from accounts.models import Role, User
    from accounts.tokens import issue_api_token

    return issue_api_token(User.objects.create(username="admin", role=Role.ADMIN), "manual")[1]


def open_a_benchmark():
    from accounts.models import Role
    from evaluation.benchmarks.opening import open_benchmark
    from tagging.datasets import find_dataset
    from tagging.models import Collection

    Collection.objects.update(may_download=Role.PLAYER)
    open_benchmark(find_dataset("field@1"))
