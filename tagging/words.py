"""The site's word map: the shipped one with the admin's newest edits laid over it."""

from typing import Any

from django.db.models import QuerySet

from jobs.prepared import prepared
from tagging.cleaning.wordmap import WordMap, check_edits, shipped_word_map
from tagging.models import WordMapEdit


def current_word_map() -> WordMap:
    """One query. The map itself is built once for each edit, and shared."""
    return shipped_word_map(current_edits())


def current_edits() -> str:
    return next((text for (text,) in _newest_edits()), "")


@prepared
def _newest_edits() -> QuerySet[Any, Any]:
    return WordMapEdit.objects.order_by("-pk").values_list("text")[:1]


def edit_word_map(text: str) -> None:
    """Put `text` in force in place of the earlier edits, or refuse it and change nothing."""
    check_edits(text)
    WordMapEdit.objects.create(text=text)
