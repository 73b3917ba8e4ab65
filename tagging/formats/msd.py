"""The Million Song Dataset as a genre task: each song gets one genre from its artist's terms."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tagging.cleaning.text import normalise
from tagging.formats.audio_files import shown_under
from tagging.formats.folders import file_in
from tagging.formats.line_checks import fault
from tagging.formats.source import Features, Source, Statement
from tagging.formats.whole_rows import columns_of

SHIPPED_GENRES = Path(__file__).with_name("msd_genres.csv")
# Beside the songs, this takes the shipped table's place.
OWN_GENRES = "genres.csv"


def recognises(path: Path) -> bool:
    return any(shown_under(path, "*.[hH]5")) if path.is_dir() else path.suffix.lower() == ".h5"


def read(path: Path) -> Source:
    from tagging.formats.msd_songs import COLUMNS, CREDIT, read_songs

    genres = read_genres(file_in(path, OWN_GENRES) or SHIPPED_GENRES)
    vocabulary = [f"genre---{genre}" for genre in sorted(set(genres.values()) - {""})]
    songs = read_songs(path)
    statements, without = [], 0
    for song in songs:
        if genre := genre_of(song.terms, genres):
            statements.append(Statement(song.item.key, f"genre---{genre}"))
        else:
            statements += (Statement(song.item.key, tag, None) for tag in vocabulary)
            without += 1
    return Source(
        "lists",
        [song.item for song in songs],
        statements,
        vocabulary=vocabulary,
        features=Features(COLUMNS, np.array([song.features for song in songs])),
        credit=CREDIT,
        counts={"songs": len(songs)},
        notes=[f"Songs whose terms give no genre: {without:,}."] if without else [],
    )


def read_genres(path: Path) -> dict[str, str]:
    """Each term's genre. An empty genre says that the term stands for none."""
    genres: dict[str, str] = {}
    for line, (term, genre) in columns_of(path, "term", "genre"):
        if genres.setdefault(normalise(term), genre.lower()) != genre.lower():
            raise fault(path, line, f"gives {term!r} a second genre")
    return genres


def genre_of(terms: Mapping[str, float], genres: Mapping[str, str]) -> str:
    """The genre of the strongest listed term, or "". Sums would favour rock, which has the most."""
    weights: dict[str, list[float]] = defaultdict(list)
    for term, weight in terms.items():
        if genre := _term_genre(normalise(term), genres):
            weights[genre].append(weight)
    return max(weights, key=lambda genre: sorted(weights[genre], reverse=True), default="")


def _term_genre(term: str, genres: Mapping[str, str]) -> str:
    """By its longest listed ending, since English puts the genre last: "pop rap" is rap."""
    endings = (term[word.start() :] for word in re.finditer(r"\S+", term))
    return next((genres[ending] for ending in endings if ending in genres), "")
