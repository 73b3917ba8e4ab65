"""Making rows by the million."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import Model
from numpy.random import Generator

from jobs.inserting import insert_rows

ROWS_AT_ONCE = 100_000
SYLLABLES = ["".join(pair) for pair in product("bdgkmnvxz", ["aq", "ov", "uz"])]
MADE_UP_WORDS = np.array(["".join(three) for three in product(SYLLABLES, repeat=3)], object)


def fill(template: Model, **columns: Any) -> None:
    """Copies of an unsaved row, with an array for each column that differs."""
    arrays = [np.asarray(column) for column in columns.values()]
    for start in range(0, len(arrays[0]), ROWS_AT_ONCE):
        parts = (array[start : start + ROWS_AT_ONCE].tolist() for array in arrays)
        insert_rows(template, list(columns), zip(*parts, strict=True))


@contextmanager
def in_bulk() -> Iterator[None]:
    """With no journal, and the indexes made afterwards. A build that fails is thrown away."""
    with connection.cursor() as cursor:
        for pragma in ("journal_mode=OFF", "foreign_keys=OFF", "cache_size=-1000000"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql NOTNULL")
        indexes = cursor.fetchall()
        with transaction.atomic():
            for name, _ in indexes:
                cursor.execute(f'DROP INDEX "{name}"')
            yield
            for _, sql in indexes:
                cursor.execute(sql)
    connection.close()


def ids(count: int) -> np.ndarray:
    return np.arange(1, count + 1)


def skewed(rng: Generator, weights: np.ndarray, shape: int | tuple[int, ...]) -> np.ndarray:
    """Places in `weights`, each as often as it weighs."""
    return rng.choice(len(weights), shape, p=weights / weights.sum())


def zipf(count: int) -> np.ndarray:
    return 1 / ids(count)


def names(rng: Generator, count: int, words: int) -> list[str]:
    drawn = MADE_UP_WORDS[skewed(rng, zipf(len(MADE_UP_WORDS)), (count, words))]
    return [" ".join(row).title() for row in drawn]


def digests(rng: Generator, count: int, length: int = 64) -> list[str]:
    text = rng.bytes(count * length // 2).hex()
    return [text[start : start + length] for start in range(0, len(text), length)]


def or_null(values: np.ndarray, present: np.ndarray) -> np.ndarray:
    return np.where(present, values.astype(object), None)


def ago(seconds: np.ndarray) -> np.ndarray:
    """Times as SQLite stores them."""
    times = np.datetime_as_string(np.datetime64("now") - seconds.astype("timedelta64[s]"))
    return np.char.replace(times, "T", " ").astype(object)
