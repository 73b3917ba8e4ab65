"""A word file turned into look-up tables: what each term means and what each tag suggests."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from jobs.errors import Refusal
from tagging.cleaning.wordfile import WordFile


@dataclass(frozen=True, slots=True)
class Reading:
    """One statement: this tag applies, or it does not."""

    tag: str
    positive: bool = True

    def negated(self) -> "Reading":
        return Reading(self.tag, not self.positive)


class Role(Enum):
    """What a term does when it names no tag. The values are the word file's sections."""

    CHAT = "chat"
    FILLER = "fillers"
    NEGATION = "negations"


Meaning = Role | tuple[Reading, ...]


class Lexicon:
    def __init__(self, file: WordFile) -> None:
        _refuse_double_listings(file)
        self._phrases = file.phrases
        self.meanings: dict[str, Meaning] = {
            term: role for role in Role for term in getattr(file, role.value)
        }
        for tag, synonyms in file.synonyms.items():
            self.meanings |= dict.fromkeys([tag, *synonyms], (Reading(tag),))
        for phrase in file.phrases:
            self.meanings[phrase] = self._resolve(phrase)
        # A forgotten word stands for itself, so that no spelling rule brings its old meaning back.
        for term in file.forget:
            self.meanings.setdefault(term, (Reading(term),))

        self.sounds = frozenset(reading.tag for reading in self._resolve_all(file.sounds))
        self.hints: dict[str, tuple[Reading, ...]] = {}
        for term, hinted in file.hints.items():
            # A word that an admin has since made chat, or a longer phrase, has no tag to hint for.
            match self._resolve(term):
                case (Reading(tag, True),):
                    self.hints[tag] = self._resolve_all(hinted)

    def _resolve_all(self, terms: Iterable[str], path: tuple[str, ...] = ()) -> tuple[Reading, ...]:
        readings = (reading for term in terms for reading in self._resolve(term, path))
        return tuple(dict.fromkeys(readings))

    def _resolve(self, term: str, path: tuple[str, ...] = ()) -> tuple[Reading, ...]:
        """What a term in the file stands for. One that is new becomes a tag of its own."""
        if term in path:
            circle = " to ".join(map(repr, (*path[path.index(term) :], term)))
            raise Refusal(f"The word map's phrases form a cycle, from {circle}.")
        if term in self._phrases and term not in self.meanings:
            return self._resolve_all(self._phrases[term], (*path, term))
        first, _, rest = term.partition(" ")
        if first in ("no", "not") and rest and term not in self.meanings:
            return tuple(reading.negated() for reading in self._resolve(rest, path))
        meaning = self.meanings.setdefault(term, (Reading(term),))
        return () if isinstance(meaning, Role) else meaning


def _refuse_double_listings(file: WordFile) -> None:
    homes: dict[str, str] = {}
    for term, group in file.listings():
        if homes.setdefault(term, group) != group:
            raise Refusal(
                f"The word map lists {term!r} in both {homes[term]} and {group}; "
                "to move a shipped word, also list it under forget."
            )
