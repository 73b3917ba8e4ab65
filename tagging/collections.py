"""What an admin may change about a collection. Nothing caches it, so it holds at once."""

from typing import Any

from accounts.models import Role
from tagging.importing.names import storable
from tagging.models import Collection


def change_collection(
    collection: Collection,
    *,
    in_play: bool | None = None,
    may_hear: Role | None = None,
    may_download: Role | None = None,
    licence: str | None = None,
) -> None:
    """Whatever is None stays as it is."""
    given = {
        "in_play": in_play,
        "may_hear": may_hear,
        "may_download": may_download,
        "licence": licence and storable(licence),
    }
    changes = {field: value for field, value in given.items() if value is not None}
    Collection.objects.filter(pk=collection.pk).update(**changes)
    collection.refresh_from_db()


def collection_settings(licence: str, *, in_play: bool, private: bool) -> dict[str, Any]:
    """The fields that an import's options set. The defaults leave a collection as it is."""
    settings: dict[str, Any] = {} if in_play else {"in_play": False}
    settings |= {"may_hear": Role.ADMIN} if private else {}
    return settings | ({"licence": licence} if (licence := storable(licence)) else {})
