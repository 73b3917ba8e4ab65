"""A benchmark as its page and the API show it: sizes and rules, and no label."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest

from accounts.models import User
from evaluation.benchmarks.downloading import withheld_audio
from evaluation.models import Benchmark
from evaluation.sandbox.availability import why_unavailable
from tagging.models import Split


@dataclass(frozen=True)
class Description:
    id: int
    name: str
    is_open: bool
    opened_at: datetime
    closed_at: datetime | None
    released: bool
    simulated: bool
    tags: list[str]
    # How many are in train, validation, and the public and private parts of test.
    clips: dict[str, int]
    # The collections whose audio the download lacks.
    withheld_audio: list[str]
    daily_quota: int
    most_megabytes: int
    most_minutes: float
    memory_megabytes: int
    # Why models and programs are refused, or "".
    no_sandbox: str


def describe(benchmark: Benchmark, viewer: User | None) -> Description:
    dataset = benchmark.dataset
    splits = dataset.summary["splits"]
    return Description(
        id=benchmark.pk,
        name=str(benchmark),
        is_open=benchmark.is_open,
        opened_at=benchmark.opened_at,
        closed_at=benchmark.closed_at,
        released=dataset.released_at is not None,
        simulated=dataset.simulated,
        tags=benchmark.tags,
        clips={
            "train": splits[Split.TRAIN],
            "validation": splits[Split.VALIDATION],
            "public": len(benchmark.public_clips),
            "private": len(benchmark.private_clips),
        },
        withheld_audio=[one.name for one in withheld_audio(benchmark, viewer)],
        daily_quota=benchmark.daily_quota,
        most_megabytes=benchmark.most_megabytes,
        most_minutes=benchmark.most_minutes,
        memory_megabytes=benchmark.memory_megabytes,
        no_sandbox=why_unavailable(),
    )


def site_of(request: HttpRequest) -> str:
    """The address that this researcher reached the site at, for the commands that they copy."""
    return request.build_absolute_uri("/").removesuffix("/")
