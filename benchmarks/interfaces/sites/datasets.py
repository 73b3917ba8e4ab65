"""One version made by its recipe, and others cut from it, which is much quicker."""

from dataclasses import replace

import numpy as np

from accounts.models import Role
from benchmarks.interfaces.sites.sizes import Size
from jobs.runs import Run
from tagging.cleaning.table import write_table
from tagging.datasets import create_dataset, label_table
from tagging.files import store
from tagging.models import Collection, Dataset, Split

WHOLE, SAMPLE = "whole", "sample"
SAMPLE_CLIPS = 1500


def make_datasets(size: Size) -> tuple[Dataset, Dataset]:
    """The newer of two versions of every public clip, and a sample of it."""
    public = list(Collection.objects.filter(may_hear=Role.PLAYER))
    recipe = f'[vocabulary]\nmethod = "popularity"\nsize = {size.tags}\n'
    made = create_dataset(Run(), "uncut", collections=public, recipe=recipe)
    places, count = np.arange(made.clip_count), made.clip_count
    sample = cut(made, SAMPLE, 1, places % -(-count // SAMPLE_CLIPS) == 0)
    cut(made, WHOLE, 1, places < 0.9 * count, tags=made.tag_count * 3 // 4)
    whole = cut(made, WHOLE, 2, places >= 0)
    made.delete()
    return whole, sample


def cut(dataset: Dataset, name: str, version: int, rows: np.ndarray, tags: int = 10**6) -> Dataset:
    table = label_table(dataset).rows(rows)
    table = replace(
        table,
        tags=table.tags[:tags],
        categories=table.categories[:tags],
        cells=np.ascontiguousarray(table.cells[:, :tags]),
    )
    splits = {split: int(np.sum(table.splits == split)) for split in Split.values}
    made = Dataset.objects.create(
        name=name,
        version=version,
        recipe=dataset.recipe,
        simulated=True,
        voices=dataset.voices,
        table=store("datasets", write_table(table), ".npz"),
        clip_count=len(table.clip_ids),
        tag_count=len(table.tags),
        positive_count=int(table.truth.sum()),
        summary=dataset.summary | {"splits": splits},
    )
    made.collections.set(dataset.collections.all())
    return made
