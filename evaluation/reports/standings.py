"""Several taggers in order, on one part of one dataset version."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from django.db.models import QuerySet

from evaluation.benchmarks.parts import Part
from evaluation.measures.results import COARSE_DECIMALS
from evaluation.models import PartSummary, Report
from evaluation.reports.sight import Sight
from evaluation.statistics.estimates import Scores
from evaluation.statistics.ranks import paired_ranks, shared_ranks
from tagging.models import Tagger

PENDING = "still being measured"


@dataclass(frozen=True)
class Standing:
    report: Report
    # As the viewer may see them.
    scores: Scores
    # ROC-AUC's, which only `Sight.difference` and ranks may read. Empty until it is measured.
    replicates: bytes = b""
    code_version: str = ""
    rank: int | None = None
    tied: bool = False


def listed(reports: QuerySet[Report]) -> list[Report]:
    """With their taggers, and without what is bulky."""
    bulky = ("tagger__vocabulary", "tagger__thresholds", "tagger__parameters")
    return list(reports.select_related("tagger").defer(*bulky).order_by("tagger"))


def summaries(dataset_id: int, part: Part) -> QuerySet[PartSummary]:
    return PartSummary.objects.filter(report__dataset=dataset_id, part=part)


def unranked(reports: Sequence[Report], sight: Sight, part: Part) -> list[Standing]:
    if not reports:
        return []
    found = {
        pk: (sight.scores(scores), bytes(replicates), version)
        for pk, scores, replicates, version in summaries(reports[0].dataset_id, part).values_list(
            "report", "scores", "replicates", "code_version"
        )
    }
    waiting = (Scores(missing=PENDING), b"", "")
    return [Standing(report, *found.get(report.pk, waiting)) for report in reports]


def on_the_board(sight: Sight) -> Callable[[Tagger], bool]:
    """Whether a tagger is ranked. One that is not can have no effect on those that are."""
    benchmark = sight.benchmark
    finalists = None if not benchmark or benchmark.is_open else set(benchmark.finalists)
    return lambda tagger: not tagger.is_private and (finalists is None or tagger.pk in finalists)


def ranked(standings: Sequence[Standing], is_ranked: Callable[[Tagger], bool]) -> list[Standing]:
    """Best first, by ROC-AUC as it is shown: a finer order would tell what rounding hides."""
    ordered = sorted(standings, key=_best_first)
    racing = [one for one in ordered if one.scores.roc_auc and is_ranked(one.report.tagger)]
    if all(one.replicates for one in racing):
        found = _paired_ranks(tuple(one.replicates for one in racing))
    else:
        found = shared_ranks([one.scores.roc_auc for one in racing])
    # Nor does a line part two figures that look the same.
    ranks, rank = {}, 1
    for place, one in enumerate(racing):
        is_lower = place and _shown(one) < _shown(racing[place - 1])
        if is_lower and found[place] == place + 1:
            rank = place + 1
        ranks[one.report.pk] = rank
    sharing = Counter(ranks.values())
    return [
        replace(one, rank=own, tied=sharing[own] > 1) if (own := ranks.get(one.report.pk)) else one
        for one in ordered
    ]


def unpacked(numbers: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(numbers, "<f8")


# Every open leaderboard asks again every few seconds.
@lru_cache(maxsize=8)
def _paired_ranks(replicates: tuple[bytes, ...]) -> list[int | None]:
    return paired_ranks([unpacked(row) for row in replicates])


def _shown(standing: Standing) -> float:
    estimate = standing.scores.roc_auc
    return round(estimate.value, COARSE_DECIMALS) if estimate else -1


def _best_first(standing: Standing) -> tuple[float, int]:
    return -_shown(standing), standing.report.tagger_id
