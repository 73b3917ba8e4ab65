"""What an ONNX entry says about its model: in a file beside it, or in its own metadata."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

from pydantic import Field, ValidationError

from evaluation.entries.contents import HEAD_BYTES, Contents
from evaluation.entries.kinds import Layout
from evaluation.entries.vocabulary import checked_vocabulary
from jobs.errors import Refusal
from jobs.versions import without_version
from tagging.features.onnx_models.settings import FORMAT, Settings
from tagging.importing.names import storable

METADATA_KEY = "earmark"
# Field numbers in onnx.proto: two of ModelProto, and the two of a metadata entry.
GRAPH, METADATA, KEY, VALUE = 7, 14, 1, 2
MOST_FIELDS = 10_000


class Manifest(Settings):
    # One for each value of the output, in order.
    tags: list[str] = Field(min_length=1)
    # How the windows' scores become the clip's.
    pooling: Literal["mean", "max"] = "mean"


def manifest_of(layout: Layout, contents: Contents, folder: Path) -> Manifest:
    """`folder` holds the model, which is opened only if no manifest lies beside it."""
    if name := layout.files.get("manifest"):
        return _parsed(contents.heads[name], name)
    model = folder / layout.files["model"]
    return _parsed(_metadata(model), f"the metadata of {model.name}")


def _parsed(content: bytes, source: str) -> Manifest:
    is_toml = source.endswith(".toml")
    try:
        text = content.decode("utf-8-sig")
        written = tomllib.loads(text) if is_toml else json.loads(text)
        what = storable(f"The manifest in {source}")
        manifest = Manifest.model_validate(without_version(what, written, FORMAT))
    except Refusal:
        raise  # it is a ValueError too
    except ValidationError as error:
        problem = error.errors()[0]
        field = f"`{problem['loc'][0]}`" if problem["loc"] else "the whole"
        raise Refusal(storable(f"In {source}, {field} is wrong: {problem['msg']}.")) from error
    except (ValueError, RecursionError) as error:
        language = "TOML" if is_toml else "JSON"
        raise Refusal(storable(f"The manifest in {source} is not {language}: {error}.")) from error
    checked_vocabulary(manifest.tags, source)
    return manifest


def _metadata(model: Path) -> bytes:
    """Steps over the graph without reading it, so the model's size does not matter."""
    try:
        with model.open("rb") as file:
            fields = list(_fields(file, 0, model.stat().st_size))
            if GRAPH not in (number for number, _, _ in fields):
                raise ValueError
            for number, start, end in fields:
                if number == METADATA and (value := _ours(file, start, end)) is not None:
                    return value
    except ValueError as error:
        raise Refusal(f"{model.name} is cut short, or is not an ONNX file.") from error
    raise Refusal(
        f"{model.name} has no manifest: zip it with a manifest.json, or put the same JSON in its "
        f"metadata under the key `{METADATA_KEY}`."
    )


def _ours(file: IO[bytes], start: int, end: int) -> bytes | None:
    def read(begin: int, stop: int) -> bytes:
        file.seek(begin)
        return file.read(min(stop - begin, HEAD_BYTES))

    spans = {number: span for number, *span in _fields(file, start, end, most=2)}
    is_ours = spans.keys() == {KEY, VALUE} and read(*spans[KEY]) == METADATA_KEY.encode()
    return read(*spans[VALUE]) if is_ours else None


def _fields(
    file: IO[bytes], place: int, end: int, most: int = MOST_FIELDS
) -> Iterator[tuple[int, int, int]]:
    """The number, start and end of each field of a protobuf message that is not an integer."""
    for _ in range(most):
        if place == end:
            return
        file.seek(place)
        number, wire_type = divmod(_varint(file), 8)
        value = _varint(file)
        place = file.tell() + (value if wire_type else 0)
        if wire_type not in (0, 2) or place > end:
            raise ValueError
        if wire_type:
            yield number, place - value, place
    if place != end:
        raise ValueError


def _varint(file: IO[bytes]) -> int:
    value = 0
    for shift in range(0, 70, 7):
        (byte,) = file.read(1)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError
