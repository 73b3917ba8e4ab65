"""CAL500: song names, a vocabulary, and hard and soft matrices of songs by words."""

import re
from pathlib import Path

import numpy as np

from jobs.errors import Refusal
from tagging.formats import arff_syntax
from tagging.formats.delimited import rows_of
from tagging.formats.folders import files_in, folder_of, names_at
from tagging.formats.grid import YES, Grid, stacked, yes_or_no
from tagging.formats.line_checks import fault, listed_names, number, of_width, place
from tagging.formats.source import Features, Item, Source

SONGS, VOCABULARY = "songNames.txt", "vocab.txt"
HARD, SOFT = "hardAnnotations.txt", "softAnnotations.txt"
CREDIT = (
    "CAL500, by Douglas Turnbull, Luke Barrington, David Torres and Gert Lanckriet (2007). "
    "Copyright University of California San Diego, 2007; for non-profit research and teaching "
    "only. Copied by permission of the Computer Audition Laboratory of the University of "
    "California, San Diego."
)
CATEGORY = re.compile(r"(?:NOT-)?(Emotion|Genre|Instrument|Song|Usage|Vocals)[-_]", re.IGNORECASE)
# Titles have hyphens too ("al_green-sha-la-la_make_me_happy"), so no rule can find these.
HYPHENATED_ARTISTS = ("chi-lites", "go-gos", "sir_mix-a-lot")
SONG = re.compile(rf"({'|'.join(HYPHENATED_ARTISTS)}|[^-]+)-(.+)", re.IGNORECASE)


def recognises(path: Path) -> bool:
    return any(name.lower() in names_at(path) for name in (SONGS, HARD, SOFT))


def read(path: Path) -> Source:
    files = files_in(folder_of(path))
    if missing := [name for name in (SONGS, VOCABULARY, HARD) if name.lower() not in files]:
        raise Refusal(f"CAL500 also needs {' and '.join(missing)} in the same folder.")
    songs, hard = files[SONGS.lower()], files[HARD.lower()]
    items = [_song(name, place(songs, line)) for name, line in listed_names(songs).items()]
    tags = [with_category(word) for word in listed_names(files[VOCABULARY.lower()])]
    rows = _matrix(hard, len(items), len(tags))
    cells = stacked([yes_or_no(hard, line, row) for line, row in rows], len(tags))
    strengths = None
    if soft := files.get(SOFT.lower()):
        rows = _matrix(soft, len(items), len(tags))
        strengths = np.array([[number(soft, line, cell) for cell in row] for line, row in rows])
        strengths[(strengths == 0) & (cells != YES)] = np.nan
    features = _features(files["cal500.arff"], cells) if "cal500.arff" in files else None
    return Grid(items, tags, cells, strengths, features).as_source(CREDIT)


def with_category(word: str) -> str:
    """The word keeps its published spelling, which other people's results use."""
    found = CATEGORY.match(word)
    return f"{found[1].lower()}---{word}" if found else word


def _song(name: str, where: str) -> Item:
    found = SONG.fullmatch(name.replace(" ", "_"))
    artist, title = (part.replace("_", " ") for part in (found.groups() if found else ("", name)))
    return Item(name, artist=artist, title=title, place=where)


def _matrix(path: Path, songs: int, words: int) -> list[tuple[int, list[str]]]:
    rows = [(line, of_width(path, line, cells, words)) for line, cells in rows_of(path)]
    if len(rows) != songs:
        last = rows[-1][0] if rows else 1
        raise fault(path, last, f"ends it at {len(rows)} songs, but {SONGS} lists {songs}")
    return rows


def _features(path: Path, cells: np.ndarray) -> Features | None:
    """Mulan's rows name no song, so their labels must show that the order is the same."""
    attributes = arff_syntax.attributes_of(path)
    table = arff_syntax.read_table(path, list(attributes)[-cells.shape[1] :])
    if table.cells.shape != cells.shape:
        raise Refusal(f"{path.name} has {len(table.lines)} songs, but {SONGS} has {len(cells)}.")
    if (differs := (table.cells != cells).any(axis=1)).any():
        raise fault(path, table.lines[differs.argmax()], f"has other labels than {HARD}")
    return table.features
