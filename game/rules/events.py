"""What can happen in a game. Times are milliseconds of game time, which stops with the server."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from game.rules.speech import Line
from jobs.versions import FIRST_FORMAT, FORMAT_KEY, check_format

# Of the events, and of the rules that score them: a stored game must rebuild to its old scores.
FORMAT = 1

Choice = Literal["same", "different", "pass"]

FRIENDS = "friend:"
DAILY = "daily:"
STUDY = "study:"
# Followed by the id of the one tagger that the player chose to play with.
TRIAL = "tagger:"


class Credit(BaseModel, frozen=True):
    title: str
    artist: str = ""
    licence: str = ""
    licence_url: str = ""


TAKEN_DOWN = Credit(title="A track that has been taken down")


class Hand(BaseModel, frozen=True):
    """What one side is dealt."""

    clip: int
    credit: Credit
    file_name: str = ""
    # The token of the listening that a person's words go into. A stand-in has none.
    audio: str = ""


class StandIn(BaseModel, frozen=True):
    """A replay, a tagger or the random partner, which takes an empty side for one round."""

    side: int
    kind: Literal["replay", "tagger", "random"]
    tagger: int | None = None
    # Empty if the player may not know it.
    name: str = ""
    trained_on_clip: bool = False
    is_players_own: bool = False
    # The annotator whose words a replay repeats.
    person: int | None = None
    script: tuple[Line, ...]
    # It pretends to load its audio, as a person's browser would.
    ready_after: int
    # When it means to vote, from the round's start, and how soon it follows the player's vote.
    vote_after: int
    follows_after: int


class Happening(BaseModel, frozen=True):
    at: int


class Started(Happening, frozen=True):
    kind: Literal["started"] = "started"
    # For the whole game.
    format_version: int = FORMAT
    # Annotator ids by side; None where stand-ins play.
    players: tuple[int | None, int | None]
    length: int
    speed: float = 1.0
    # "" for open play; otherwise it starts with FRIENDS, DAILY, STUDY or TRIAL.
    room: str = ""
    taggers_only: bool = False


class Dealt(Happening, frozen=True):
    kind: Literal["dealt"] = "dealt"
    # The sides that will be shown people's tags on a clip whose labels are sealed.
    glimpses: tuple[int, ...] = ()
    hands: tuple[Hand, Hand]
    stand_in: StandIn | None = None
    difficulty: int = 0


class BonusDealt(Happening, frozen=True):
    kind: Literal["bonus-dealt"] = "bonus-dealt"
    # The same three clips for each person, each in an order of their own. A stand-in gets none.
    trios: tuple[tuple[Hand, ...], tuple[Hand, ...]]
    taggers_pick: int | None = None


class BonusEnded(Happening, frozen=True):
    kind: Literal["bonus-ended"] = "bonus-ended"


class Began(Happening, frozen=True):
    kind: Literal["began"] = "began"


class Ended(Happening, frozen=True):
    kind: Literal["ended"] = "ended"


class Finished(Happening, frozen=True):
    kind: Literal["finished"] = "finished"


class Act(Happening, frozen=True):
    side: int


class Heard(Act, frozen=True):
    kind: Literal["heard"] = "heard"
    late_for: int | None = None


class Tagged(Act, frozen=True):
    kind: Literal["tagged"] = "tagged"
    text: str
    # Set for a tag that was held up on its way, and arrived after this round of it had ended.
    late_for: int | None = None


class Voted(Act, frozen=True):
    kind: Literal["voted"] = "voted"
    choice: Choice
    # Which of the player's words a stand-in could weigh.
    understood: tuple[str, ...] = ()


class Picked(Act, frozen=True):
    kind: Literal["picked"] = "picked"
    # The odd one out, or None for a pass.
    clip: int | None
    heard_all: bool


class Lingered(Act, frozen=True):
    kind: Literal["lingered"] = "lingered"


class Continued(Act, frozen=True):
    kind: Literal["continued"] = "continued"


class Arrived(Act, frozen=True):
    kind: Literal["arrived"] = "arrived"


class Dropped(Act, frozen=True):
    kind: Literal["dropped"] = "dropped"


class Left(Act, frozen=True):
    kind: Literal["left"] = "left"
    why: Literal["choice", "away", "idle"] = "choice"


RoundAct = Heard | Tagged | Voted | Picked | Lingered | Continued
Presence = Arrived | Dropped | Left
Event = Started | Dealt | BonusDealt | BonusEnded | Began | Ended | Finished | RoundAct | Presence

EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


def read_events(texts: Sequence[str]) -> list[Event]:
    """One game's events, from their stored JSON in order."""
    for started in map(json.loads, texts[:1]):
        check_format("This game", started.get(FORMAT_KEY, FIRST_FORMAT), FORMAT)
    return [EVENT.validate_json(text) for text in texts]
