import signal

import pytest
from playwright.sync_api import expect

from benchmarks.first_visit import first_page_bytes
from tests.live import Server

# What a browser does to a page that nobody has touched yet. Automation switches the real rule off.
STRICT_AUTOPLAY = """
    let touched = false;
    addEventListener("pointerdown", () => (touched = true), true);
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () {
      return touched ? play.call(this) : Promise.reject(new DOMException("", "NotAllowedError"));
    };
"""


@pytest.fixture
def server(stocked):
    with Server(stocked, "serve", "--no-worker") as running:
        yield running


def start(page):
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("textbox", name="Describe what you hear")).to_be_focused()
    return page


def describe(page, text):
    page.get_by_role("textbox", name="Describe what you hear").fill(text)
    page.keyboard.press("Enter")


def stored_tags(page):
    return page.get_by_role("list", name="Your tags").locator("li:not(.pending)")


def test_the_first_page_is_light_and_honours_a_press_before_its_script_has_come(server, open_page):
    page = open_page("about:blank")
    assert len(page.request.get(server.url).body()) < first_page_bytes(page, server.url) < 150_000
    held = []
    page.route("**/play.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    page.get_by_role("button", name="Play").click()
    held.pop().continue_()
    expect(page.get_by_role("textbox", name="Describe what you hear")).to_be_focused()


def test_sound_starts_by_itself_and_the_recap_shows_which_words_were_understood(server, open_page):
    page = start(open_page(server.url))
    page.wait_for_function("() => document.getElementById('audio').currentTime > 0.3")
    describe(page, "pianno, <img src=x>, qwzx")
    expect(stored_tags(page)).to_have_text(["pianno", "<img src=x>", "qwzx"])
    page.get_by_role("button", name="Different").dblclick()
    expect(page.locator("#recap .understood")).to_have_text(["pianno"])
    expect(page.locator("#recap .credit a").first).not_to_be_empty()


def test_a_reload_resumes_the_round_and_one_tap_brings_the_sound_back(server, open_page):
    page = start(open_page(server.url, script=STRICT_AUTOPLAY))
    describe(page, "piano")
    expect(stored_tags(page)).to_have_text(["piano"])
    page.reload()
    expect(stored_tags(page)).to_have_text(["piano"])
    page.get_by_role("button", name="Tap to listen").click()
    page.wait_for_function("() => document.getElementById('audio').currentTime > 0.3")


def test_a_clip_that_will_not_load_costs_no_time_and_can_be_passed(server, open_page):
    page = open_page(server.url)
    page.route("**/play/audio/**", lambda route: route.abort())
    expect(start(page).get_by_role("button", name="The clip did not load")).to_be_visible()
    page.wait_for_timeout(1500)
    expect(page.get_by_role("timer")).to_have_text("3:00")
    page.get_by_role("button", name="Pass").click()
    expect(page.get_by_role("heading", name="Passed", exact=True)).to_be_visible()
    assert server.rows("SELECT heard FROM tagging_listening") == [(0,)]


def test_a_tag_typed_while_the_server_is_down_is_stored_once_when_it_returns(server, open_page):
    page = start(open_page(server.url))
    describe(page, "before")
    expect(stored_tags(page)).to_have_text(["before"])
    server.stop(signal.SIGKILL)
    expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
    describe(page, "during")
    server.start()
    expect(stored_tags(page)).to_have_text(["before", "during"])
    assert server.rows("SELECT text FROM tagging_annotation ORDER BY id") == [
        ("before",),
        ("during",),
    ]


def test_everything_needed_fits_above_a_small_phones_keyboard(server, open_page):
    page = start(open_page(server.url, 360, 300))
    for number in range(8):
        describe(page, f"a rather long word {number}")
    partners = page.get_by_role("log", name="Partner's tags").locator("li")
    expect(partners.nth(2)).to_be_attached()
    buttons = [page.get_by_role("button", name=name) for name in ("Same", "Different", "Pass")]
    others = [page.get_by_role("textbox"), page.get_by_role("timer"), page.locator("#score")]
    for control in (*buttons, *others, *partners.all()):
        expect(control).to_be_in_viewport(ratio=0.95)


def test_a_double_tap_on_next_round_casts_no_vote_and_a_long_list_is_not_cut(server, open_page):
    page = start(open_page(server.url, 360, 640))
    words = ["piano", "slow", "strings", "no drums", "sad", "electroacoustically"]
    page.keyboard.type(", ".join(words) + "\n")
    expect(stored_tags(page)).to_have_text(words)
    assert len(set(stored_tags(page).evaluate_all("all => all.map(li => li.offsetHeight)"))) == 1
    page.get_by_role("button", name="Pass").click()
    page.get_by_role("button", name="Next round").click()
    spot = page.get_by_role("button", name="Different").bounding_box()
    page.mouse.click(spot["x"] + 20, spot["y"] + 20)
    page.wait_for_timeout(300)
    expect(page.get_by_role("button", name="Different")).to_be_enabled(timeout=1000)


def test_a_round_waits_for_a_hidden_tab(server, open_page):
    # Automation keeps every tab visible, so the page is told what a browser would tell it.
    hide = "Object.defineProperty(document, 'hidden', { get: () => !window.isBack })"
    page = start(open_page(server.url, script=hide))
    page.wait_for_timeout(1500)
    expect(page).to_have_title("Your round is ready · Earmark")
    expect(page.get_by_role("timer")).to_have_text("3:00")
    page.evaluate("window.isBack = true; document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_role("timer")).not_to_have_text("3:00")


def test_a_second_tab_takes_over_and_the_first_says_so(server, open_page):
    page = start(open_page(server.url))
    describe(page, "piano")
    expect(stored_tags(page)).to_have_text(["piano"])
    second = open_page(server.url, storage_state=page.context.storage_state())
    expect(stored_tags(second)).to_have_text(["piano"])
    expect(page.get_by_role("heading", name="Your game moved to another tab")).to_be_visible()


def test_nothing_typed_during_a_ten_second_drop_is_lost(server, open_page):
    page, network = open_page("about:blank"), {"up": True}

    def through_a_bad_network(browser_side):
        server_side = browser_side.connect_to_server()
        browser_side.on_message(lambda data: network["up"] and server_side.send(data))
        server_side.on_message(lambda data: network["up"] and browser_side.send(data))

    page.route_web_socket("**/ws/play/", through_a_bad_network)
    page.goto(server.url)
    describe(start(page), "before")
    expect(stored_tags(page)).to_have_text(["before"])
    network["up"] = False
    describe(page, "during")
    page.wait_for_timeout(10_000)
    expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
    network["up"] = True
    expect(stored_tags(page)).to_have_text(["before", "during"])
    assert len(server.rows("SELECT 1 FROM tagging_annotation")) == 2


def test_text_composed_through_an_ime_is_sent_whole(server, open_page):
    page = start(open_page(server.url))
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "ぴあの", "selectionStart": 3, "selectionEnd": 3})
    # The Enter that accepts a candidate reaches the page with this code.
    ime.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    ime.send("Input.insertText", {"text": "ピアノ"})
    page.keyboard.press("Enter")
    expect(stored_tags(page)).to_have_text(["ピアノ"])
