"""Everything that there is to time, read from the product itself."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

from django.urls import URLResolver, get_resolver
from typer.main import get_command

from benchmarks.interfaces.commands import COMMANDS
from benchmarks.interfaces.measuring import CASES
from benchmarks.interfaces.requesting import route_of
from earmark.api import api
from earmark.cli import app
from game.live.messages import FROM_CLIENT

NOT_TIMED = {
    "GET /api/": "Django Ninja's placeholder, which answers 404.",
    "earmark scheduler": "It needs Redis, and then runs until it is stopped.",
    "earmark starter-affinities": "It needs musicnn's weights, and reads nothing of a site.",
}
LEFT_FOR_LONG = {
    command.name: f"It takes minutes{' on the large site' * command.reads_the_site}; add --long."
    for command in COMMANDS
    if command.is_long
}


def without_a_case() -> list[str]:
    covered = {name for case in CASES for name in case.covers}
    return sorted(everything() - covered - NOT_TIMED.keys())


def everything() -> set[str]:
    endpoints = {
        (method.upper(), route_of(path))
        for path, operations in api.get_openapi_schema()["paths"].items()
        for method in operations
    }
    pages = {
        (method, route)
        for route, view in _views(get_resolver().url_patterns)
        if route not in {route for _, route in endpoints}
        for method in _methods(view)
    }
    return {
        *(f"{method} /{route}" for method, route in pages | endpoints),
        *(f"socket {kind}" for kind in FROM_CLIENT.json_schema()["discriminator"]["mapping"]),
        *_commands(get_command(app), "earmark"),
    }


def _views(entries: Sequence[Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for entry in entries:
        # As `resolve` joins them.
        route = prefix + str(entry.pattern).removeprefix("^") if prefix else str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from _views(entry.url_patterns, route)
        else:
            yield route, entry.callback


def _methods(view: Any) -> list[str]:
    """A pattern does not say which its view takes, so this goes by the view's own text."""
    if kind := getattr(view, "view_class", None):
        taken = {"get", "post"} & {*kind.http_method_names}
        return [method.upper() for method in taken if hasattr(kind, method)]
    source = inspect.getsource(getattr(view, "func", view))
    if "@require_POST" in source:
        return ["POST"]
    return ["GET", "POST"] if "POST" in source else ["GET"]


def _commands(command: Any, name: str) -> Iterator[str]:
    if not hasattr(command, "commands"):
        yield name
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")
