"""From measures as functions of bootstrap weights to figures with intervals."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evaluation.measures.results import Figure
from evaluation.statistics.bootstrap import FEWEST_GROUPS, resample
from evaluation.statistics.estimates import shortfall
from jobs import batching

CLIPS_AT_ONCE = 4096
REPLICATE_DECIMALS = 8

# What a figure is of, such as `ALL` or one tag, and its measure.
Key = tuple[Hashable, str]
ALL = "all"


@dataclass(frozen=True)
class Basis:
    """What a figure rests on. With an `n` of 0 it has no value, and `reason` says why."""

    n: int
    # How many artists bear on it.
    groups: int
    undefined: int = 0
    reason: str = ""
    # The hints that `resample` takes.
    support: float = np.nan
    centre: float = np.nan


@dataclass(frozen=True)
class Family:
    """Measures that share work. `values(weights[groups, draws])` gives each one's draws."""

    bases: Mapping[Key, Basis]
    values: Callable[[np.ndarray], Mapping[Key, np.ndarray]]


def estimate(
    families: Sequence[Family], groups: int, *, missing: str = ""
) -> tuple[dict[Key, Figure], dict[Key, np.ndarray]]:
    """Each figure, and the replicates of those with an interval. With `missing`, none has one."""
    bases = {key: basis for family in families for key, basis in family.bases.items()}

    def statistic(weights: np.ndarray) -> np.ndarray:
        values = {key: row for family in families for key, row in family.values(weights).items()}
        nothing = np.full(weights.shape[1], np.nan)
        return np.array([values[key] if basis.n else nothing for key, basis in bases.items()])

    support, centre = np.array([(one.support, one.centre) for one in bases.values()]).T
    drawn = None if missing else resample(statistic, groups, support=support, centre=centre)
    values = drawn.value if drawn else statistic(np.ones((groups, 1)))[:, 0]
    figures, replicates = {}, {}
    for row, (key, basis) in enumerate(bases.items()):
        reason = basis.reason if basis.undefined or not basis.n else ""
        low = high = None
        if drawn and basis.n:
            if wanted := shortfall(artist=FEWEST_GROUPS - basis.groups):
                reason = wanted
            else:
                low, high = _number(drawn.low[row]), _number(drawn.high[row])
                replicates[key] = drawn.replicates[row]
        figures[key] = Figure(
            value=_number(values[row]),
            low=low,
            high=high,
            n=basis.n,
            undefined=basis.undefined,
            reason=reason,
        )
    return figures, replicates


def stored(replicates: np.ndarray) -> list[float | None]:
    return [None if np.isnan(x) else x for x in replicates.round(REPLICATE_DECIMALS).tolist()]


def blocks(clips: int) -> Iterator[slice]:
    """Rows in runs, so that no step holds a whole table of floats for long."""
    return batching.blocks(clips, CLIPS_AT_ONCE)


def totals(cells: np.ndarray, groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of each column of clips x columns, as columns x draws."""
    sums = np.zeros((cells.shape[1], weights.shape[1]))
    for rows in blocks(len(cells)):
        sums += cells[rows].T.astype(float) @ weights[groups[rows]]
    return sums


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """NaN where there is no whole."""
    return part / np.where(whole > 0, whole, np.nan)


def groups_among(groups: np.ndarray, cells: np.ndarray) -> int:
    """How many groups have one of these cells of clips x tags."""
    return len(np.unique(groups[cells.any(axis=1)]))


def _number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
