import re

from playwright.sync_api import expect

from tagging.starter_clips import FOLDER
from tests.browser.checks import assert_accessible
from tests.live import Server
from tests.tagging.listening import wheel_or_skip


def search(page, wanted, unwanted, look):
    box = page.get_by_role("combobox", name="Sounds, moods")
    box.press_sequentially(wanted[:-1])
    page.get_by_role("option", name=wanted, exact=True).click()
    expect(box).to_have_value(re.compile(wanted))
    box.fill(f"{wanted}, no {unwanted} zzyzx")
    box.press("Enter")
    expect(page.get_by_text("does not know “zzyzx”")).to_be_visible()
    best = page.locator(".hits > li").first
    expect(best.locator(".by-model")).to_contain_text(re.compile(rf"{wanted} top \d+%"))
    with page.expect_response("**/*.mp3") as sound:
        best.get_by_role("button", name="Play").click()
    assert sound.value.ok
    look(page, "search")

    best.get_by_role("link", name="More like this").click()
    expect(page.get_by_role("heading", name="More like this")).to_be_visible()
    alike = page.locator(".hits .track").all_inner_texts()
    page.get_by_label("Like this, but").fill(f"more {unwanted}")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".reading")).to_contain_text(unwanted)
    assert page.locator(".hits .track").all_inner_texts() != alike
    look(page, "like")


def read_about_a_clip_and_its_artist(page, look):
    page.locator(".example-clip .track p > a").click()
    expect(page.get_by_text("Written by a model")).to_be_visible()
    look(page, "clip")
    page.locator(".subject a").click()
    expect(page.get_by_role("heading", name="Artists that it finds alike")).to_be_visible()
    look(page, "artist")


def roam_the_map(page, across, up, look):
    page.get_by_role("link", name="Map", exact=True).click()
    canvas = page.locator("#map-canvas[data-drawn]")
    canvas.wait_for()
    look(page, "map")
    page.get_by_label("Across").first.select_option(across)
    page.get_by_label("Up").first.select_option(up)
    page.get_by_role("button", name="Draw").click()
    expect(page.locator("#list")).to_contain_text(across)
    everything = page.locator("#map-count").inner_text()
    page.get_by_role("button", name="Zoom in").click()
    expect(page.locator("#map-count")).not_to_have_text(everything)
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("#map-count")).to_have_text(everything)
    # Most clips have neither tag, so they gather in the lower left.
    size, listening = canvas.bounding_box(), page.locator("#map-card [aria-pressed=true]")
    for step in range(15, 200, 10):
        canvas.click(position={"x": step, "y": size["height"] - step})
        if page.locator("#map-picked").is_visible():
            break
    expect(listening).to_be_visible()
    look(page, "map-of-two")


def tag_a_song(page, song, look):
    page.get_by_role("link", name="Tag my song").click()
    look(page, "no-song")
    page.get_by_label("Choose an audio file").set_input_files(song)
    expect(page.get_by_role("heading", name="What the model hears")).to_be_visible(timeout=90_000)
    expect(page.locator(".now")).to_be_visible()
    lane = page.locator(".lanes svg").first
    lane.click(position={"x": lane.bounding_box()["width"] / 2, "y": 5})
    page.wait_for_function("() => document.querySelector('.now audio').currentTime > 9")
    expect(lane.locator("line")).to_have_attribute("transform", re.compile(r"translate\([1-9]"))
    look(page, "song")


def use_everything(page, wanted, unwanted, song, look):
    look(page, "start")
    search(page, wanted, unwanted, look)
    read_about_a_clip_and_its_artist(page, look)
    roam_the_map(page, wanted, unwanted, look)
    tag_a_song(page, song, look)


def test_every_way_to_discover_works_on_a_new_site_at_both_sizes(stocked, open_page):
    wheel_or_skip()
    song = min(path for path in FOLDER.iterdir() if path.suffix in (".opus", ".mp3", ".ogg"))

    def on_a_phone(page, name):
        if name in ("search", "clip", "map", "song"):
            assert_accessible(page)

    with Server(stocked, "serve") as server:
        for width, look in ((360, on_a_phone), (1200, lambda *_: None)):
            page = open_page(f"{server.url}/discover/", width=width)
            use_everything(page, "piano", "drums", song, look)
            # It is one of the site's own clips, so nothing is more like it.
            ((title,),) = server.rows(
                f"SELECT title FROM tagging_track WHERE file_name = '{song.name}'"
            )
            expect(page.locator("#similar .track").first).to_contain_text(title)
        assert not list((stocked.home / "files/uploads").iterdir())
