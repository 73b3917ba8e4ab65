"""The manual's shell and Python blocks, run as they stand on one scratch site."""

import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from tagging.musicnn_weights import musicnn_wheel
from tests.command import Command
from tests.docs import children
from tests.docs.not_run import rule_for
from tests.docs.pages import CONTRIBUTING, PAGES, blocks, commands
from tests.docs.samples import lay_out, make_samples
from tests.live import Server

# It makes the collection and the dataset that the other pages use.
FIRST = "docs/datasets.md"
SITE = "http://127.0.0.1:8000"
# Anything else might reach beyond the scratch folder.
MAY_RUN = re.compile(r"(EARMARK_HOME=\./\w+ )?(earmark|curl|python|tar) |\(umask 077; cat > ")
NEEDS_A_SHELL = re.compile(r"[|<>;&$*~]")
# So that an error's status fails the command, however the page calls curl.
PRELUDE = 'set -euo pipefail; curl() { command curl --fail --noproxy "*" "$@"; }\n'


class Reader:
    """Someone who follows the manual, with a terminal on the site's machine and a notebook."""

    def __init__(self, environment):
        self.environment, self.url, self.variables = environment, None, {}
        self.terminal, self.notebook = (
            ProcessPoolExecutor(1, get_context("spawn"), children.start, (environment,))
            for _ in range(2)
        )

    def follow(self, page, folder, subtests):
        for block in blocks(page):
            if block.language == "python" and page != CONTRIBUTING:
                with subtests.test(block.place):
                    work = self._aimed(block.text), block.place, folder, self.variables
                    self.notebook.submit(children.run_python, *work).result()
            for command in commands(block) if block.language == "sh" else ():
                if not rule_for(command):
                    with subtests.test(f"{block.place}: {command}"):
                        self._type(self._aimed(command), folder)

    def _aimed(self, text):
        addresses = {*re.findall(r"https?://[\w.:-]+", text)}
        assert addresses <= ({SITE} if self.url else set()), "Only the scratch site may be asked."
        return text.replace(SITE, self.url or SITE)

    def _type(self, command, folder):
        assert MAY_RUN.match(command), "Let this test run it, or say why not in not_run.py."
        if command.startswith("earmark ") and not NEEDS_A_SHELL.search(command):
            work = shlex.split(command)[1:], folder, self.variables
            self.terminal.submit(children.run_earmark, *work).result()
            return
        environment = self.environment | self.variables
        done = subprocess.run(
            ["bash", "-c", PRELUDE + command], cwd=folder, env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()


@pytest.fixture
def site(tmp_path):
    """On SQLite, as the manual's is."""
    return Command(tmp_path / "home", postgres="")


@pytest.fixture
def reader(site):
    site.environment.pop("DJANGO_SETTINGS_MODULE", None)
    site.environment |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "EARMARK_MUSICNN": str(musicnn_wheel()),
        "HF_HOME": str(site.home.with_name("huggingface")),
        "HF_HUB_OFFLINE": "1",
        # On one core, work on so few clips starts no pool of processes.
        "LOKY_MAX_CPU_COUNT": "1",
    }
    reader = Reader(site.environment)
    with reader.terminal, reader.notebook:
        yield reader


@pytest.mark.longest
def test_every_example_runs(site, reader, tmp_path, subtests):
    samples = make_samples(tmp_path / "samples")

    def follow(page):
        reader.follow(page, lay_out(page, samples, tmp_path / "pages" / page), subtests)

    follow(FIRST)
    reader.terminal.submit(children.open_a_benchmark).result()
    reader.variables["EARMARK_TOKEN"] = reader.terminal.submit(children.admins_token).result()
    with Server(site, "serve") as server:
        reader.url = server.url
        for page in PAGES:
            if page != FIRST:
                follow(page)
