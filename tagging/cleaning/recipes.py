"""A recipe: every choice between what was said and a dataset's table, in the order they apply."""

from typing import Literal

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, field_validator

from jobs.errors import Refusal
from jobs.versions import FIRST_FORMAT, check_format
from tagging.cleaning.text import tag_key

FORMAT = 1

# Who spoke: people who played here, listeners in an imported survey, sources' complete lists,
# people who tagged on a social site, and words mined from documents.
Voice = Literal["players", "listeners", "lists", "social", "documents"]
EVERY_VOICE: tuple[Voice, ...] = ("players", "listeners", "lists", "social", "documents")


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Words(Step):
    """Which texts are one tag, and which are none."""

    # Also clean the names that a source chose for its own tags, which otherwise stay as written.
    clean_sources: bool = False
    # Categories, such as "opinion", whose tags are left out.
    drop: tuple[str, ...] = ("personal", "opinion", "chat")
    # A source's complete list was chosen with care, so `drop` spares it unless this is set.
    drop_from_lists: bool = False
    drop_tags: tuple[str, ...] = ()
    # Tags that stay whatever their category, under their own names.
    keep_tags: tuple[str, ...] = ()
    # Each tag, with the other texts that mean it.
    merge: dict[str, tuple[str, ...]] = {}
    # Each category, with tags to put in it.
    categories: dict[str, tuple[str, ...]] = {}

    @field_validator("merge")
    @classmethod
    def _is_unambiguous(cls, merge: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        _merged_into(merge)
        return merge

    def merged_into(self) -> dict[str, str]:
        """The tag that each text of `merge` ends up as, by the text's key."""
        return _merged_into(self.merge)

    def for_lists(self) -> "Words":
        """What to give `name_tags` with the tags of a source's complete lists."""
        return self if self.drop_from_lists else self.model_copy(update={"drop": ()})


def _merged_into(merge: dict[str, tuple[str, ...]]) -> dict[str, str]:
    into: dict[str, str] = {}
    for tag, texts in merge.items():
        if not (tag.strip() and tag.isprintable()):
            raise ValueError(f"cannot make a tag named {tag!r}")
        for text in texts:
            if tag_key(text) != tag_key(tag) and into.setdefault(tag_key(text), tag) != tag:
                raise ValueError(f"lists {text!r} under both {into[tag_key(text)]!r} and {tag!r}")
    ends = {}
    for start in merge:
        path, tag = {tag_key(start)}, start
        while onward := into.get(tag_key(tag)):
            if tag_key(tag := onward) in path:
                raise ValueError(f"leads from {tag!r} back to itself")
            path.add(tag_key(tag))
        ends[tag_key(start)] = tag
    return ends | {key: ends[tag_key(tag)] for key, tag in into.items()}


class Agreement(Step):
    """How much agreement turns what people said into a label."""

    # "count" also needs more yeses than noes; "share" does not, so that a third can be enough.
    method: Literal["count", "share", "reliability"] = "count"
    # How many people must say a thing, yes or no.
    people: int = Field(default=2, ge=1)
    # The least share of a tag's listeners who must say it.
    share: float = Field(default=0.2, ge=0, le=1)
    # How many listeners, none of whom said a tag, make it an assumed negative.
    enough_listeners: int = Field(default=2, ge=1)
    voices: tuple[Voice, ...] = Field(default=EVERY_VOICE, min_length=1)


class Vocabulary(Step):
    method: Literal["all", "popularity", "searches", "audio"] = "all"
    size: int = Field(default=50, ge=1)
    # A tag with fewer positives is left out, by any method.
    least_clips: int = Field(default=0, ge=0)


class Balance(Step):
    """What keeps popular tags and artists from crowding out the rest."""

    method: Literal["none", "tf-idf", "top-artists", "b-matching"] = "none"
    artists_per_tag: int = Field(default=10, ge=1)
    tags_per_clip: int = Field(default=5, ge=1)


class Targets(Step):
    kind: Literal["binary", "three-class", "continuous"] = "binary"


class Splits(Step):
    # "source" keeps a source's own splits and folds, and goes by artist where it has none.
    method: Literal["source", "artist"] = "source"


class Recipe(Step):
    # First, so that a later format is refused for that and not for a key that it added.
    format_version: int = Field(default=FIRST_FORMAT, ge=FIRST_FORMAT)
    description: str = ""
    words: Words = Words()
    agreement: Agreement = Agreement()
    vocabulary: Vocabulary = Vocabulary()
    balance: Balance = Balance()
    targets: Targets = Targets()
    splits: Splits = Splits()

    @field_validator("format_version")
    @classmethod
    def _is_known(cls, version: int) -> int:
        try:
            check_format(str(version), version, FORMAT)
        except Refusal as refusal:  # `read_recipe` makes its own sentence of this
            raise ValueError(str(refusal).removesuffix(".")) from refusal
        return version

    @property
    def provisional(self) -> bool:
        return self.agreement.method == "count" and self.agreement.people < 2


# What the games take as agreed while they are played.
IN_PLAY = Agreement()


def as_toml(recipe: Recipe) -> str:
    """Every choice written out, so that the file means the same if a default ever changes."""
    return tomli_w.dumps(recipe.model_dump(mode="json", exclude_none=True))
