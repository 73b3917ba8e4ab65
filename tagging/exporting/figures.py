"""A version's figures for a page, which cannot wait for its clips to be listed."""

from functools import lru_cache

import numpy as np
from django.core.files.storage import default_storage

from accounts.models import Role, User
from tagging.cards import Figures
from tagging.cleaning.table import Cell, read_arrays
from tagging.exporting.labelled import open_columns, sealed_among
from tagging.formats.tables import tag_counts
from tagging.models import Artist, Dataset, SplitGroup
from tagging.takedown import taken_down_clip_ids
from tagging.visibility import role_of


def figures_for(dataset: Dataset, viewer: User | None) -> Figures:
    """Those of the card in this viewer's download."""
    # Whatever seals, unseals or removes a clip changes one of these.
    state = (
        Dataset.objects.filter(released_at__isnull=False).count(),
        SplitGroup.objects.values_list("pk", flat=True).order_by("pk").last(),
        Artist.objects.filter(regrouped=True).count(),
        hash(tuple(taken_down_clip_ids())),
    )
    role = Role.ADMIN if role_of(viewer) == Role.ADMIN else Role.PLAYER  # the rest see alike
    return _figures(dataset, role, (dataset.created_at, state))


@lru_cache(maxsize=32)
def _figures(dataset: Dataset, role: int, state: object) -> Figures:
    with default_storage.open(str(dataset.table)) as file:
        table = read_arrays(file, "clip_ids", "tags", "cells", "splits")
    kept = ~np.isin(table["clip_ids"], taken_down_clip_ids())
    sealed = kept & sealed_among(dataset, User(role=role), table["clip_ids"])
    tags, cells, is_open = table["tags"].tolist(), table["cells"], kept & ~sealed
    columns = open_columns(dataset, tags, cells, is_open)
    positives = tag_counts(cells, Cell.POSITIVE) - tag_counts(cells[~is_open], Cell.POSITIVE)
    names = [tags[column] for column in columns]
    return Figures.of(table["splits"][kept].tolist(), int(sealed.sum()), names, positives[columns])
