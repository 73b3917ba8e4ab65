from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    name: str
    clips: int
    annotations: int
    players: int
    # Of the newest dataset version.
    tags: int
    # Trained here, and submitted.
    taggers: int
    submissions: int
    participants: int
    jobs: int


# Its lists fill less than a page, so a query for each row shows as growth.
SMALL = Size("small", 500, 10_000, 100, 20, 2, 4, 6, 5)
LARGE = Size("large", 250_000, 5_000_000, 50_000, 200, 30, 270, 200, 3_000)
