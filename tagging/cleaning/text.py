"""The one normaliser for tags, and the check on what a person may type as one."""

import re
import unicodedata

from jobs.errors import Refusal

MAX_TAG_LENGTH = 40

_PLAIN = re.compile("[a-z0-9]+(?: [a-z0-9]+)*")
# These sit inside a word ("80's", an emoji's variation selector), so they leave no gap.
_SILENT = re.compile("['`\u00b4\u2018\u2019\u02bc\ufe00-\ufe0f]")
# "C#" is another note than "C"; any other hash is punctuation.
_HASH = re.compile(r"(?<![a-g])#")
# These would reverse the text around the tag wherever it is shown.
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def normalise(text: str) -> str:
    """Case-folded words with one space between them: "Hip-Hop!" is "hip hop".

    Letters, digits and accents of any script are kept, and each emoji is a word.
    Punctuation alone gives the empty string.
    """
    if _PLAIN.fullmatch(text):
        return text
    folded = _fold(_SILENT.sub("", text))
    spaced = "".join(map(_spaced, _SILENT.sub("", folded)))
    # Taking a character out can leave a letter and an accent that now combine.
    return " ".join(_HASH.sub(" ", _fold(spaced)).split())


def tag_key(text: str) -> str:
    """What a tag is looked up by. One that is all punctuation has only itself."""
    return normalise(text) or text


def split_category(text: str) -> tuple[str, str]:
    """A source tag's category, if any, and its name: MTG-Jamendo writes "mood/theme---calm"."""
    category, _, name = text.rpartition("---")
    return (normalise(category), name.strip()) if normalise(name) else ("", text)


def checked_tag(text: str) -> str:
    """The trimmed text, if it is fit to store and to show to someone else."""
    tag = text.strip()
    if tag.isprintable() and 0 < len(tag) <= MAX_TAG_LENGTH:
        return tag
    if all(char.isspace() or unicodedata.category(char) == "Cf" for char in tag):
        raise Refusal("A tag cannot be empty.")
    if len(tag) > MAX_TAG_LENGTH:
        raise Refusal(f"A tag can be at most {MAX_TAG_LENGTH} characters long.")
    if any(unicodedata.category(char) == "Cs" for char in tag):
        raise Refusal("A tag cannot hold half of a character, such as a cut-off emoji.")
    if any(map(_is_control, tag)):
        raise Refusal("A tag cannot hold control characters or line breaks.")
    return tag


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def _spaced(char: str) -> str:
    category = unicodedata.category(char)
    if category[0] in "LMN" or char == "#":
        return char
    if char == "&":
        return " and "
    # An emoji newer than Python's Unicode tables is "unassigned".
    if category in ("So", "Cn"):
        return f" {char} "
    return "" if category == "Cf" else " "


def _is_control(char: str) -> bool:
    return (
        unicodedata.category(char) in ("Cc", "Zl", "Zp")
        or unicodedata.bidirectional(char) in _DIRECTION_CONTROLS
    )
