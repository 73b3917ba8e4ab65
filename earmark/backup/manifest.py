"""What a backup says about itself, and the names of its parts."""

from typing import IO, Any, TypeVar

from pydantic import AwareDatetime, BaseModel, ValidationError

from earmark.backup.archive import Damaged
from earmark.backup.schema import check_migrations
from jobs.versions import check_format

# Raised only when an older release could misread a backup. Every earlier format stays readable.
FORMAT = 1
# In the order that they come.
MANIFEST = "manifest.json"
KEY = "secret-key"
FILES = "files/"
SNAPSHOT = "snapshot.json"
ROWS = "rows/"

Part = TypeVar("Part", bound=BaseModel)


class Origin(BaseModel):
    """What every format begins with."""

    format: int
    earmark: str


class Manifest(Origin):
    simulated: bool
    migrations: list[tuple[str, str]]


class Contents(BaseModel):
    columns: list[str]
    rows: int
    # The highest id ever given out, which a deleted row may have had.
    last_id: int


class Snapshot(BaseModel):
    taken_at: AwareDatetime
    tables: dict[str, Contents]
    files: int
    # Files that rows name, and that the site had already lost.
    missing_files: list[str]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def read_manifest(content: IO[bytes]) -> Manifest:
    origin = parse(Origin, content)
    what = f"This backup, made by {origin.earmark},"
    check_format(what, origin.format, FORMAT)
    manifest = parse(Manifest, content)
    check_migrations(what, manifest.migrations)
    return manifest


def parse(kind: type[Part], content: IO[bytes]) -> Part:
    content.seek(0)
    try:
        return kind.model_validate_json(content.read())
    except ValidationError as error:
        raise Damaged("its description of itself cannot be read") from error


def summary(manifest: Manifest, snapshot: Snapshot) -> dict[str, Any]:
    return {
        "earmark": manifest.earmark,
        "simulated": manifest.simulated,
        "taken_at": snapshot.taken_at.isoformat(),
        "rows": snapshot.rows,
        "files": snapshot.files,
        "missing_files": snapshot.missing_files,
    }
