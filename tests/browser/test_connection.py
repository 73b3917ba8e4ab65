from playwright.sync_api import expect

from earmark.sockets import MOST_MESSAGES_A_SECOND
from game.rules.moves import MOST_TAGS_IN_A_ROUND
from tests.browser.test_round import describe, start
from tests.live import Server


def test_more_moves_at_once_than_the_server_takes_do_not_lock_a_player_out(stocked, open_page):
    with Server(stocked, "serve", "--no-worker") as server:
        page = open_page(server.url)
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket))
        start(page)
        letters = [chr(0x4E00 + number) for number in range(MOST_MESSAGES_A_SECOND + 20)]
        for half in letters[::2], letters[1::2]:
            describe(page, ",".join(half))
        page.get_by_role("button", name="Pass").click()
        expect(page.get_by_role("button", name="Next round")).to_be_visible()
        assert len(server.rows("SELECT 1 FROM tagging_annotation")) == MOST_TAGS_IN_A_ROUND
        assert len(sockets) == 1
