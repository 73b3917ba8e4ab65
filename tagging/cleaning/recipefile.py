"""Recipes as TOML: the shipped ones, and errors that name the line and key at fault."""

import json
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any

import tomli_w
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from jobs.errors import Refusal
from tagging.cleaning.recipes import Recipe, as_toml

SHIPPED = ("game", "solo", "survey", "cal500", "social")
# The shipped recipe for each kind of import. Complete lists come out as given under any of these.
SUITS = {
    "lists": "game",
    "words": "game",
    "answers": "survey",
    "choice": "survey",
    "social": "social",
    "documents": "social",
}
MOST_CHARACTERS = 500_000

_HEADING = re.compile(r"\s*\[+([^\]=]+)\]+\s*(?:#.*)?$")
_KEY = re.compile(r"""\s*("[^"]*"|'[^']*'|[\w.\- ]+?)\s*=""")
_MERGE_HEADING = re.compile(r"^\[words\.merge\].*\n", re.MULTILINE)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_WANTED = {
    "bool_type": "must be true or false, without quotes",
    "dict_type": "must be a table, headed [{place}]",
    "finite_number": "must be an ordinary number",
    "float_type": "must be a number, without quotes",
    "greater_than_equal": "must be at least {ge:g}",
    "int_type": "must be a whole number, without quotes",
    "less_than_equal": "must be at most {le:g}",
    "literal_error": "must be {expected}",
    "model_type": "must be a table, headed [{place}]",
    "string_type": "must be text in quotes",
    "too_short": "cannot be empty",
    "tuple_type": 'must be a list, such as ["one", "two"]',
    "value_error": "{error}",
}


def shipped_text(name: str) -> str:
    return (files(__package__) / "shipped" / f"{name}.toml").read_text(encoding="utf-8")


@cache
def shipped_recipe(name: str) -> Recipe:
    return read_recipe(shipped_text(name))


def tidied(text: str) -> str:
    """The text without a byte-order mark, and with plain line ends."""
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def read_recipe(text: str) -> Recipe:
    if len(text) > MOST_CHARACTERS:
        raise Refusal(f"A recipe can be at most {MOST_CHARACTERS:,} characters long.")
    text = tidied(text)
    try:
        choices = _storable(_parsed(_storable(text)))
        # Strictly, or `people = true` would be one person.
        return Recipe.model_validate(choices, strict=True)
    except RecursionError as error:
        raise Refusal("The recipe's lists are nested too deeply.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        keys = [key for key in fault["loc"] if isinstance(key, str)]
        line = _line_of(keys, text)
        where = f"Line {line} of the recipe" if line else "In the recipe"
        raise Refusal(f"{where}: {_explained(fault, keys)}.") from error


def with_merge(text: str, merged: str, into: str) -> str:
    """The recipe with one more merge, and with its comments unless its layout is unusual."""
    choices = read_recipe(text).model_dump(mode="json")
    merge = choices["words"]["merge"]
    merge[into] = list(dict.fromkeys([*merge.get(into, ()), merged]))
    wanted = read_recipe(tomli_w.dumps(_storable(choices)))

    text = tidied(text).rstrip("\n") + "\n"
    if not _MERGE_HEADING.search(text):
        text += "\n[words.merge]\n"
    start = next(_MERGE_HEADING.finditer(text)).end()
    earlier = re.compile(rf'^"?{re.escape(into)}"? *= *\[[^\]]*\] *\n?', re.MULTILINE)
    # A JSON string is a TOML string too, and tomli_w would give each item a line of its own.
    key, texts = (json.dumps(part, ensure_ascii=False) for part in (into, merge[into]))
    edited = f"{text[:start]}{key} = {texts}\n{earlier.sub('', text[start:], 1)}"
    with suppress(Refusal):
        if read_recipe(edited) == wanted:
            return edited
    return as_toml(wanted)


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise Refusal(f"The recipe is not valid TOML: {error}.") from error


def _storable(value: Any) -> Any:
    """The value with tuples for lists, as a frozen recipe holds them."""
    match value:
        case dict():
            return {_storable(key): _storable(item) for key, item in value.items()}
        case list():
            return tuple(map(_storable, value))
        # PostgreSQL would refuse these only once the dataset is made.
        case str() if _UNSTORABLE.search(value):
            raise Refusal("The recipe holds a NUL or half of a character, which cannot be stored.")
    return value


def _explained(fault: ErrorDetails, keys: Sequence[str]) -> str:
    place, value = ".".join(keys), fault["input"]
    if fault["type"] == "extra_forbidden":
        return _unknown(keys)
    if keys[-1:] == ["share"] and type(value) in (int, float) and 1 < value <= 100:
        return f"{place} runs from 0 to 1, so write {value / 100:g} for {value:g}%"
    if fault["type"] not in _WANTED:
        return f"{place} is not valid ({fault['msg']})"
    wanted = _WANTED[fault["type"]].format(place=place, **fault.get("ctx", {}))
    found = f", not {value!r:.60}" if fault["type"] == "literal_error" else ""
    return f"{place} {wanted}{found}".strip()


def _unknown(keys: Sequence[str]) -> str:
    *path, key = keys
    model: Any = Recipe
    for step in path:
        model = model.model_fields[step].annotation
    known = list(getattr(model, "model_fields", ()))
    missing = f"[{'.'.join(path)}] has no key {key!r}" if path else f"there is no step {key!r}"
    if key.lower() in known:
        return f"{missing}; write it in lower case, as {key.lower()}"
    homes = [name for name, step in steps().items() if key in step.model_fields]
    if homes:
        return f"{key} belongs under {' or '.join(f'[{home}]' for home in homes)}"
    if key in Recipe.model_fields:
        return f"{key} belongs at the top, before the first [step]"
    if near := get_close_matches(key.lower(), known, 1, 0.75):
        return f"{missing}; the nearest is {near[0]}"
    return f"{missing}; choose from {', '.join(known if path else steps())}"


def steps() -> dict[str, type[BaseModel]]:
    kinds = {name: field.annotation for name, field in Recipe.model_fields.items()}
    return {
        name: kind
        for name, kind in kinds.items()
        if isinstance(kind, type) and issubclass(kind, BaseModel)
    }


def _line_of(keys: Sequence[str], text: str) -> int | None:
    """The line that comes nearest to naming these keys. The TOML parser keeps no places."""
    table: list[str] = []
    depths: dict[int, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if heading := _HEADING.match(line):
            path = table = _keys_in(heading[1])
        elif key := _KEY.match(line):
            path = table + _keys_in(key[1])
        else:
            continue
        if keys and path[: len(keys)] == list(keys[: len(path)]):
            depths.setdefault(min(len(path), len(keys)), number)
    return depths[max(depths)] if depths else None


def _keys_in(dotted: str) -> list[str]:
    return [
        key.strip().strip("\"'") for key in re.findall(r""" *"[^"]*"| *'[^']*'|[^.]+""", dotted)
    ]
