"""Whatever the manual names exists, also where a command is not run or is only mentioned."""

import ast
import re
import shlex
from importlib.util import find_spec

import typer

from earmark import notebook
from earmark.cli import app
from tests.docs.not_run import REASONS, rule_for
from tests.docs.pages import CONTRIBUTING, PAGES, ROOT, blocks, commands, spans

BLOCKS = [block for page in PAGES for block in blocks(page)]
COMMANDS = [command for block in BLOCKS if block.language == "sh" for command in commands(block)]
MENTIONS = [
    *COMMANDS,
    *(span for page in PAGES for span in spans(page)),
    *(line for block in BLOCKS if block.language == "text" for line in block.text.splitlines()),
]
EARMARK = re.compile(r"(?:^|[ /])earmark ([a-z][^<>|)]*)")


def mentioned(pattern, among=MENTIONS):
    found = {match[1] for text in among for match in re.finditer(pattern, text)}
    assert found
    return sorted(found)


def subcommand(words):
    command = typer.main.get_command(app)
    while words and hasattr(command, "commands"):
        assert words[0] in command.commands, f"earmark has no command {words[0]}"
        command, words = command.commands[words[0]], words[1:]
    return command, words


def test_no_block_escapes_the_tests_by_its_language():
    others = {"csv", "diff", "html", "js", "json", "text", "toml", "yaml", ""}
    assert {block.language for block in BLOCKS} <= {"sh", "python", *others}


def test_every_reason_for_not_running_a_command_is_still_needed():
    assert {rule_for(command) for command in COMMANDS} - {None} == REASONS.keys()


def test_an_earmark_command_that_is_not_run_still_parses():
    for line in mentioned(EARMARK, filter(rule_for, COMMANDS)):
        command, arguments = subcommand(shlex.split(line))
        command.make_context("earmark", arguments)


def test_every_command_and_option_that_is_mentioned_exists():
    for line in mentioned(EARMARK):
        command, _ = subcommand(line.split())
        options = {name for one in command.params for name in (*one.opts, *one.secondary_opts)}
        assert {*re.findall(r"(?<![\w-])--[\w-]+", line)} <= {*options, "--help"}, line


def test_every_make_target_module_and_test_path_exists():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert {*mentioned(r"^make ([a-z-]+)")} <= {*targets}
    assert [name for name in mentioned(r"python3? -m ([\w.]*\w)") if not find_spec(name)] == []
    assert [path for path in mentioned(r"\b(tests/[\w/.]+)") if not (ROOT / path).exists()] == []


def test_every_service_is_in_the_compose_file():
    compose = (ROOT / "docker-compose.yml").read_text()
    for service in mentioned(r"docker compose .*?\b((?:web|worker)-\w+)"):
        assert f"\n  {service}:" in compose


def test_examples_import_only_public_names():
    examples = [b.text for b in BLOCKS if b.language == "python" and b.page != CONTRIBUTING]
    examples += [shlex.split(line)[2] for line in COMMANDS if line.startswith("python -c ")]
    imported = set()
    for node in (node for text in examples for node in ast.walk(ast.parse(text))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {prefix + alias.name for alias in node.names}
    ours = {name for name in imported if (ROOT / name.split(".")[0] / "__init__.py").exists()}
    assert ours <= {f"earmark.notebook.{name}" for name in notebook.__all__}


def test_the_public_names_are_those_that_the_page_lists():
    page = (ROOT / "docs/python.md").read_text()
    table = page.split("## What is public")[1].split("\n## ")[0]
    assert sorted(re.findall(r"^\| \[?`(\w+)`", table, re.MULTILINE)) == sorted(notebook.__all__)
