"""Every file of an export, in order, each made only when its turn comes."""

import hashlib
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from django.core.files.storage import default_storage

from accounts.models import User
from jobs.runs import Run
from tagging.cards import Figures, bibtex, dataset_card, schema_properties
from tagging.cleaning.recipes import Recipe, as_toml
from tagging.cleaning.table import Cell
from tagging.cleaning.text import normalise
from tagging.exporting.evidence import ANNOTATION_COLUMNS, SIMILARITY_COLUMNS, Evidence
from tagging.exporting.features import check_features
from tagging.exporting.labelled import View, view_of
from tagging.exporting.options import Options
from tagging.exporting.privacy import personal_texts
from tagging.formats import tables
from tagging.formats.croissant import croissant
from tagging.formats.export_version import CROISSANT, MARK
from tagging.formats.frequency_plot import frequency_plot
from tagging.formats.source import Files, Labelled
from tagging.models import Dataset

AUDIO_TYPES = {
    ".flac": "audio/flac",
    ".mp3": "audio/mpeg",
    ".aac": "audio/aac",
    **dict.fromkeys([".wav", ".wave"], "audio/wav"),
    **dict.fromkeys([".ogg", ".oga", ".opus"], "audio/ogg"),
    **dict.fromkeys([".m4a", ".m4b"], "audio/mp4"),
    **dict.fromkeys([".aif", ".aiff", ".aifc"], "audio/aiff"),
}


class Export:
    """One version for one viewer. Anything that can be refused beforehand is refused here."""

    def __init__(self, run: Run, dataset: Dataset, viewer: User | None, options: Options) -> None:
        self.run, self.dataset, self.viewer, self.options = run, dataset, viewer, options
        if options.features:
            check_features(dataset)
        # Known once the files have been read.
        self.figures: Figures
        self.left_out: dict[str, int] = {}
        self.simulated = False
        self._table_checksums: dict[str, str] = {}

    def files(self) -> Files:
        """Each file's content must be read to its end before the next file is asked for."""
        sums = bytearray()
        for name, content in self._files():
            digest = hashlib.sha256()
            yield name, _digested(content, digest)
            sums += f"{digest.hexdigest()}  {name}\n".encode()
            if "/" not in name:
                self._table_checksums[name] = digest.hexdigest()
        yield "SHA256SUMS", [bytes(sums)]

    def _files(self) -> Files:
        # First, because it needs nothing read.
        yield "CITATION.bib", [bibtex(self.dataset).encode()]
        # The labels are freed by now, which leaves their memory for a zip's list of files.
        audio = yield from self._all_but_audio()
        for done, (name, stored) in enumerate(audio.items()):
            self.run.progress("Writing audio", done, len(audio))
            yield name, _chunks(stored)

    def _all_but_audio(self) -> Generator[tuple[str, Iterable[bytes]], None, Mapping[str, str]]:
        run, dataset, options = self.run, self.dataset, self.options
        view = view_of(run, dataset, self.viewer, options)
        labelled = view.labelled
        self.left_out, self.simulated = dict(view.left_out), labelled.simulated
        evidence = Evidence(dataset, self.viewer, view)
        if options.similarity:
            labelled = replace(labelled, odd_ones_out=evidence.odd_ones_out())

        written: dict[str, Sequence[str]] = {}
        for name, columns, content in self._tables(labelled, evidence):
            run.progress(f"Writing {name}")
            written[name] = columns
            yield name, content
        run.progress("Writing the labels")
        yield from options.writer.write(labelled)

        splits = (item.split for item in labelled.items)
        positives = tables.tag_counts(labelled.cells, Cell.POSITIVE)
        self.figures = figures = Figures.of(
            splits, int(view.sealed.sum()), labelled.tags, positives
        )
        yield from self._recipe(view)
        yield "tags.svg", [frequency_plot(figures.frequencies)]
        card = dataset_card(
            dataset,
            labelled,
            figures,
            writer=options.writer,
            tables=list(written),
            left_out=view.left_out,
        )
        yield "README.md", [card.encode()]
        checksums = {name: self._table_checksums[name] for name in written}
        described = {name: columns for name, columns in written.items() if columns}
        about = schema_properties(dataset, labelled, figures) | MARK
        yield CROISSANT, [croissant(about, checksums, described, self._audio_types(view))]
        return view.audio

    def _tables(
        self, labelled: Labelled, evidence: Evidence
    ) -> Iterator[tuple[str, Sequence[str], Iterable[bytes]]]:
        """Each table, with its columns unless they are tags or features."""
        yield "clips.csv", tables.clip_columns(labelled), tables.clips_table(labelled)
        yield "tags.csv", tables.TAG_COLUMNS, tables.tags_table(labelled)
        # The published layouts know one kind of negative, and would read back without this.
        if self.options.writer.metadata and tables.tag_counts(labelled.cells, Cell.NEGATIVE).any():
            yield "stated_negatives.csv", ("file", "tag"), tables.negatives_table(labelled)
        if labelled.targets is not None:
            yield "targets.csv", (), tables.targets_table(labelled, labelled.targets)
        if labelled.features and self.options.features:
            yield "features.csv", (), tables.features_table(labelled.items, labelled.features)
        if self.options.annotations:
            content = tables.csv_parts(ANNOTATION_COLUMNS, evidence.annotations())
            yield "raw_annotations.csv", ANNOTATION_COLUMNS, content
        if self.options.similarity:
            content = tables.csv_parts(SIMILARITY_COLUMNS, evidence.similarity())
            yield "similarity.csv", SIMILARITY_COLUMNS, content

    def _recipe(self, view: View) -> Files:
        """An admin writes rules for words that they saw, so rules can give sealed labels away."""
        stored = dict(self.dataset.recipe)
        edits = stored.pop("word_map_edits")
        del stored["name"]
        recipe = Recipe.model_validate(stored)
        is_personal = personal_texts(self.dataset)
        named = {normalise(tag) for tag in view.labelled.tags}
        hides = bool(view.sealed.any())

        def harmless(texts: Iterable[str]) -> tuple[str, ...]:
            return tuple(text for text in texts if not is_personal(text))

        def shown(tags: Iterable[str]) -> tuple[str, ...]:
            return tuple(tag for tag in harmless(tags) if not hides or normalise(tag) in named)

        words = recipe.words
        rules = {
            "drop_tags": harmless(words.drop_tags),
            "keep_tags": shown(words.keep_tags),
            "merge": {tag: harmless(words.merge[tag]) for tag in shown(words.merge)},
            "categories": {name: shown(tags) for name, tags in words.categories.items()},
        }
        recipe = recipe.model_copy(update={"words": words.model_copy(update=rules)})
        yield "recipe.toml", [as_toml(recipe).encode()]
        if edits and not hides and not any(map(is_personal, edits.splitlines())):
            yield "word_map.toml", [edits.encode()]

    def _audio_types(self, view: View) -> dict[str, str]:
        folder = self.options.writer.audio_folder.format(split="*")
        suffixes = sorted({name[name.rindex(".") :] for name in view.audio})
        return {f"{folder}/*{suffix}": AUDIO_TYPES[suffix] for suffix in suffixes}


def _digested(content: Iterable[bytes], digest: "hashlib._Hash") -> Iterator[bytes]:
    for part in content:
        digest.update(part)
        yield part


def _chunks(stored: str) -> Iterator[bytes]:
    with default_storage.open(stored) as file:
        yield from file.chunks()
