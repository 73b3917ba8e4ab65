"""A chart as strokes, dots and words, so that the page's and the paper's are alike."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from evaluation.statistics.estimates import Estimate

# In points, from the top left. A caption goes below the chart.
WIDTH, HEIGHT = 340, 280
LEFT, RIGHT, TOP, BOTTOM = 46, 328, 26, 240
TYPE, ROW_TYPE, SMALL_TYPE = 11, 9, 7
ROW_HEIGHT, BAR_ROOM = 16, 230
# Of a letter, as a share of its size. A little over the mean, since no font is at hand.
LETTER_WIDTH = 0.62

Point = tuple[float, float]


@dataclass(frozen=True)
class Line:
    name: str
    points: tuple[Point, ...]
    ink: str


@dataclass(frozen=True)
class Spot:
    """It has a bar along each of its intervals that has any width."""

    name: str
    x: Estimate
    y: Estimate
    ink: str
    labelled: bool = False


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: tuple[Line, ...] = ()
    spots: tuple[Spot, ...] = ()


@dataclass(frozen=True)
class Intervals:
    """One figure to a row, each with a bar along its interval."""

    title: str
    x_label: str
    rows: tuple[tuple[str, Estimate], ...]
    chance: float | None = None


Chart = Plot | Intervals


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    ink: str
    width: float = 1


@dataclass(frozen=True)
class Dot:
    at: Point
    ink: str
    name: str
    radius: float = 3.5


@dataclass(frozen=True)
class Words:
    at: Point
    text: str
    anchor: str = "middle"
    ink: str = "quiet"
    size: int = TYPE
    angle: int = 0


Mark = Stroke | Dot | Words


def laid_out(chart: Chart, caption: str) -> tuple[list[Mark], int, int]:
    """Its marks, width and height."""
    if isinstance(chart, Plot):
        marks, width, height = list(_plot_marks(chart)), WIDTH, HEIGHT
    else:
        left = 12 + round(LETTER_WIDTH * ROW_TYPE * max(len(name) for name, _ in chart.rows))
        bottom = 6 + ROW_HEIGHT * len(chart.rows)
        width, height = max(WIDTH, left + BAR_ROOM), bottom + HEIGHT - BOTTOM
        marks = list(_interval_marks(chart, left, width - 14, bottom))
    lines = textwrap.wrap(caption, 80)
    marks += [
        Words((6, height + 8 + 9 * at), line, "start", size=SMALL_TYPE)
        for at, line in enumerate(lines)
    ]
    return marks, width, height + 12 * len(lines)


def _interval_marks(chart: Intervals, left: int, right: int, bottom: int) -> Iterator[Mark]:
    ends = [end for _, one in chart.rows for end in (one.low, one.high)]
    ticks = _ticks(ends if chart.chance is None else [*ends, chart.chance])

    def place(value: float) -> float:
        return _along(ticks, value, left, right)

    for tick in ticks:
        x = place(tick)
        yield from (Stroke(((x, 4), (x, bottom)), "faint"), Words((x, bottom + 15), f"{tick:g}"))
    label = chart.x_label
    if chart.chance is not None:
        yield Stroke(((place(chart.chance), 4), (place(chart.chance), bottom)), "quiet")
        label += f" (chance is {chart.chance:g})"
    yield Words(((left + right) / 2, bottom + 33), label)
    for row, (name, one) in enumerate(chart.rows):
        y = 5 + ROW_HEIGHT * (row + 0.5)
        yield Words((left - 8, y + 3), name, "end", size=ROW_TYPE)
        yield Stroke(((place(one.low), y), (place(one.high), y)), "main", 1.6)
        yield Dot((place(one.value), y), "main", f"{name}: {one.value:.3f}", 3)


def _plot_marks(plot: Plot) -> Iterator[Mark]:
    drawn = [point for line in plot.lines for point in line.points]
    drawn += [
        end for one in plot.spots for end in ((one.x.low, one.y.low), (one.x.high, one.y.high))
    ]
    if not plot.spots:  # curves are read against the whole square
        drawn += [(0, 0), (1, 1)]
    across, up = (_ticks([point[axis] for point in drawn]) for axis in (0, 1))

    def place(x: float, y: float) -> Point:
        return _along(across, x, LEFT, RIGHT), _along(up, y, BOTTOM, TOP)

    for tick in across:
        x = place(tick, 0)[0]
        yield from (Stroke(((x, TOP), (x, BOTTOM)), "faint"), Words((x, BOTTOM + 15), f"{tick:g}"))
    for tick in up:
        y = place(0, tick)[1]
        yield Stroke(((LEFT, y), (RIGHT, y)), "faint")
        yield Words((LEFT - 5, y + 4), f"{tick:g}", "end")
    yield Words(((LEFT + RIGHT) / 2, HEIGHT - 7), plot.x_label)
    yield Words((12, (TOP + BOTTOM) / 2), plot.y_label, angle=90)

    for line in reversed(plot.lines):
        points = tuple(place(*point) for point in line.points)
        yield Stroke(points, line.ink, 1 if line.ink == "quiet" else 2.2)
    key = float(LEFT)
    for line in plot.lines:
        yield Stroke(((key, 11), (key + 12, 11)), line.ink, 2)
        yield Words((key + 16, 15), line.name, "start")
        key += 28 + 6 * len(line.name)

    for spot in plot.spots:
        x, y = place(spot.x.value, spot.y.value)
        if spot.x.low < spot.x.high:
            yield Stroke(
                (place(spot.x.low, spot.y.value), place(spot.x.high, spot.y.value)), spot.ink
            )
        if spot.y.low < spot.y.high:
            yield Stroke(
                (place(spot.x.value, spot.y.low), place(spot.x.value, spot.y.high)), spot.ink
            )
        yield Dot((x, y), spot.ink, spot.name)
        if spot.labelled:
            name = spot.name if len(spot.name) <= 20 else f"{spot.name[:19]}…"
            is_left = x < (LEFT + RIGHT) / 2
            at = (x + 6 if is_left else x - 6, y - 6)
            yield Words(at, name, "start" if is_left else "end", spot.ink)


def _ticks(values: list[float]) -> list[float]:
    """At most seven round numbers that span them."""
    low, high = min(values), max(values)
    span = max(high - low, 0.05)
    unit = 10.0 ** math.floor(math.log10(span / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if span / (unit * times) <= 5.001)
    first = math.floor(low / step + 1e-9)
    last = max(math.ceil(high / step - 1e-9), first + 1)
    return [round(number * step, 6) for number in range(first, last + 1)]


def _along(ticks: list[float], value: float, start: float, end: float) -> float:
    return round(start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)
