"""Simulated play for the stored site, in every mode."""

from django.test import Client

from game import seating
from game.rules import events, moves, timers
from game.seating import Wish
from tagging.models import Listening
from tests.releases.stored_table import StoredTable

MOST_TRIES = 20


def browser_of(user):
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(user)
    return browser


def post(browser, path, **form):
    reply = browser.post(path, form)
    assert reply.status_code < 400, (path, reply.content)
    return reply.json() if reply.get("Content-Type") == "application/json" else None


def words_for(title):
    """A tone's title names its tags."""
    return title.split()[:2]


def seated(*users, wish=seating.ANYONE):
    seats = [seating.join_queue(user, wish) for user in users]
    seating.start_game(seats[0], wish)
    table = StoredTable(seating.seat_in_game(users[0]).game_id)
    for side in table.game.present:
        table.happen(events.Arrived(at=0, side=side))
    table.wait(0)
    return table


def describe(table):
    table.listen()
    table.wait(1_000)
    for side in table.game.present:
        for word in words_for(table.game.round.plays[side].hand.credit.title):
            table.wait(2_000)
            table.move(side, moves.Tag, text=word)


def play_round(table):
    describe(table)
    for side in table.game.present:
        table.move(side, moves.Vote, choice=table.game.round.answer)
    while table.game.phase == "playing":
        table.wait(500)


def go_on(table):
    for side in table.game.present:
        table.move(side, moves.Continue)


def leave(table):
    for side in table.game.present:
        table.move(side, moves.Leave)


def play_a_pair(one, other):
    """Three wins, the bonus, a dropped connection, and a round that runs out of time."""
    table = seated(one, other)
    while table.game.phase != "bonus":
        play_round(table)
        go_on(table)
    odd = table.game.bonus.trios[0][0].clip
    for side, trio in enumerate(table.game.bonus.trios):
        table.move(side, moves.Pick, index=[hand.clip for hand in trio].index(odd), heard_all=True)
    go_on(table)
    table.happen(events.Dropped(at=table.now, side=1))
    table.happen(events.Arrived(at=table.now, side=1))
    describe(table)
    table.wait(timers.round_deadline(table.game) - table.now)
    table.move(0, moves.Tag, text="no drums, très léger")
    leave(table)
    return table


def meet(user, kind, room=""):
    """One-round games, until the partner is this kind of stand-in."""
    for _ in range(MOST_TRIES):
        table = seated(user, wish=Wish(room, alone=True))
        play_round(table)
        table.move(0, moves.Linger)
        leave(table)
        if table.game.round.stand_in.kind == kind:
            return
    raise AssertionError(f"No {kind} came to play.")


def stop_in_mid_round(one, other):
    table = seated(one, other, wish=Wish(f"{events.FRIENDS}two-friends"))
    play_round(table)
    go_on(table)
    describe(table)


def hear(browser, token):
    post(browser, f"/play/heard/{token}/")
    return words_for(Listening.objects.get(token=token).clip.track.title)


def play_majorminer(browser, clips):
    state = post(browser, "/tag/start/")
    for _ in range(clips):
        token = state["open"]["token"]
        for word in hear(browser, token):
            browser.post(f"/tag/{token}/tag/", {"text": word})  # refused if they had said it
        state = post(browser, f"/tag/{token}/next/")


def verify(browser):
    asked = post(browser, "/verify/set/")
    for question in asked["questions"]:
        token, tag = question["token"], question["tag"]
        answer = "yes" if tag in hear(browser, token) else "no"
        post(browser, f"/verify/{token}/answer/", tag=tag, answer=answer)
    post(browser, f"/verify/set/{asked['id']}/finish/")


def fill_in_a_survey(browser):
    sheet = post(browser, "/survey/sheet/")
    for page, word in enumerate(hear(browser, sheet["token"])):
        post(browser, f"/survey/{sheet['token']}/{page}/mark/", word=word, choice="1")
        post(browser, f"/survey/{sheet['token']}/{page}/confirm/", rest="no")
