"""The two sites' timings side by side, the slowest first, and which of them fail."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.interfaces.timings import Timing

MOST_MS, MOST_MS_FOR_HELP = 200, 300
HELP = "earmark --help"
HEADINGS = """\
      large site, ms    small site, ms          queries
     first     usual    first    usual    small    large"""


@dataclass(frozen=True)
class Row:
    small: Timing
    large: Timing

    @property
    def flags(self) -> list[str]:
        small, large = self.small, self.large
        flags = [f"FAILED: {fault}" for fault in dict.fromkeys([small.fault, large.fault]) if fault]
        if (most := self._most_ms()) and large.slower > most:
            flags.append(f"SLOW: over {most} ms")
        # Dealing is random, and its count varies from one try to the next.
        if small.queries and large.queries and min(large.queries) > max(small.queries):
            flags.append("GROWS: more queries on the large site")
        return flags

    def _most_ms(self) -> int | None:
        if self.large.name == HELP:
            return MOST_MS_FOR_HELP
        is_request = self.large.kind in ("page", "endpoint")
        return MOST_MS if is_request and not self.large.slow_on_purpose else None

    def line(self) -> str:
        small, large = self.small, self.large
        times = (_number(ms) for ms in (large.first, large.usual, small.first, small.usual))
        counts = (_number(min(one.queries, default=None)) for one in (small, large))
        notes = "".join(f"  [{note}]" for note in (*self.flags, large.slow_on_purpose) if note)
        return "{:>10}{:>10}{:>9}{:>9}{:>9}{:>9}  ".format(*times, *counts) + large.name + notes


def rows_of(small: Sequence[Timing], large: Sequence[Timing]) -> list[Row]:
    rows = [Row(*pair) for pair in zip(small, large, strict=True)]
    return sorted(rows, key=lambda row: -max(row.small.slower, row.large.slower))


def as_text(rows: Sequence[Row], not_timed: Mapping[str, str]) -> Iterator[str]:
    yield HEADINGS
    yield from (row.line() for row in rows)
    yield "\nNot timed:"
    yield from (f"  {name}: {reason}" for name, reason in not_timed.items())
    flagged = [row for row in rows if row.flags]
    yield f"\n{len(rows)} cases, {len(flagged)} flagged."
    yield from (f"  {row.large.name}: {'; '.join(row.flags)}" for row in flagged)


def as_json(rows: Sequence[Row], not_timed: Mapping[str, str]) -> dict[str, Any]:
    cases = [
        {
            "name": row.large.name,
            "kind": row.large.kind,
            "small": row.small.as_json(),
            "large": row.large.as_json(),
            "slow_on_purpose": row.large.slow_on_purpose,
            "flags": row.flags,
        }
        for row in rows
    ]
    return {"cases": cases, "flagged": sum(bool(r.flags) for r in rows), "not_timed": not_timed}


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}"
