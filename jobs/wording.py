"""Small pieces of sentences."""


def counted(count: int, noun: str) -> str:
    """Such as "1 clip" or "1,200 more clips"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
