"""Sordo's crawl of MajorMiner: verified tags with their counts, and features in place of audio."""

import hashlib
from pathlib import Path

import numpy as np

from jobs.errors import Refusal
from tagging.formats.delimited import heading, rows_of
from tagging.formats.folders import file_in
from tagging.formats.line_checks import fault, number, of_width, place
from tagging.formats.source import Features, Item, Source, Statement

TAGS = "majorminer_metadata.tsv"
FEATURES = "features.csv.gz"
LEADING = ["clip", "song", "starts"]
CLIP_SECONDS = 10
CREDIT = (
    "MajorMiner (Mandel and Ellis 2008), tagged by the game's players. "
    "Crawled, and its features computed, by Mohamed Sordo."
)


def recognises(path: Path) -> bool:
    return bool(file_in(path, TAGS)) if path.is_dir() else path.name.lower() == TAGS


def read(path: Path) -> Source:
    if not (table := file_in(path, TAGS) if path.is_dir() else path):
        raise Refusal(f"{path.name} holds no {TAGS}.")
    statements: list[Statement] = []
    places: dict[str, str] = {}
    for line, cells in rows_of(table):
        clip, _, tag, count = of_width(table, line, cells, 4)
        if not (clip and tag):
            raise fault(table, line, "needs both a clip and a tag")
        statements.append(Statement(clip, tag, strength=number(table, line, count)))
        places.setdefault(clip, place(table, line))
    if not statements:
        raise Refusal(f"{table.name} is empty.")

    items, features = [Item(clip, place=where) for clip, where in places.items()], None
    if described := file_in(table, FEATURES):
        items, features = _read_features(described)
        if missing := places.keys() - {item.key for item in items}:
            raise Refusal(f"{described.name} lacks the clip on {places[min(missing)]}.")
    tags = sorted({statement.text for statement in statements})
    counts = {"clips": len(items), "tags": len(tags), "rows": len(statements)}
    return Source(
        "lists", items, statements, vocabulary=tags, features=features, credit=CREDIT, counts=counts
    )


def _read_features(path: Path) -> tuple[list[Item], Features]:
    rows = rows_of(path, header=lambda cells: list(map(heading, cells[:3])) == LEADING)
    if not (header := next(rows, (0, []))[1]):
        raise Refusal(f"{path.name} needs a header that starts with clip, song, start_s.")
    items, vectors = [], []
    for line, cells in rows:
        clip, song, start, *values = of_width(path, line, cells, len(header))
        vector = np.array([number(path, line, value) for value in values])
        seconds = number(path, line, start or "0")
        items.append(
            Item(
                clip,
                title=song,
                # Artists are unknown, so songs are what splits keep together. Clips with no song
                # and equal features are one recording too.
                track=song or hashlib.sha256(vector.tobytes()).hexdigest(),
                start=seconds,
                end=seconds + CLIP_SECONDS,
                place=place(path, line),
            )
        )
        vectors.append(vector)
    return items, Features(header[3:], np.array(vectors))
