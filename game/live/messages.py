"""What sockets and hosts say to each other, within a process or between two."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from game.rules.moves import Move

FASTEST = 50


class Join(BaseModel, frozen=True):
    """A socket's first message."""

    type: Literal["join"]
    # The game to come back to, even if it has ended since.
    game: int | None = Field(default=None, ge=1, lt=2**63)
    # The secret in a link between friends.
    friend: str = Field(default="", pattern=r"^[\w-]{0,40}$")
    daily: bool = False
    # The one tagger to play an unrated game with.
    tagger: int | None = Field(default=None, ge=1, lt=2**63)
    # For simulated players only: a fast clock, and a wish to meet stand-ins.
    speed: float = Field(default=1.0, ge=1, le=FASTEST)
    alone: bool = False


class Beat(BaseModel, frozen=True):
    """The answer to the host's heartbeat."""

    type: Literal["beat"] = "beat"


class Attach(BaseModel, frozen=True):
    type: Literal["attach"] = "attach"
    tell_clip: bool


class Detach(BaseModel, frozen=True):
    type: Literal["detach"] = "detach"


FROM_CLIENT: TypeAdapter[Join | Beat | Move] = TypeAdapter(
    Annotated[Join | Beat | Move, Field(discriminator="type")]
)


class Address(NamedTuple):
    process: str
    socket: int


class Letter(NamedTuple):
    """From a socket to the host of its game."""

    game: int
    side: int
    sender: Address
    body: Annotated[Attach | Detach | Beat | Move, Field(discriminator="type")]
    # Seconds for which it lay unread.
    waited: float = 0.0


class Parcel(NamedTuple):
    """From a host to a socket. With no message, it asks the socket to close."""

    to: Address
    message: dict[str, Any] | None
