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


# Just large enough to be dealt by sampling and to have intervals, as the large one is. Its lists of
# taggers, jobs and flagged players fill less than a page, so a query for each row shows as growth.
SMALL = Size("small", 2_500, 50_000, 200, 20, 2, 4, 6, 5)
LARGE = Size("large", 250_000, 5_000_000, 50_000, 200, 30, 270, 200, 3_000)
