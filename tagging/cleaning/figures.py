"""How often tags are used, alone and together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jobs.batching import blocks
from tagging.cleaning.table import Cell

ROWS_AT_ONCE = 2_000
TAGS_LISTED, TAGS_PAIRED, TAGS_IN_GRID, PAIRS_LISTED = 200, 200, 12, 12
# Two tags on one clip each would otherwise be the closest pair of all.
FEWEST_TOGETHER = 3


def tag_figures(tags: tuple[str, ...], cells: NDArray[np.int8]) -> dict[str, Any]:
    """Ready for JSON."""
    from scipy.sparse import csr_array, vstack

    parts = [cells[rows] for rows in blocks(len(cells), ROWS_AT_ONCE)]
    truth = vstack(
        [csr_array(block == Cell.POSITIVE.value, dtype=np.int32) for block in parts or [cells]],
        format="csr",
    )
    counts = truth.sum(axis=0)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    common = truth[:, order[:TAGS_PAIRED]]
    together = (common.T @ common).toarray()
    names = [tags[column] for column in order]
    return {
        "labels": int(counts.sum()),
        "clips_labelled": int(np.count_nonzero(np.diff(truth.indptr))),
        "known_cells": int(np.count_nonzero(cells)),
        "tag_count": len(names),
        "columns": len(tags),
        "tags": list(zip(names, counts[order[:TAGS_LISTED]].tolist(), strict=False)),
        "together": together[:TAGS_IN_GRID, :TAGS_IN_GRID].tolist(),
        "pairs": _closest_pairs(names, together),
    }


def _closest_pairs(names: list[str], together: NDArray) -> list[dict[str, Any]]:
    """By Jaccard's index: of the clips with either tag, the share with both."""
    first, second = np.nonzero(np.triu(together, 1) >= FEWEST_TOGETHER)
    both = together[first, second]
    either = together[first, first] + together[second, second] - both
    return [
        {
            "tags": [names[first[i]], names[second[i]]],
            "both": int(both[i]),
            "either": int(either[i]),
        }
        for i in np.lexsort((-both, -both / either))[:PAIRS_LISTED]
    ]
