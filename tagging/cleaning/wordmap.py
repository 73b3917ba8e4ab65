"""Read what people type as statements about tags: "slow pinao, no drums" is three of them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.resources import files

from tagging.cleaning.contact import holds_contact
from tagging.cleaning.lexicon import Lexicon, Meaning, Reading, Role
from tagging.cleaning.spelling import Speller
from tagging.cleaning.text import normalise
from tagging.cleaning.wordfile import WordFile

__all__ = ["Reading", "WordMap", "check_edits", "shipped_word_map"]

CACHED_TEXTS = 50_000

# A negation ends with its clause: "no, piano" says that there is a piano.
_CLAUSE_END = re.compile(r"[,;!?()\u3001\uff0c\u060c]|\.(?:\s|\.)|\s-+\s")
# "No drums or bass" denies both; "no drums and bass" is left with the nearer one.
_ALTERNATIVE = "or"


class WordMap:
    def __init__(self, file: WordFile, edited: Iterable[str] = ()) -> None:
        # The terms whose meaning an admin chose, which no other shipped list overrules.
        self.edited = frozenset(edited)
        self._lexicon = Lexicon(file)
        self._speller = Speller(self._lexicon.meanings)
        self._longest_term = max((len(term.split()) for term in self._lexicon.meanings), default=1)
        self._cached_read = lru_cache(CACHED_TEXTS)(self._read)

    def read(self, text: str) -> tuple[Reading, ...]:
        """The tags that `text` states, in order. Chat states none; unknown words are a tag."""
        return self._cached_read(text)

    def concept(self, name: str) -> Reading | None:
        """What a tagger's or a source's tag name means, if that is exactly one reading."""
        readings = self.read(name)
        return readings[0] if len(readings) == 1 else None

    def echoes(self, shown: Iterable[str]) -> frozenset[Reading]:
        """What a player would only be repeating. To contradict the partner is no echo."""
        return frozenset(reading for text in shown for reading in self.read(text))

    def knows(self, tag: str) -> bool:
        return tag in self._lexicon.meanings

    def meanings(self) -> dict[str, Meaning]:
        """Every term that it lists, and what that states or does."""
        return dict(self._lexicon.meanings)

    def synonyms(self) -> dict[str, str]:
        """Each term that states exactly one tag, and that tag."""
        return {
            term: meaning[0].tag
            for term, meaning in self._lexicon.meanings.items()
            if not isinstance(meaning, Role) and len(meaning) == 1 and meaning[0].positive
        }

    def role_of(self, term: str) -> Role | None:
        meaning = self._lexicon.meanings.get(term)
        return meaning if isinstance(meaning, Role) else None

    def hints(self, tag: str) -> tuple[Reading, ...]:
        """What tends to go with `tag`. Too weak for datasets: only partners use these."""
        return self._lexicon.hints.get(tag, ())

    def is_sound(self, tag: str) -> bool:
        """Whether `tag` is a thing that is heard ("no drums"), not a quality ("not fast")."""
        return tag in self._lexicon.sounds

    def _read(self, text: str) -> tuple[Reading, ...]:
        if holds_contact(text):
            return ()
        clauses = (self._terms(normalise(clause)) for clause in _CLAUSE_END.split(text))
        return tuple(dict.fromkeys(found for terms in clauses for found in self._state(terms)))

    def _terms(self, clause: str) -> list[tuple[str, Meaning]]:
        """The clause cut into terms. Unknown words side by side are one: "dog bark"."""
        terms: list[tuple[str, Meaning]] = []
        open_phrase: int | None = None
        for term, meaning in self._longest_matches(clause):
            if meaning is None:
                # Fillers between unknown words belong to the phrase: "lord of the rings".
                open_phrase = len(terms) if open_phrase is None else open_phrase
                phrase = " ".join([*(earlier for earlier, _ in terms[open_phrase:]), term])
                terms[open_phrase:] = [(phrase, (Reading(phrase),))]
            else:
                terms.append((term, meaning))
                if meaning is not Role.FILLER or term == _ALTERNATIVE:
                    open_phrase = None
        return terms

    def _longest_matches(self, clause: str) -> Iterator[tuple[str, Meaning | None]]:
        meanings = self._lexicon.meanings
        words = " ".join(map(self._speller.corrected, clause.split())).split()
        while words:
            lengths = range(min(len(words), self._longest_term), 1, -1)
            length = next((n for n in lengths if " ".join(words[:n]) in meanings), 1)
            term, words = " ".join(words[:length]), words[length:]
            # An emoji that the map does not list is a reaction, not a description.
            yield term, meanings.get(term, None if any(map(str.isalnum, term)) else Role.CHAT)

    def _state(self, terms: list[tuple[str, Meaning]]) -> list[Reading]:
        """Apply each negation to the term that it governs."""
        readings: list[Reading] = []
        negating = just_denied = False
        for term, meaning in terms:
            if isinstance(meaning, Role):
                if meaning is not Role.FILLER:
                    negating = meaning is Role.NEGATION
                elif term == _ALTERNATIVE:
                    negating = negating or just_denied
                just_denied = False
            elif negating:
                # "Not a cappella" does not say which of the phrase's parts is untrue.
                denied = meaning[0] if len(meaning) == 1 else Reading(term)
                readings.append(denied.negated())
                negating, just_denied = False, True
            elif just_denied and not readings[-1].positive and not self.is_sound(readings[-1].tag):
                # "No heavy drums" says neither that it is light nor that there are drums.
                readings[-1] = Reading(f"{readings[-1].tag} {term}", positive=False)
            else:
                readings.extend(meaning)
                just_denied = False
        return readings


@lru_cache(maxsize=4)
def shipped_word_map(extra_toml: str = "") -> WordMap:
    """The map that comes with Earmark, with an admin's TOML laid over it.

    The admin's word wins a clash: a later release may ship a word that they had already placed.
    """
    shipped = _shipped_file()
    edits = WordFile.parse(extra_toml).overruling(shipped)
    synonyms = (term for tag, terms in edits.synonyms.items() for term in (tag, *terms))
    return WordMap(shipped.overlaid(edits), [*edits.forget, *edits.chat, *edits.phrases, *synonyms])


def check_edits(toml: str) -> None:
    """For new edits, in which a clash with a shipped word is more likely a slip."""
    Lexicon(_shipped_file().overlaid(WordFile.parse(toml)))


def _shipped_file() -> WordFile:
    return WordFile.parse((files(__package__) / "words.toml").read_text(encoding="utf-8"))
