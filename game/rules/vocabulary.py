"""A survey's vocabulary, and the text in which an admin writes one."""

from dataclasses import dataclass
from functools import lru_cache

from jobs.errors import Refusal
from tagging.cleaning.text import checked_tag, normalise, tag_key

MOST_WORDS = 300
MOST_STEPS = 7
LONGEST_QUESTION = 200
TICK = ("no", "yes")
SEPARATOR = "---"


@dataclass(frozen=True)
class Category:
    name: str
    question: str
    # From "does not fit" to "fits", evenly spaced.
    scale: tuple[str, ...]
    words: tuple[str, ...]

    def text_of(self, word: str) -> str:
        """As an annotation holds it, and as imported tags with categories are written."""
        return f"{self.name}{SEPARATOR}{word}"

    def value_of(self, step: int) -> float:
        return step / (len(self.scale) - 1)

    def step_of(self, value: float) -> int:
        return round(value * (len(self.scale) - 1))


@lru_cache(maxsize=32)
def read_vocabulary(text: str) -> tuple[Category, ...]:
    """The categories of `text`, or a Refusal that names the line at fault."""
    drafts: list[_Draft] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            if line.startswith("[") and line.endswith("]"):
                drafts.append(_Draft(line[1:-1], drafts))
            elif line and not line.startswith("#"):
                if not drafts:
                    raise Refusal("Start with a category's name in brackets, such as [genre].")
                drafts[-1].read(line)
        except Refusal as refusal:
            raise Refusal(f"Line {number}: {refusal}") from None
    if not 0 < sum(len(draft.words) for draft in drafts) <= MOST_WORDS:
        raise Refusal(f"A vocabulary needs 1 to {MOST_WORDS} words.")
    return tuple(draft.finish() for draft in drafts)


class _Draft:
    def __init__(self, name: str, earlier: list["_Draft"]) -> None:
        self.name = _checked_word(name)
        _refuse_repeats([*(draft.name for draft in earlier), self.name])
        self.question = "Which of these fit?"
        self.scale: tuple[str, ...] = TICK
        self.words: list[str] = []

    def read(self, line: str) -> None:
        key, _, value = (part.strip() for part in line.partition(":"))
        items = [item for item in value.split(",") if item.strip()]
        match key.lower():
            case "question":
                if not 0 < len(value) <= LONGEST_QUESTION:
                    raise Refusal(f"A question needs 1 to {LONGEST_QUESTION} characters.")
                self.question = value
            case "scale":
                if not 2 <= len(items) <= MOST_STEPS:
                    raise Refusal(f"A scale needs 2 to {MOST_STEPS} steps, from no to yes.")
                self.scale = tuple(map(checked_tag, items))
                _refuse_repeats(list(self.scale))
            case "words":
                self.words += map(_checked_word, items)
                _refuse_repeats(self.words)
            case _:
                raise Refusal('Start the line with "words:", "scale:" or "question:".')

    def finish(self) -> Category:
        if not self.words:
            raise Refusal(f'The category {self.name!r} needs a line such as "words: rock, jazz".')
        return Category(self.name, self.question, self.scale, tuple(self.words))


def _checked_word(text: str) -> str:
    word = checked_tag(text)
    # A table of clips separates tags with semicolons.
    if not normalise(word) or SEPARATOR in word or ";" in word or word != word.strip("-"):
        raise Refusal(
            f"{word!r} needs a letter or digit, no ; or {SEPARATOR}, and no hyphen at either end."
        )
    return word


def _refuse_repeats(names: list[str]) -> None:
    seen = set()
    for name in names:
        if (key := tag_key(name)) in seen:
            raise Refusal(f"{name!r} is listed twice.")
        seen.add(key)
