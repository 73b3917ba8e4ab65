"""JAMS: one JSON file for each clip, whose `tag_*` annotations are its labels."""

import gzip
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from jobs.errors import Refusal
from tagging.formats import cal500, side_files
from tagging.formats.audio_files import shown_under
from tagging.formats.delimited import readable
from tagging.formats.grid import NO, UNKNOWN, YES, Pairs
from tagging.formats.layout_writing import distinct_names, duration, is_labelled, positive_columns
from tagging.formats.line_checks import fault
from tagging.formats.source import Files, Item, Labelled, Source

SUFFIXES = (".jams", ".jamz")
EXPORTED_IN = "jams"
MOST_BYTES = 50 * 10**6
VERSION = "0.3.4"


def recognises(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix.lower() in SUFFIXES
    near = (
        file for folder in (".", EXPORTED_IN, "annotations") for file in path.glob(f"{folder}/*")
    )
    return any(file.suffix.lower() in SUFFIXES for file in near)


def read(path: Path) -> Source:
    """A file, or every one under a folder."""
    root = next((at for at in (path, *path.parents[:2]) if _is_export(at, path)), None)
    files = _files_under(root / EXPORTED_IN if root else path)
    pairs = Pairs()
    makers: dict[str, None] = {}
    # The rows that each namespace annotates, and the tags that it has.
    rows_of, tags_of = defaultdict(list), defaultdict(set)
    for key, file in files.items():
        document = _load(file)
        try:
            row = pairs.add_item(_item(key, file, document))
            said: dict[str, tuple[int, float]] = {}
            for annotation in document.get("annotations") or []:
                if (namespace := annotation["namespace"]).startswith("tag_"):
                    rows_of[namespace].append(row)
                    makers[_maker(annotation)] = None
                    for tag, cell, strength in _observations(annotation):
                        tags_of[namespace].add(tag)
                        said[tag] = max(said.get(tag, (cell, strength)), (cell, strength))
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise Refusal(f"{file.name} is not a valid JAMS file ({error!r:.100}).") from error
        for tag, (cell, strength) in said.items():
            pairs.add(row, tag, cell, strength)
    grid = pairs.grid()
    if root:
        grid = side_files.restore(grid, root).grid
        return grid.as_source(side_files.credit_in(root))
    if not grid.tags:
        raise Refusal(f"{path.name} has no JAMS annotation with tags in a tag_* namespace.")
    # CAL10K's silence about a song says nothing of CAL500's words.
    asked = np.zeros(grid.cells.shape, dtype=bool)
    for namespace, tags in tags_of.items():
        asked[np.ix_(rows_of[namespace], [pairs.columns[tag] for tag in tags])] = True
    grid.cells[~asked] = UNKNOWN
    credit = "; ".join(filter(None, makers))
    return grid.as_source(f"JAMS annotations from {credit or path.name}.")


def _is_export(folder: Path, path: Path) -> bool:
    return side_files.are_in(folder) and folder / EXPORTED_IN in (
        path / EXPORTED_IN,
        path,
        path.parent,
    )


def _files_under(path: Path) -> dict[str, Path]:
    """By key: the path within the folder, without its extension."""
    if path.is_file():
        return {path.stem: path}
    found: dict[str, Path] = {}
    for file in sorted(shown_under(path, "*.[jJ][aA][mM][sSzZ]")):
        key = file.relative_to(path).with_suffix("").as_posix()
        if found.setdefault(key, file) != file:
            raise Refusal(f"{found[key].name} and {file.name} are the same clip; keep one.")
    return found


def _load(path: Path) -> Any:
    opener: Any = gzip.open if path.suffix.lower() == ".jamz" else open
    with readable(path), opener(path, "rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise Refusal(f"{path.name} holds more than {MOST_BYTES // 10**6} MB of JSON.")
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise fault(path, error.lineno, "is not valid JSON; the file may be cut short") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path.name} is not JSON in UTF-8, or is nested too deeply.") from error


def _item(key: str, path: Path, document: Any) -> Item:
    about = document.get("file_metadata") or {}
    title, artist, album = (str(about.get(name) or "") for name in ("title", "artist", "release"))
    seconds = _finite(about.get("duration") or 0)
    return Item(
        key,
        file=str((document.get("sandbox") or {}).get("content_path") or "").replace("\\", "/"),
        title=title,
        artist=artist,
        album=album,
        start=0.0 if seconds > 0 else None,
        end=seconds if seconds > 0 else None,
        place=path.name,
    )


def _maker(annotation: Any) -> str:
    about = annotation.get("annotation_metadata") or {}
    corpus, curator = about.get("corpus"), (about.get("curator") or {}).get("name")
    return ", curated by ".join(filter(None, [corpus, curator]))


def _observations(annotation: Any) -> Iterator[tuple[str, int, float]]:
    """Each tag with its cell and strength. A tag heard in any part is the clip's."""
    data = annotation["data"]
    if isinstance(data, dict):
        observations = list(zip(data["value"], data["confidence"], strict=True))
    else:
        observations = [(seen["value"], seen.get("confidence")) for seen in data]
    for tag, confidence in observations:
        if not isinstance(tag, str) or not tag.strip():
            raise ValueError(f"a tag's value is {tag!r}")
        tag = cal500.with_category(tag) if annotation["namespace"] == "tag_cal500" else tag
        strength = math.nan if confidence is None else _finite(confidence)
        yield tag.strip(), NO if strength <= 0 else YES, strength


def _finite(value: Any) -> float:
    if math.isinf(number := float(value)):
        raise ValueError("a number is infinite")
    return number


def write(labelled: Labelled) -> Files:
    """Positives are `tag_open` observations. A clip with no known label has no annotation."""
    ids = [f"{row + 1:06}" for row in range(len(labelled.items))]
    names = distinct_names(labelled.tags)
    for row, name in enumerate(ids):
        yield f"{EXPORTED_IN}/{name}.jams", _content(labelled, row, names)
    yield from side_files.write(labelled, ids, names)


def _content(labelled: Labelled, row: int, names: list[str]) -> Iterator[bytes]:
    item = labelled.items[row]
    span = {"time": 0.0, "duration": duration(item)}
    annotation = {
        "namespace": "tag_open",
        "annotation_metadata": {
            "corpus": "Earmark simulation" if labelled.simulated else "Earmark"
        },
        "data": [
            {**span, "value": names[column], "confidence": _confidence(labelled, row, column)}
            for column in positive_columns(labelled, row)
        ],
        "sandbox": {},
        **span,
    }
    document = {
        "file_metadata": {
            "title": item.title,
            "artist": item.artist,
            "release": item.album,
            "duration": span["duration"],
            "identifiers": {"key": item.key},
            "jams_version": VERSION,
        },
        "annotations": [annotation] if is_labelled(labelled, row) else [],
        "sandbox": {"content_path": item.file, "split": item.split, "licence": item.licence},
    }
    yield json.dumps(document).encode() + b"\n"


def _confidence(labelled: Labelled, row: int, column: int) -> float | None:
    """Never zero, which would read as a no."""
    if labelled.targets is None or not labelled.targets[row, column] > 0:
        return None
    return float(str(labelled.targets[row, column]))
