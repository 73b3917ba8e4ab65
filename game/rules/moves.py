"""What a player may ask for, and the event that it makes."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from game.rules import events
from game.rules.bonus import Bonus
from game.rules.events import Choice, Event
from game.rules.screening import screened
from game.rules.state import Game, Round
from jobs.errors import Refusal
from tagging.cleaning.text import checked_tag, tag_key

MOST_TAGS_IN_A_ROUND = 20


class Numbered(BaseModel, frozen=True):
    # The client's own number for this move, which comes back in the answer.
    id: int = Field(default=0, ge=0, lt=2**53)


class RoundMove(Numbered, frozen=True):
    round: int = Field(ge=1, lt=2**31)


class Hear(RoundMove, frozen=True):
    type: Literal["heard"] = "heard"


class Tag(RoundMove, frozen=True):
    type: Literal["tag"] = "tag"
    text: str


class Vote(RoundMove, frozen=True):
    type: Literal["vote"] = "vote"
    choice: Choice


class Pick(RoundMove, frozen=True):
    type: Literal["pick"] = "pick"
    index: int | None = Field(ge=0, le=2)
    heard_all: bool = False


class Linger(RoundMove, frozen=True):
    type: Literal["linger"] = "linger"


class Continue(RoundMove, frozen=True):
    type: Literal["continue"] = "continue"


class Leave(Numbered, frozen=True):
    type: Literal["leave"] = "leave"


Move = Annotated[Hear | Tag | Vote | Pick | Linger | Continue | Leave, Field(discriminator="type")]


def decide(game: Game, side: int, move: Move, now: int) -> Event | None:
    """The event that a move makes; None if it changes nothing, as a resend does."""
    playing = game.phase != "over" and side in game.present
    if isinstance(move, Leave):
        return events.Left(at=now, side=side) if playing else None
    if move.round > len(game.rounds) or side not in game.rounds[move.round - 1].people:
        raise Refusal("You were not dealt that round.")
    round_ = game.rounds[move.round - 1]
    play = round_.plays[side]
    is_open = playing and round_.ended_at is None
    is_latest = playing and round_ is game.round
    in_recap = is_latest and game.phase == "recap"
    match move:
        case Hear() if playing and not play.heard:
            return events.Heard(at=now, side=side, late_for=_late_for(round_))
        case Continue() if in_recap and not play.continued:
            return events.Continued(at=now, side=side)
        # A stranger should not have to wait while someone listens again.
        case Linger() if in_recap and (round_.stand_in or game.between_friends):
            return None if round_.lingered else events.Lingered(at=now, side=side)
        case Pick() | Continue() if is_latest and game.phase == "bonus" and game.bonus:
            return _in_bonus(game.bonus, side, move, now)
        case Tag():
            return _tag(round_, side, checked_tag(move.text), now, playing=playing)
        case Vote() if play.choice != move.choice:
            if play.choice:
                raise Refusal("You have already answered.")
            if not is_open:
                raise Refusal("The round ended before your answer arrived.")
            return events.Voted(at=now, side=side, choice=move.choice)
    return None


def _tag(round_: Round, side: int, text: str, now: int, *, playing: bool) -> Event | None:
    said = round_.plays[side].texts
    if tag_key(text) in map(tag_key, said):
        return None
    if not playing:
        raise Refusal("The game ended before that tag arrived.")
    screened(text)
    if len(said) >= MOST_TAGS_IN_A_ROUND:
        raise Refusal(f"A round takes {MOST_TAGS_IN_A_ROUND} tags at most.")
    return events.Tagged(at=now, side=side, text=text, late_for=_late_for(round_))


def _late_for(round_: Round) -> int | None:
    """What was heard and typed during a dropped connection is still evidence about its clip."""
    return None if round_.ended_at is None else round_.number


def _in_bonus(bonus: Bonus, side: int, move: Pick | Continue, now: int) -> Event | None:
    if isinstance(move, Pick) and bonus.ended_at is None and not bonus.has_picked(side):
        clip = None if move.index is None else bonus.trios[side][move.index].clip
        return events.Picked(at=now, side=side, clip=clip, heard_all=move.heard_all)
    if isinstance(move, Continue) and bonus.ended_at is not None and side not in bonus.continued:
        return events.Continued(at=now, side=side)
    return None
