"""The licence that players are told their tags will have."""

from typing import NamedTuple

from django.conf import settings

from accounts.models import Site, User
from jobs.errors import Refusal

KNOWN_URLS = {
    "CC BY 4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC BY-SA 4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC BY-NC 4.0": "https://creativecommons.org/licenses/by-nc/4.0/",
    "CC BY-NC-SA 4.0": "https://creativecommons.org/licenses/by-nc-sa/4.0/",
    "CC0 1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
}


class Licence(NamedTuple):
    name: str
    url: str


def tag_licence() -> Licence:
    name = settings.TAG_LICENCE
    return Licence(name, settings.TAG_LICENCE_URL or KNOWN_URLS.get(name, ""))


def record_tag_licence() -> None:
    Site.objects.update_or_create(pk=1, defaults={"tag_licence": settings.TAG_LICENCE})


def check_tag_licence() -> None:
    """A variable left unset must not publish people's tags on terms that they never saw."""
    told = Site.objects.values_list("tag_licence", flat=True).first()
    players = User.objects.filter(annotator__isnull=False)
    if told and told != settings.TAG_LICENCE and players.exists():
        raise Refusal(
            f'This site\'s players gave their tags under "{told}"; set EARMARK_TAG_LICENCE to that.'
        )
