"""A game's state, as the fold of its events."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, TypeVar

from game.rules import events, scoring
from game.rules.bonus import Bonus
from game.rules.events import Choice, Event, Hand, StandIn

Phase = Literal["dealing", "loading", "playing", "recap", "bonus", "over"]
T = TypeVar("T")


@dataclass(frozen=True)
class Word:
    at: int
    text: str
    # How many of the partner's words were on screen by then.
    shown_before: int


@dataclass(frozen=True)
class Play:
    """One side's part in one round."""

    hand: Hand
    heard: bool = False
    words: tuple[Word, ...] = ()
    choice: Choice | None = None
    chose_at: int = 0
    understood: tuple[str, ...] = ()
    points: int = 0
    continued: bool = False

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @property
    def acted(self) -> bool:
        return bool(self.words or self.choice)


@dataclass(frozen=True)
class Round:
    number: int
    plays: tuple[Play, ...]
    stand_in: StandIn | None
    dealt_at: int
    difficulty: int
    began_at: int | None = None
    ended_at: int | None = None
    # By the game's clock or by someone leaving, so through no fault of whoever had not voted.
    cut_short: bool = False
    walked_out: tuple[int, ...] = ()
    # Someone is listening to the clips again in the recap.
    lingered: bool = False

    @property
    def answer(self) -> Choice:
        return "same" if self.plays[0].hand.clip == self.plays[1].hand.clip else "different"

    @property
    def won(self) -> bool:
        return all(play.choice == self.answer for play in self.plays)

    @property
    def is_control(self) -> bool:
        return bool(self.stand_in and self.stand_in.kind == "random")

    @property
    def people(self) -> list[int]:
        return [side for side, play in enumerate(self.plays) if play.hand.audio]


@dataclass(frozen=True)
class Player:
    """A side of the table. One with no annotator, or whose person left, is `gone`."""

    annotator: int | None
    gone: bool
    left_by: str = ""
    arrived_at: int | None = None
    away_since: int | None = 0
    score: int = 0

    @property
    def arrived(self) -> bool:
        return self.arrived_at is not None


@dataclass(frozen=True)
class Game:
    players: tuple[Player, ...]
    speed: float
    room: str
    taggers_only: bool
    # On the clock when it last started or stopped. It stands still while audio loads.
    clock: int
    running_since: int | None = None
    now: int = 0
    phase: Phase = "dealing"
    streak: int = 0
    rounds: tuple[Round, ...] = ()
    bonus: Bonus | None = None

    @property
    def is_daily(self) -> bool:
        return self.room.startswith(events.DAILY)

    @property
    def between_friends(self) -> bool:
        return self.room.startswith(events.FRIENDS)

    @property
    def is_trial(self) -> bool:
        return self.room.startswith(events.TRIAL)

    @property
    def is_ranked(self) -> bool:
        """Whoever chose their partner could have arranged to win."""
        return not (self.between_friends or self.is_trial)

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    def round_numbered(self, number: int | None) -> Round:
        return self.rounds[number - 1] if number else self.round

    @property
    def present(self) -> list[int]:
        return [side for side, player in enumerate(self.players) if not player.gone]

    def remaining(self, now: int) -> int:
        spent = 0 if self.running_since is None else now - self.running_since
        return max(0, self.clock - spent)


def rebuild(history: Iterable[Event]) -> Game:
    started, *later = history
    assert isinstance(started, events.Started)
    players = tuple(Player(annotator, gone=annotator is None) for annotator in started.players)
    game = Game(players, started.speed, started.room, started.taggers_only, clock=started.length)
    return reduce(apply, later, game)


def apply(game: Game, event: Event) -> Game:
    game = _changed(game, now=event.at)
    match event:
        case events.Dealt(hands=hands, stand_in=stand_in, difficulty=level):
            dealt = Round(len(game.rounds) + 1, tuple(map(Play, hands)), stand_in, event.at, level)
            return _stop_clock(_changed(game, phase="loading", rounds=(*game.rounds, dealt)))
        case events.Began():
            running = _changed(game, phase="playing", running_since=event.at)
            return _with_round(running, began_at=event.at)
        case events.Heard(side=side, late_for=number):
            return _with_play(game, side, number, heard=True)
        case events.Tagged(side=side, late_for=number):
            plays = game.round_numbered(number).plays
            word = Word(event.at, event.text, shown_before=len(plays[1 - side].words))
            return _with_play(game, side, number, words=(*plays[side].words, word))
        case events.Voted(side=side, choice=choice, understood=understood):
            return _with_play(game, side, choice=choice, chose_at=event.at, understood=understood)
        case events.Ended():
            return _settle(game)
        case events.BonusDealt(trios=trios, taggers_pick=pick):
            return _stop_clock(_changed(game, phase="bonus", bonus=Bonus(trios, pick, event.at)))
        case events.Picked() if game.bonus:
            return _with_bonus(game, picks=(*game.bonus.picks, event))
        case events.BonusEnded() if bonus := game.bonus:
            for side in bonus.people:
                game = _paid(game, side, bonus.points)
            return _with_bonus(game, ended_at=event.at)
        case events.Lingered():
            return _with_round(game, lingered=True)
        case events.Continued(side=side) if game.phase == "bonus" and game.bonus:
            return _with_bonus(game, continued=game.bonus.continued | {side})
        case events.Continued(side=side):
            return _with_play(game, side, continued=True)
        case events.Arrived(side=side):
            return _with_player(game, side, arrived_at=event.at, away_since=None)
        case events.Dropped(side=side):
            return _with_player(game, side, away_since=event.at)
        case events.Left(side=side, why=why):
            return _with_player(game, side, gone=True, left_by=why)
        case events.Finished():
            return _stop_clock(_changed(game, phase="over"))
    raise ValueError(f"A game cannot go on with {event.kind!r}.")


def _settle(game: Game) -> Game:
    answer, choices = game.round.answer, tuple(play.choice for play in game.round.plays)
    walked_out = tuple(side for side in game.round.people if game.players[side].gone)
    cut_short = None in choices and bool(walked_out or not game.remaining(game.now))
    is_control, streak = game.round.is_control, game.streak
    for side in game.round.people:
        if is_control:
            won = scoring.control_points(choices[side], streak=streak)
        else:
            won = scoring.points(choices[side], choices[1 - side], answer=answer, streak=streak)
        game = _paid(_with_play(game, side, points=won), side, won)
    if game.round.won or not is_control:
        streak = scoring.next_streak(choices, answer=answer, streak=streak, cut_short=cut_short)
    game = _changed(game, phase="recap", streak=streak)
    return _with_round(game, ended_at=game.now, cut_short=cut_short, walked_out=walked_out)


def _paid(game: Game, side: int, points: int) -> Game:
    return _with_player(game, side, score=game.players[side].score + points)


def _with_bonus(game: Game, **changes: Any) -> Game:
    assert game.bonus
    return _changed(game, bonus=_changed(game.bonus, **changes))


def _stop_clock(game: Game) -> Game:
    return _changed(game, clock=game.remaining(game.now), running_since=None)


def _with_round(game: Game, number: int | None = None, **changes: Any) -> Game:
    round_ = game.round_numbered(number)
    return _changed(game, rounds=_swap(game.rounds, round_.number - 1, _changed(round_, **changes)))


def _with_play(game: Game, side: int, number: int | None = None, **changes: Any) -> Game:
    plays = game.round_numbered(number).plays
    return _with_round(game, number, plays=_swap(plays, side, _changed(plays[side], **changes)))


def _with_player(game: Game, side: int, **changes: Any) -> Game:
    return _changed(
        game, players=_swap(game.players, side, _changed(game.players[side], **changes))
    )


def _swap(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _changed(original: T, **changes: Any) -> T:
    """What `dataclasses.replace` makes, in a fifth of the time. A tag needs four."""
    copy = object.__new__(type(original))
    vars(copy).update(vars(original), **changes)
    return copy
