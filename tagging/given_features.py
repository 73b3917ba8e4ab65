"""Features that came with a source, for clips that may have no audio."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from jobs.batching import batches
from tagging.formats.source import Features
from tagging.models import GivenColumns, GivenFeatures

STORED_AS = "<f8"


def given_features(clip_ids: Sequence[int]) -> Features | None:
    """The newest set of columns that all these clips have, in their order, if there is one."""
    vectors: dict[int, dict[int, bytes]] = defaultdict(dict)
    for batch in batches(clip_ids):
        rows = GivenFeatures.objects.filter(clip__in=batch)
        for columns, clip, values in rows.values_list("columns", "clip", "values"):
            vectors[columns][clip] = bytes(values)
    wanted = len(set(clip_ids))
    if not (shared := [columns for columns, clips in vectors.items() if len(clips) == wanted]):
        return None
    newest = max(shared)
    matrix = np.frombuffer(b"".join(vectors[newest][pk] for pk in clip_ids), STORED_AS)
    return Features(GivenColumns.objects.get(pk=newest).names, matrix.reshape(len(clip_ids), -1))
