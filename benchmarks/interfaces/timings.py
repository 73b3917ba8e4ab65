"""What is measured of one case on one site."""

from dataclasses import dataclass, field
from statistics import median
from typing import Any


class WrongAnswer(Exception):
    """A case did not get the answer that it set out to time."""


@dataclass
class Timing:
    # "page", "endpoint", "socket" or "command".
    kind: str
    name: str
    # For each try, in order. Only requests have the last two.
    ms: list[float] = field(default_factory=list)
    cpu_ms: list[float] = field(default_factory=list)
    queries: list[int] = field(default_factory=list)
    fault: str = ""
    # Why the limit on time does not apply.
    slow_on_purpose: str = ""

    @property
    def first(self) -> float | None:
        return self.ms[0] if self.ms else None

    @property
    def usual(self) -> float | None:
        return median(self.ms[1:]) if self.ms[1:] else None

    @property
    def slower(self) -> float:
        return max(self.first or 0, self.usual or 0)

    def as_json(self) -> dict[str, Any]:
        return {
            "first_ms": self.first and round(self.first, 1),
            "usual_ms": self.usual and round(self.usual, 1),
            "cpu_ms": self.cpu_ms,
            "queries": self.queries,
        }


def insist(condition: object, otherwise: str) -> None:
    if not condition:
        raise WrongAnswer(otherwise)
