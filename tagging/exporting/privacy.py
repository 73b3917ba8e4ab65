"""Keeping players' identities out of an export."""

from collections.abc import Callable
from functools import cache, lru_cache

from django.db.models import Max, Min
from django.utils.crypto import salted_hmac

from accounts.models import Role, User
from tagging.cleaning.contact import holds_contact
from tagging.cleaning.text import normalise
from tagging.cleaning.wordmap import shipped_word_map
from tagging.models import Annotation, Annotator, Dataset
from tagging.visibility import role_of

CACHED_TEXTS = 200_000
SHORTEST_NAME = 3


def pseudonyms(dataset: Dataset) -> Callable[[int], str]:
    """Names for annotators. Without the site's key, nobody can match them to ids or versions."""

    @cache
    def pseudonym(annotator: int) -> str:
        subject = f"{dataset} {dataset.created_at.isoformat()} {annotator}"
        return "p" + salted_hmac("tagging.pseudonyms", subject, algorithm="sha256").hexdigest()[:16]

    return pseudonym


def personal_texts(dataset: Dataset) -> Callable[[str], bool]:
    """A test for text that holds contact details, or the name of an account."""
    names_someone = account_names(dataset)
    return lru_cache(CACHED_TEXTS)(lambda text: holds_contact(text) or names_someone(text))


def withheld_texts(dataset: Dataset, viewer: User | None) -> Callable[[str], bool]:
    """No pattern finds a real name, so the public also goes without what only one player said."""
    is_personal = personal_texts(dataset)
    if role_of(viewer) >= Role.RESEARCHER:
        return is_personal
    is_unique = _said_by_one(dataset)
    return lru_cache(CACHED_TEXTS)(lambda text: is_personal(text) or is_unique(text))


def _said_by_one(dataset: Dataset) -> Callable[[str], bool]:
    said = Annotation.objects.filter(
        annotator__kind=Annotator.Kind.PLAYER, created_at__lte=dataset.created_at
    )
    speakers = said.values_list("text").annotate(Min("annotator"), Max("annotator"))
    first_to_say: dict[str, int] = {}
    shared = set()
    for text, lowest, highest in speakers:
        words = normalise(text)
        if not first_to_say.setdefault(words, lowest) == lowest == highest:
            shared.add(words)
    return lambda text: (words := normalise(text)) not in shared and not _is_ordinary(words)


def account_names(dataset: Dataset) -> Callable[[str], bool]:
    """A test for text that holds the name of an account, in any case or punctuation."""
    users = User.objects.accounts().filter(joined_at__lte=dataset.created_at)
    # Whoever calls themselves "piano" must not take that word out of everyone's data.
    names = {
        name
        for name in map(normalise, users.values_list("username", flat=True))
        if len(name) >= SHORTEST_NAME and not _is_ordinary(name)
    }
    longest = max((name.count(" ") + 1 for name in names), default=0)

    def names_someone(text: str) -> bool:
        words = normalise(text).split() if names else []
        return any(
            " ".join(words[start : start + length]) in names
            for length in range(1, longest + 1)
            for start in range(len(words))
        )

    return names_someone


def _is_ordinary(name: str) -> bool:
    word_map = shipped_word_map()
    return word_map.knows(name) or all(map(word_map.knows, name.split()))
