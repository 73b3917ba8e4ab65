"""The games that are played alone. TagATune, at `/`, is the only one with a partner and a clock."""

from typing import NamedTuple


class SoloGame(NamedTuple):
    # Stored with its listenings and points, so it never changes. At most 12 characters.
    mode: str
    title: str
    pitch: str
    # Its page's address, and the module whose `urlpatterns` go under that.
    path: str
    urls: str
    # Whether players type their own words, and do not only answer questions.
    typed: bool = True


GAMES = [
    SoloGame(
        "majorminer",
        "MajorMiner",
        "Tag alone, and score when others agree.",
        "tag/",
        "game.majorminer.urls",
    ),
    SoloGame(
        "verify",
        "Verify",
        "Does this tag fit? Yes or no.",
        "verify/",
        "game.questions.verify_urls",
        typed=False,
    ),
    SoloGame(
        "survey",
        "Survey",
        "Go through a clip word by word.",
        "survey/",
        "game.questions.survey_urls",
        typed=False,
    ),
]


def typed_modes() -> list[str]:
    """The modes in which players describe clips in their own words."""
    return ["tagatune", *(game.mode for game in GAMES if game.typed)]
