"""The site's recipes: the shipped ones, the admin's own, and the one that suits some sources."""

from collections.abc import Sequence
from contextlib import suppress

from jobs.errors import Refusal
from tagging.cleaning.recipefile import (
    SHIPPED,
    SUITS,
    read_recipe,
    shipped_recipe,
    shipped_text,
    tidied,
)
from tagging.cleaning.recipes import Recipe
from tagging.models import Annotator, Collection, Import, Listening, SavedRecipe

DEFAULT = "default"
# What a recipe is called when it arrives as text.
UNNAMED = "custom"
BUILT_IN = (DEFAULT, *SHIPPED)
LONGEST_NAME = 80


def recipe_names() -> list[str]:
    return [*BUILT_IN, *SavedRecipe.objects.order_by("name").values_list("name", flat=True)]


def find_recipe(recipe: str, collections: Sequence[Collection] = ()) -> tuple[str, Recipe]:
    """A recipe and its name, from its name or its TOML. It never reads a path."""
    return UNNAMED if _is_toml(recipe) else recipe, read_recipe(recipe_text(recipe, collections))


def recipe_text(recipe: str, collections: Sequence[Collection] = ()) -> str:
    """The TOML, with its comments."""
    if _is_toml(recipe):
        return tidied(recipe)
    if recipe == DEFAULT:
        recipe = suited_to(collections)
    if recipe in SHIPPED:
        return shipped_text(recipe)
    if recipe.isprintable() and (saved := SavedRecipe.objects.filter(name=recipe).first()):
        return saved.text
    raise Refusal(f"There is no recipe {recipe!r:.100}; choose from {', '.join(recipe_names())}.")


def name_or_text(text: str, *names: str) -> str:
    """The first of these names whose recipe this is, so that a dataset can cite it; or the text."""
    recipe, known = read_recipe(text), recipe_names()
    for name in names:
        with suppress(Refusal):
            if name != DEFAULT and name in known and find_recipe(name)[1] == recipe:
                return name
    return text


def suited_to(collections: Sequence[Collection]) -> str:
    """The shipped recipe for these collections' sources.

    Mixed sources get the game's: it means something for every voice, and trims no vocabulary.
    """
    imports = Import.objects.filter(collection__in=collections, state=Import.State.PUBLISHED)
    suited = {SUITS[kind] for kind in imports.values_list("kind", flat=True).distinct()}
    if len(suited) != 1 or suited == {"game"}:
        return "game"
    played = Listening.objects.filter(
        annotator__kind=Annotator.Kind.PLAYER, clip__track__collection__in=collections
    )
    return "game" if played.exists() else suited.pop()


def recipe_descriptions() -> dict[str, str]:
    saved = SavedRecipe.objects.order_by("name")
    return {
        DEFAULT: "The shipped recipe that suits the collections' sources.",
        **{name: shipped_recipe(name).description for name in SHIPPED},
        **{one.name: _description(one.text) for one in saved},
    }


def save_recipe(name: str, text: str) -> SavedRecipe:
    """Save under this name, in place of any earlier text. Datasets already made keep their copy."""
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or set(name) & set("=[/"):
        raise Refusal(
            f"A recipe's name needs 1 to {LONGEST_NAME} printable characters, and no =, [ or /."
        )
    if name.lower() in (*BUILT_IN, UNNAMED):
        raise Refusal(f"The name {name!r} is Earmark's own; save your recipe under another.")
    if name.lower().endswith(".toml") or not name.strip("."):
        raise Refusal(f"The name {name!r} would be taken for a file; choose another.")
    read_recipe(text)
    return SavedRecipe.objects.update_or_create(name=name, defaults={"text": tidied(text)})[0]


def delete_recipe(name: str) -> None:
    if not (name.isprintable() and SavedRecipe.objects.filter(name=name).delete()[0]):
        raise Refusal(f"There is no saved recipe {name!r}.")


def _is_toml(recipe: str) -> bool:
    return not set(recipe).isdisjoint("\n=[")


def _description(text: str) -> str:
    # A recipe saved under an earlier Earmark must not take the list of recipes down with it.
    try:
        return read_recipe(text).description
    except Refusal as refusal:
        return str(refusal)
