"""Last.fm's social tags: HetRec 2011's tables, or the Million Song Dataset's file per track."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from jobs.errors import Refusal
from tagging.formats.audio_files import shown_under
from tagging.formats.delimited import text_of
from tagging.formats.folders import file_in
from tagging.formats.line_checks import fault
from tagging.formats.source import Item, Source, Statement
from tagging.formats.whole_rows import columns_of

TAGGINGS = ("user_taggedartists.dat", "user_taggedartists-timestamps.dat")
TRACK_FILES = "TR????????????????.json"
TERMS = "Tagged by users of Last.fm (www.last.fm); for non-commercial use only."


class _Track(BaseModel):
    track_id: str
    artist: str
    title: str
    tags: list[tuple[str, Annotated[float, Field(ge=0, le=100)]]]


def recognises(path: Path) -> bool:
    if path.is_dir():
        return bool(_taggings(path)) or any(shown_under(path, TRACK_FILES))
    return path.name.lower() in TAGGINGS or path.match(TRACK_FILES)


def read(path: Path) -> Source:
    if path.suffix.lower() == ".json":
        return _read_tracks([path])
    if taggings := (_taggings(path) if path.is_dir() else path):
        return _read_tables(taggings)
    if files := sorted(shown_under(path, TRACK_FILES)):
        return _read_tracks(files)
    raise Refusal(f"{path.name} holds neither {TAGGINGS[0]} nor files named TR….json.")


def _taggings(folder: Path) -> Path | None:
    return next(filter(None, (file_in(folder, name) for name in TAGGINGS)), None)


def _read_tables(taggings: Path) -> Source:
    artists = _names(taggings, "artists.dat", "id", "name", "utf-8-sig")
    tags = _names(taggings, "tags.dat", "tagID", "tagValue", "latin-1")
    statements, unnamed = [], set()
    rows = columns_of(taggings, "userID", "artistID", "tagID")
    for line, (user, artist, tag) in rows:
        if tag not in tags:
            raise fault(taggings, line, f"has the tag {tag!r}, which tags.dat lacks")
        if artist not in artists:
            unnamed.add(artist)
        name = artists.get(artist) or f"Last.fm artist {artist}"
        statements.append(Statement(name, tags[tag], listener=user))
    counts = {
        "users": len({statement.listener for statement in statements}),
        "artists": len(artists),
        "tags": len(tags),
        "tag assignments": len(statements),
    }
    if plays := file_in(taggings, "user_artists.dat"):
        counts["listening rows"] = sum(1 for _ in columns_of(plays, "userID", quoted=False))
    note = f"Tagged artists that artists.dat lacks are named by their number: {len(unnamed):,}."
    return Source(
        "social",
        (),
        statements,
        about="artists",
        credit=f"hetrec2011-lastfm-2k (Fernández-Tobías, Cantador and Bellogín). {TERMS}",
        counts=counts,
        notes=[note] if unnamed else [],
    )


def _names(beside: Path, name: str, key: str, value: str, encoding: str) -> dict[str, str]:
    if not (path := file_in(beside, name)):
        raise Refusal(f"{beside.name} needs {name} beside it.")
    rows = columns_of(path, key, value, quoted=False, encoding=encoding)
    return {number: text for _, (number, text) in rows}


def _read_tracks(files: list[Path]) -> Source:
    items: dict[str, Item] = {}
    statements: list[Statement] = []
    for file in files:
        try:
            track = _Track.model_validate_json(text_of(file))
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "its text"
            raise Refusal(f"{file.name} is no Last.fm track; {where}: {first['msg']}.") from error
        # The training and test folders are often unpacked beside the subset, which repeats them.
        if (key := track.track_id) not in items:
            items[key] = Item(key, title=track.title, artist=track.artist, place=file.name)
            statements += (Statement(key, tag, strength=weight) for tag, weight in track.tags)
    return Source(
        "social",
        list(items.values()),
        statements,
        credit=f"The Million Song Dataset's Last.fm set (Bertin-Mahieux and others 2011). {TERMS}",
        counts={"tracks": len(items), "tag assignments": len(statements)},
    )
