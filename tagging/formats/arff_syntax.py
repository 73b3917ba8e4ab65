"""Weka's ARFF text, dense or sparse.

SciPy's reader takes no sparse rows or strings, and liac-arff does not undo escapes in names.
"""

import math
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jobs.errors import Refusal
from tagging.formats.delimited import lines_of
from tagging.formats.grid import MOST_CELLS, stacked, yes_or_no
from tagging.formats.line_checks import fault, number, of_width
from tagging.formats.source import Features

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# Weka's own tokens: commas and spaces only separate them. A lone quote is one that never closes.
TOKEN = re.compile(rf"""{QUOTED}|%.*|[{{}}'"]|[^\s,{{}}%'"][^\s,{{}}%]*""")
NEEDS_TOKENS = re.compile(r"""[\s{}%'"]""")
ESCAPE = re.compile(r"\\(.)")
ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
NUMERIC = ("numeric", "real", "integer")
MISSING = "?"

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Attribute:
    # "numeric", "nominal", or "text" for strings and dates.
    kind: str
    values: tuple[str, ...] = ()

    @property
    def when_omitted(self) -> str:
        """A sparse row's zero is a nominal attribute's first value, whatever that is."""
        return self.values[0] if self.values else "0"


@dataclass(frozen=True, eq=False)
class Table:
    lines: list[int]
    cells: NDArray[np.int8]
    features: Features | None
    # Attributes that are neither labels nor numbers.
    unused: list[str]


def quoted(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][\w.-]*", name, re.ASCII):
        return name
    return "'" + re.sub(r"""(['"\\%])""", r"\\\1", name) + "'"


def attributes_of(path: Path) -> dict[str, Attribute]:
    return _header(path, _lines(path))


def read_table(path: Path, labels: Sequence[str]) -> Table:
    """The labels in the order given, and every other attribute that holds numbers."""
    lines = _lines(path)
    attributes = _header(path, lines)
    positions = {name: position for position, name in enumerate(attributes)}
    if absent := [name for name in labels if name not in positions]:
        raise Refusal(f"{path.name} has no attribute for the label {absent[0]!r}.")
    label_at = [positions.pop(name) for name in labels]
    numeric = {name: at for name, at in positions.items() if _holds_numbers(attributes[name])}
    omitted = [attribute.when_omitted for attribute in attributes.values()]
    numbers, rows, features = [], [], array("d")
    for line, text in lines:
        values = _values(path, line, text, omitted)
        numbers.append(line)
        rows.append(yes_or_no(path, line, [values[at] for at in label_at]))
        features.extend(
            math.nan if values[at] == MISSING else number(path, line, values[at])
            for at in numeric.values()
        )
        if len(rows) * len(omitted) > MOST_CELLS:
            raise fault(path, line, f"is past the {MOST_CELLS:,} values that one import can hold")
    return Table(
        numbers,
        stacked(rows, len(labels)),
        Features(list(numeric), np.array(features).reshape(-1, len(numeric))) if numeric else None,
        [name for name in positions if name not in numeric],
    )


def _holds_numbers(attribute: Attribute) -> bool:
    return attribute.kind == "numeric" or set(attribute.values) == {"0", "1"}


def _lines(path: Path) -> Lines:
    for line, text in enumerate(lines_of(path), start=1):
        if (text := text.strip()).strip(",") and text[0] != "%":
            yield line, text


def _header(path: Path, lines: Lines) -> dict[str, Attribute]:
    attributes: dict[str, Attribute] = {}
    line = 1
    for line, text in lines:
        keyword, *rest = _tokens(path, line, text) or [""]
        if keyword.lower() == "@data":
            return attributes
        if keyword.lower() == "@attribute" and len(rest) > 1:
            if (name := _unquoted(rest[0])) in attributes:
                raise fault(path, line, f"declares {name!r} again")
            attributes[name] = _attribute(path, line, rest[1:])
        elif keyword.lower() != "@relation":
            raise fault(path, line, "is not a whole @relation, @attribute or @data line")
    raise fault(path, line, "ends it before any @data line; the file may be cut short")


def _attribute(path: Path, line: int, tokens: list[str]) -> Attribute:
    if tokens[0] == "{" and tokens[-1] == "}":
        return Attribute("nominal", tuple(map(_unquoted, tokens[1:-1])))
    if tokens[0].lower() in NUMERIC:
        return Attribute("numeric")
    if tokens[0].lower() in ("string", "date"):
        return Attribute("text")
    raise fault(path, line, "has a type other than numeric, string, date or a {list} of values")


def _values(path: Path, line: int, text: str, omitted: list[str]) -> list[str]:
    if not NEEDS_TOKENS.search(text):
        return of_width(path, line, text.split(","), len(omitted))
    tokens = _tokens(path, line, text)
    # A row may end in its weight, which Earmark has no use for.
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        del tokens[-3:]
    if tokens[:1] != ["{"]:
        return of_width(path, line, list(map(_unquoted, tokens)), len(omitted))
    if tokens[-1] != "}" or len(tokens) % 2:
        raise fault(path, line, "is not a whole sparse row; the file may be cut short")
    values = omitted.copy()
    for index, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", index) or int(index) >= len(values):
            raise fault(path, line, f"has the index {index[:40]!r}, which is no attribute's")
        values[int(index)] = _unquoted(value)
    return values


def _tokens(path: Path, line: int, text: str) -> list[str]:
    tokens = []
    for found in TOKEN.finditer(text):
        if found[0] in ("'", '"'):
            raise fault(path, line, "has a quote that is never closed")
        if found[0][0] != "%":
            tokens.append(found[0])
    return tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return ESCAPE.sub(lambda found: ESCAPES.get(found[1], found[1]), token[1:-1])
