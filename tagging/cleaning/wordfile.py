"""The word map's TOML format, and how an admin's file is laid over the shipped one."""

import itertools
import re
import tomllib
from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from jobs.errors import Refusal
from jobs.versions import without_version
from tagging.cleaning.text import normalise

FORMAT = 1
MAX_SPELLINGS = 500


def spellings(pattern: str) -> list[str]:
    """Normalised words, with braces expanded as in a shell: "drum{,s}" is drum and drums."""
    parts = re.split(r"\{([^{}]*)\}", pattern)
    choices = [part.split(",") if index % 2 else [part] for index, part in enumerate(parts)]
    texts = list(map("".join, itertools.islice(itertools.product(*choices), MAX_SPELLINGS + 1)))
    if len(texts) > MAX_SPELLINGS:
        raise ValueError(f"{pattern!r} stands for more than {MAX_SPELLINGS} spellings")
    if any("{" in text or "}" in text for text in texts):
        raise ValueError(f"the braces in {pattern!r} do not pair up")
    words = list(map(normalise, texts))
    if not all(words):
        raise ValueError(f"{pattern!r} holds no word")
    return words


def _expand_list(patterns: list[str]) -> list[str]:
    return [word for pattern in patterns for word in spellings(pattern)]


def _expand_keys(table: dict[str, list[str]]) -> dict[str, list[str]]:
    expanded: dict[str, list[str]] = {}
    for pattern, words in table.items():
        for key in spellings(pattern):
            expanded.setdefault(key, []).extend(words)
    return expanded


Words = Annotated[list[str], AfterValidator(_expand_list)]
Table = Annotated[dict[str, Words], AfterValidator(_expand_keys)]


class WordFile(BaseModel):
    """One file's sections, every word normalised. docs/words.md says what each is for."""

    model_config = ConfigDict(extra="forbid")

    forget: Words = []
    chat: Words = []
    fillers: Words = []
    negations: Words = []
    sounds: Words = []
    synonyms: Table = {}
    phrases: Table = {}
    hints: Table = {}

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate(without_version("The word map", tomllib.loads(text), FORMAT))
        except Refusal:
            raise  # it is a ValueError too
        except ValidationError as error:
            raise Refusal(_first_fault(error)) from error
        except (ValueError, RecursionError) as error:
            raise Refusal(f"The word map is not valid TOML: {error}.") from error

    def listings(self) -> Iterator[tuple[str, str]]:
        """Each term that is given a meaning, with the list that gives it."""
        groups = {"chat": self.chat, "fillers": self.fillers, "negations": self.negations}
        groups["phrases"] = list(self.phrases)
        groups |= {f"the synonyms of {tag!r}": [tag, *rest] for tag, rest in self.synonyms.items()}
        return ((term, group) for group, terms in groups.items() for term in terms)

    def overruling(self, shipped: Self) -> Self:
        """These edits, forgetting any of their words that `shipped` lists somewhere else."""
        homes = dict(shipped.listings())
        moved = [term for term, group in self.listings() if homes.get(term, group) != group]
        return self.model_copy(update={"forget": [*self.forget, *moved]})

    def overlaid(self, edits: Self) -> Self:
        """Lists and synonym groups grow; a phrase or a word's hints are replaced."""
        forgotten = set(edits.forget)

        def kept(words: list[str]) -> list[str]:
            return [word for word in words if word not in forgotten]

        def kept_keys(table: dict[str, list[str]]) -> dict[str, list[str]]:
            return {key: table[key] for key in kept(list(table))}

        synonyms = {tag: kept(words) for tag, words in kept_keys(self.synonyms).items()}
        for tag, words in edits.synonyms.items():
            synonyms[tag] = synonyms.get(tag, []) + words
        return self.model_construct(
            forget=edits.forget,
            chat=kept(self.chat) + edits.chat,
            fillers=kept(self.fillers) + edits.fillers,
            negations=kept(self.negations) + edits.negations,
            sounds=kept(self.sounds) + edits.sounds,
            synonyms=synonyms,
            phrases=kept_keys(self.phrases) | edits.phrases,
            hints=kept_keys(self.hints) | edits.hints,
        )


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(part for part in fault["loc"] if isinstance(part, str))
    match fault["type"]:
        case "extra_forbidden":
            sections = ", ".join(WordFile.model_fields)
            return f"The word map has no section called {place!r}; it has {sections}."
        case "value_error":
            return f"In the word map's {place}, {fault['ctx']['error']}."
        case "dict_type":
            return f"The word map's {place} must be a table, headed [{place}]."
        case _:
            return f"The word map's {place} must be a list of words in quotes."
