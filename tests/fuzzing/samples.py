"""Every reader of files, with valid input. A sample writes its files and gives what reads them."""

import gzip
import io
import json
import tarfile
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from onnx import helper

from earmark.backup import archive, manifest
from evaluation.entries import contents
from evaluation.entries.checking import check_entry
from evaluation.entries.files.scoring import score_files
from evaluation.entries.folder import read_task
from game.questions.surveys import default_vocabulary
from game.rules.vocabulary import read_vocabulary
from tagging.audio.cutting import Cutting
from tagging.audio.preparing import prepare_file
from tagging.cleaning.recipefile import read_recipe, shipped_text
from tagging.cleaning.wordmap import shipped_word_map
from tagging.features.onnx_models.model import OnnxModel
from tagging.formats import cal500, majorminer, mediaeval
from tagging.formats.registry import FOLDER, READERS, formats_of
from tagging.formats.writers import WRITERS
from tagging.importing.choosing import read_path
from tests.earmark.backup.conftest import packed as packed_backup
from tests.evaluation.entries.making import downloaded, packed, peak_model, tone_task
from tests.fuzzing.damage import zipped
from tests.tagging.audio import sounds
from tests.tagging.formats.layouts import cells, saved, written
from tests.tagging.formats.test_lastfm import TRACK, tables
from tests.tagging.formats.test_layout_writers import SMALL
from tests.tagging.formats.test_msd import save_two_songs
from tests.tagging.onnx_models import save_model

CLIPS = (
    "file,title,artist,split,fold,start,end,tags,unknown_tags,targets\n"
    "a.wav,One,Björk,train,1,0,5,piano;genre---rock,loud,piano=0.5\n"
    "b.wav,Two,Other,test,2,1,6,loud,,\n"
)
TABLES = {
    "wide": "file,artist,piano,loud\na.wav,A,1,0\nb.wav,B,0,1\nc.wav,B,0.5,\n",
    "long": "file,listener,tag,value\na.wav,p,piano,1\na.wav,q,piano,0\nb.wav,p,loud,1\n",
    "words": "file,listener,tags\na.wav,p,piano;slow\nb.wav,q,loud\n",
    "choices": "file,listener,choice\na.wav,p,sad\na.wav,q,glad\nb.wav,p,sad\n",
}
MANIFEST = json.dumps({"tags": ["loud", "bright", "noisy hiss"], "sample_rate": 16000})
PROGRAM = {"mine/tagger.py": "def predict(paths): ...", "mine/data/weights.txt": "1 2 3"}


def workbook(table):
    def cell(text):
        is_number = text.replace(".", "").isdigit()
        return f"><v>{text}</v>" if is_number else f' t="inlineStr"><is><t>{text}</t></is>'

    rows = "".join(
        f'<row r="{row}">'
        + "".join(
            f'<c r="{column}{row}"{cell(text)}</c>'
            for column, text in zip("ABCDEFGHIJ", line.split(","), strict=False)
        )
        + "</row>"
        for row, line in enumerate(table.splitlines(), 1)
    )
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def link(kind, target):
        one = f'<Relationship Id="r1" Type="{kinds}/{kind}" Target="{target}"/>'
        return f"<Relationships>{one}</Relationships>"

    sheets = '<sheets><sheet name="Tags" sheetId="1" r:id="r1"/></sheets>'
    return zipped(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{kinds}">{sheets}</workbook>',
            "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def dumped(save, *arguments, **named):
    save(file := io.BytesIO(), *arguments, **named)
    return file.getvalue()


def labels(layout, make, at="."):
    """`make` is the files by name, or a function that writes them."""

    def read(path):
        formats_of(path)
        return list(read_path(path, layout, folder_labels=False).source.statements)

    def sample(folder):
        make(folder) if callable(make) else saved(folder, make)
        return lambda folder: read(folder / at)

    return sample


def table(name, content):
    return labels("table", {name: content}, name)


def exported(layout, *, bare=False):
    """A bare one lacks Earmark's side files, as a published set does."""

    def write(folder):
        known = replace(SMALL, cells=cells("1101", "0010", "0000", "1000"))
        whole = written(WRITERS[layout], known if bare else SMALL)
        saved(folder, {n: c for n, c in whole.items() if not (bare and n.startswith("earmark"))})

    return labels(layout, write)


def text(read, content):
    def sample(folder):
        saved(folder, {"text": content})
        return lambda folder: read((folder / "text").read_text("utf-8", "replace"))

    return sample


def audio(suffix, folder):
    sounds.save(folder / f"a{suffix}", sounds.tone(seconds=1.2), title="One")
    return lambda folder: prepare_file(folder / f"a{suffix}", Cutting())


def audio_folder(folder):
    playlist = "#EXTM3U\n#EXTINF:1,One\na.wav\n"
    saved(folder, {"clips.csv": CLIPS, "a.wav": b"RIFF", "b.wav": b"RIFF", "all.m3u": playlist})
    return lambda folder: read_path(folder, None, folder_labels=False)


def archived(suffix, folder):
    name = f"entry.{suffix}"
    if suffix == "zip":
        saved(folder, {name: zipped(PROGRAM)})
    else:
        with tarfile.open(folder / name, f"w:{suffix[4:]}") as tar:
            for inner, content in PROGRAM.items():
                member = tarfile.TarInfo(inner)
                member.size, member.pax_headers = len(content), {"mtime": "1.5"}
                tar.addfile(member, io.BytesIO(content.encode()))
    return lambda folder: contents.unpack(folder / name, folder / "out", most_mb=5, tick=int)


def entry(name, make):
    def sample(folder):
        saved(folder, {name: make(folder / name)})
        return lambda folder: check_entry(folder / name, tone_task()[0])

    return sample


def predictions(suffix, _path=None):
    task, truth = tone_task()
    scores = np.array([truth[clip] for clip in task.scored]) * 0.5 + 0.25
    rows = list(zip(task.scored, scores, strict=True))
    wide = [("clip", *task.tags), *((clip, *row) for clip, row in rows)]
    long = [(clip, *pair) for clip, row in rows for pair in zip(task.tags, row, strict=True)]

    def joined(lines, mark=","):
        return "".join(mark.join(map(str, line)) + "\n" for line in lines)

    return {
        "csv": joined(wide),
        "tsv": joined([("clip", "tag", "score"), *long], "\t"),
        "txt": joined(long, "\t"),
        "csv.gz": gzip.compress(joined(wide).encode(), mtime=0),
        "xlsx": workbook(joined(wide)),
        "npy": dumped(np.save, scores),
        "npz": dumped(np.savez, scores=scores, clips=task.scored, tags=task.tags),
    }[suffix]


def scored(folder):
    truth = "clip,artist,piano,loud\na,A,1,0\nb,B,0,1\nc,C,1,\nd,C,0,0\n"
    scores = "clip,piano,loud\na,0.9,0.1\nb,0.2,0.8\nc,0.5,0.5\nd,0.1,0.3\n"
    saved(folder, {"truth.csv": truth, "scores.csv": scores})
    return lambda folder: score_files(folder / "truth.csv", folder / "scores.csv")


def benchmark(folder):
    downloaded(replace(tone_task()[0], files={}), folder)
    for unread in ("tags.txt", "clips.txt"):
        (folder / unread).unlink()
    return read_task


def feature_model(folder):
    notes = 'sample_rate = 8000\noutput = "out"\noutput_axis = -1\npretrained_on = "noise"\n'
    nodes = [helper.make_node("Mul", ["audio", "gain"], ["out"])]
    save_model(
        folder / "model.onnx", ["batch", 800], nodes, {"gain": np.ones(1, "f4")}, notes=notes
    )
    return lambda folder: OnnxModel(folder / "model.onnx")


def backup(folder):
    """The container, and its descriptions of itself."""
    about = manifest.Manifest(
        format=1, earmark="1", simulated=False, migrations=[("jobs", "0001_initial")]
    )
    tables = {"jobs_job": manifest.Contents(columns=["id"], rows=1, last_id=1)}
    snapshot = manifest.Snapshot(taken_at=0, tables=tables, files=0, missing_files=[])
    parts = {
        manifest.MANIFEST: about.model_dump_json().encode(),
        manifest.SNAPSHOT: snapshot.model_dump_json().encode(),
    }
    saved(folder, parts | {"site.tar": packed_backup(parts)})

    def read(folder):
        with (folder / "site.tar").open("rb") as whole:
            list(archive.members(whole))
        first, second = (io.BytesIO((folder / name).read_bytes()) for name in parts)
        return manifest.summary(
            manifest.read_manifest(first), manifest.parse(manifest.Snapshot, second)
        )

    return read


RECORDS = [
    {"file_name": "a.wav", "artist": "A", "start": 1.5, "end": 9, "tags": ["piano", "loud"]},
    {"file_name": "b.wav", "artist": "B", "start": 0.0, "end": 5, "tags": []},
]
DOCUMENTS = {
    "One/review.html": "<meta charset=latin-1><!DOCTYPE x><![CDATA[x]]><p>Free jazz &#233; jazz",
    "Two.txt": "Music with guitars, loud guitars.",
}
# By the reader's name in its registry, if it has one, and then what sets the sample apart.
SAMPLES = {
    FOLDER: audio_folder,
    "clips": labels("clips", {"clips.csv": CLIPS}),
    "audiofolder csv": labels("audiofolder", {"metadata.csv": CLIPS.replace("file", "file_name")}),
    "audiofolder jsonl": labels(
        "audiofolder", {"metadata.jsonl": "\n".join(map(json.dumps, RECORDS))}
    ),
    "audiofolder parquet": labels(
        "audiofolder",
        {"metadata.parquet": dumped(partial(pq.write_table, pa.Table.from_pylist(RECORDS)))},
    ),
    **{f"table {shape}": table("tags.csv", content) for shape, content in TABLES.items()},
    "table tsv": table("tags.tsv", TABLES["long"].replace(",", "\t")),
    "table gz": table("tags.csv.gz", gzip.compress(TABLES["wide"].encode(), mtime=0)),
    "table xlsx": table("tags.xlsx", workbook(TABLES["wide"])),
    **{
        f"{layout} {'bare' if bare else 'exported'}": exported(layout, bare=bare)
        for layout in WRITERS.keys() & READERS.keys()
        for bare in (False, True)
    },
    "cal500": labels(
        "cal500",
        {
            cal500.SONGS: "one-first_song\ntwo-second_song\n",
            cal500.VOCABULARY: "Genre-Rock\nNOT-Emotion-Sad\n",
            cal500.HARD: "1,0\n0,1\n",
            cal500.SOFT: "0.9,0\n0.25,1\n",
        },
    ),
    "mediaeval": labels(
        "mediaeval",
        {mediaeval.TRUTH: dumped(np.save, np.eye(2, dtype=bool)), mediaeval.TAGS: "calm\ndark\n"},
    ),
    "lastfm tables": labels("lastfm", lambda folder: tables(folder, "2\t1\t7\t1\n3\t9\t7\t1")),
    "lastfm tracks": labels(
        "lastfm", {f"{TRACK['track_id']}.json": json.dumps(TRACK | {"tags": [["rock", "100"]]})}
    ),
    "msd": labels("msd", save_two_songs),
    "msd-terms": labels("msd-terms", save_two_songs),
    "majorminer": labels(
        "majorminer",
        {
            majorminer.TAGS: "a\ta.sig\tpop\t2\nb\tb.sig\trock\t3\n",
            majorminer.FEATURES: gzip.compress(
                b"clip,song,starts,f1,f2\na,One,10,0.5,1\nb,Two,20,2,3\n", mtime=0
            ),
        },
    ),
    "documents": labels("documents", DOCUMENTS),
    "track-documents": labels("track-documents", DOCUMENTS),
    **{f"audio {suffix}": partial(audio, suffix) for suffix in (*sounds.CODECS, ".ogg")},
    **{
        f"archive {suffix}": partial(archived, suffix)
        for suffix in ("zip", "tar", "tar.gz", "tar.bz2", "tar.xz")
    },
    **{
        f"predictions {suffix}": entry(f"mine.{suffix}", partial(predictions, suffix))
        for suffix in ("csv", "tsv", "txt", "csv.gz", "xlsx", "npy", "npz")
    },
    "entry zip": entry("mine.zip", lambda _: zipped(PROGRAM)),
    "entry tar": entry("mine.tar.gz", lambda path: packed(path, PROGRAM).read_bytes()),
    "entry onnx": entry("mine.onnx", lambda _: peak_model(earmark=MANIFEST).SerializeToString()),
    "entry manifest": entry(
        "mine.zip", lambda _: zipped({"model.onnx": b"unread", "manifest.json": MANIFEST})
    ),
    "truth and scores": scored,
    "benchmark": benchmark,
    "feature model": feature_model,
    "recipe": text(read_recipe, shipped_text("cal500")),
    "word map": text(
        shipped_word_map,
        'chat = ["hi"]\n[synonyms]\ndrums = ["drum{,kit}"]\n[phrases]\nskapop = ["ska", "pop"]\n',
    ),
    "vocabulary": text(read_vocabulary, default_vocabulary()),
    "backup": backup,
}
