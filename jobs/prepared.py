"""Queries that are built once. Building one takes the ORM ten times as long as running it."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec

from django.db import connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, QuerySet, Value
from django.db.models.sql.compiler import SQLCompiler

P = ParamSpec("P")
# For each argument: its type, and a list's items' type.
Shape = tuple[type | tuple[type], ...]
# Columns that SQLite's JSON would round or refuse.
NOT_FOR_JSON = (models.FloatField, models.DecimalField, models.BinaryField)


class _Slot(Expression):
    """Stands for one argument while the query is built."""

    def __init__(self, place: int, example: object) -> None:
        item = example[0] if isinstance(example, list) else example
        self.place, self.is_list, self.is_whole = place, item is not example, type(item) is int
        super().__init__(models.BigIntegerField() if self.is_whole else Value(item).output_field)

    def as_sql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
        return "SELECT value FROM json_each(%s)" if self.is_list else "%s", [self]

    def as_postgresql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
        kind = self.output_field.cast_db_type(connection)  # type: ignore[attr-defined]
        return f"SELECT unnest(%s::{kind}[])" if self.is_list else f"%s::{kind}", [self]

    def filled(self, arguments: Sequence[Any], connection: BaseDatabaseWrapper) -> Any:
        given, convert = arguments[self.place], self.output_field.get_db_prep_value
        if not self.is_list:
            return given if self.is_whole else convert(given, connection)
        items = given if self.is_whole else [convert(item, connection) for item in given]
        if connection.vendor == "sqlite":
            return json.dumps(items)
        # psycopg takes ten times as long to spell out an array.
        return f"{{{json.dumps(items)[1:-1]}}}" if self.is_whole else items


@dataclass(frozen=True)
class _Statement:
    sql: str
    parameters: tuple[Any, ...]
    compiler: SQLCompiler
    converters: dict[int, Any]
    is_packed: bool


def prepared(build: Callable[P, QuerySet[Any, Any]]) -> Callable[P, list[tuple[Any, ...]]]:
    """Turn a function that returns a `values_list` into one that returns its rows.

    `build` runs once, on placeholders, so it may put its arguments in lookups and do nothing else
    with them. They are positional: numbers, texts, times or UUIDs, or lists of one of those for
    `__in`. No rows are found for an empty list. Anything else that `build` reads is frozen.
    """
    statements: dict[Shape, _Statement] = {}

    @wraps(build)
    def run(*arguments: Any) -> list[tuple[Any, ...]]:
        if [] in arguments:
            return []
        shape = tuple((type(one[0]),) if isinstance(one, list) else type(one) for one in arguments)
        if shape not in statements:
            statements[shape] = _compile(build, arguments)
        return _rows(statements[shape], arguments)

    return run  # type: ignore[return-value]


def _compile(build: Callable[..., QuerySet[Any, Any]], arguments: Sequence[Any]) -> _Statement:
    slots = [_Slot(place, example) for place, example in enumerate(arguments)]
    compiler = build(*slots).query.get_compiler("default")
    sql, parameters = compiler.as_sql()
    columns, is_packed = [column for column, *_ in compiler.select], False
    if compiler.connection.vendor == "postgresql":
        sql, parameters = _with_constants(sql, parameters, compiler.connection)
    elif not any(isinstance(column.output_field, NOT_FOR_JSON) for column in columns):
        sql, is_packed = _packed(sql, len(columns)), True
    return _Statement(sql, tuple(parameters), compiler, compiler.get_converters(columns), is_packed)


def _with_constants(sql: str, parameters: Sequence[Any], connection: Any) -> tuple[str, Any]:
    """PostgreSQL plans the query once, and needs them to choose a partial index."""
    spelt = (
        "%s"
        if isinstance(each, _Slot)
        else connection.ops.compose_sql("%s", [each]).replace("%", "%%")
        for each in parameters
    )
    sql = re.sub("%[%s]", lambda mark: next(spelt) if mark[0] == "%s" else "%%", sql)
    return sql, [each for each in parameters if isinstance(each, _Slot)]


def _packed(sql: str, columns: int) -> str:
    """All rows as one. SQLite gives up the GIL for each, and a busy event loop then keeps it."""
    names = ", ".join(f"c{place}" for place in range(columns))
    return f"WITH found({names}) AS ({sql}) SELECT json_group_array(json_array({names})) FROM found"


def _rows(statement: _Statement, arguments: Sequence[Any]) -> list[tuple[Any, ...]]:
    connection = connections["default"]
    parameters = [
        each.filled(arguments, connection) if isinstance(each, _Slot) else each
        for each in statement.parameters
    ]
    rows = execute(connection, statement.sql, parameters).fetchall()
    if statement.is_packed:
        rows = json.loads(rows[0][0])
    if statement.converters:
        rows = statement.compiler.apply_converters(rows, statement.converters)
    return list(map(tuple, rows))


def execute(connection: Any, sql: str, parameters: Sequence[Any]) -> Any:
    """The cursor. PostgreSQL plans each of these statements once, as SQLite does anyway."""
    if connection.vendor == "postgresql":
        connection.close_if_health_check_failed()
        connection.ensure_connection()
        cursor = connection._prepare_cursor(_kept_cursor(connection.connection, sql))
    else:
        cursor = connection.cursor()
    cursor.execute(sql, parameters)
    return cursor


def _kept_cursor(connection: Any, sql: str) -> Any:
    """One that repeats its last statement need not look its adapters up again."""
    kept = vars(connection).setdefault("kept_cursors", {})
    if sql not in kept:
        from psycopg import Cursor

        # Django's own cursors bind on the client, and so are never prepared whatever this says.
        connection.prepare_threshold = 0
        kept[sql] = Cursor(connection)
    return kept[sql]
