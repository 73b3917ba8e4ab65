"""Writing a few rows in one statement, many times a second, without making model instances."""

import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django.db import connections
from django.db.models import NOT_PROVIDED, Field, Model
from pydantic_core import to_json

from jobs.batching import batches
from jobs.prepared import execute

# By field name, with an id for a foreign key. The rows of one call name the same fields.
Row = Mapping[str, Any]

# Well within what SQLite takes in one statement.
ROWS_AT_ONCE = 500


def insert(model: type[Model], rows: Sequence[Row], *, unless_there: bool = False) -> None:
    """Fields that are not named get their defaults, worked out once for all the rows."""
    if not rows:
        return
    named = tuple(rows[0])
    blank = _Blank()
    defaults = {field.name: _default(field, blank) for field in _defaulted(model, named)}
    names = (*named, *defaults)
    start = f"INSERT INTO {_table(model)} ({', '.join(_columns(model, names))})"
    end = "ON CONFLICT DO NOTHING" if unless_there else ""
    _run(model, names, [{**row, **defaults} for row in rows], start, end)


def update(model: type[Model], rows: Sequence[Row], *, by: Sequence[str] = ("id",)) -> None:
    """Set each row's other fields where those in `by` match. No two may match the same row."""
    if not rows:
        return
    names, table = tuple(rows[0]), _table(model)
    equals = {
        name: f"{column} = given.column{place}"
        for place, (name, column) in enumerate(zip(names, _columns(model, names), strict=True), 1)
    }
    where = " AND ".join(f"{table}.{equals.pop(name)}" for name in by)
    start = f"UPDATE {table} SET {', '.join(equals.values())} FROM ("
    _run(model, names, rows, start, f") AS given WHERE {where}")


def _run(
    model: type[Model], names: tuple[str, ...], rows: Sequence[Row], start: str, end: str
) -> None:
    """The rows go between `start` and `end`, as a table of column1, column2 and so on."""
    connection = connections["default"]
    if connection.vendor == "postgresql":
        # The very same string each time, or psycopg takes it for a new statement.
        sql = sys.intern(f"{start} {_from_json(model, names)} {end}")
        execute(connection, sql, [to_json(rows).decode()])
        return
    fields, marks = _fields(model, names), f"({', '.join(['%s'] * len(names))})"
    for some in batches(rows, ROWS_AT_ONCE):
        values = [
            field.get_db_prep_save(row[field.name], connection) for row in some for field in fields
        ]
        execute(connection, f"{start} VALUES {', '.join([marks] * len(some))} {end}", values)


@cache
def _from_json(model: type[Model], names: tuple[str, ...]) -> str:
    """One argument, and so one plan, for any number of rows."""
    fields, connection = _fields(model, names), connections["default"]
    kinds = ", ".join(f'"{field.name}" {field.db_type(connection)}' for field in fields)
    columns = ", ".join(f'"{name}" AS column{place}' for place, name in enumerate(names, 1))
    return f"SELECT {columns} FROM jsonb_to_recordset(%s::jsonb) AS sent({kinds})"


class _Blank:
    """Something for `auto_now_add` to write the time on."""


def _default(field: "Field[Any, Any]", blank: Any) -> Any:
    is_time = getattr(field, "auto_now_add", False)
    return field.pre_save(blank, add=True) if is_time else field.get_default()


@cache
def _defaulted(model: type[Model], named: tuple[str, ...]) -> list["Field[Any, Any]"]:
    """The fields that the database would not fill in by itself."""
    rest = (field for field in model._meta.concrete_fields if field.name not in named)
    ours = (field for field in rest if field.db_default is NOT_PROVIDED and not field.primary_key)
    return [field for field in ours if _default(field, _Blank()) is not None]


@cache
def _fields(model: type[Model], names: tuple[str, ...]) -> list["Field[Any, Any]"]:
    by_name = {field.name: field for field in model._meta.concrete_fields}
    return [by_name[name] for name in names]


def _columns(model: type[Model], names: tuple[str, ...]) -> list[str]:
    return [f'"{field.column}"' for field in _fields(model, names)]


def _table(model: type[Model]) -> str:
    return f'"{model._meta.db_table}"'
