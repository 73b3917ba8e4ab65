from playwright.sync_api import expect

from accounts.models import Role
from jobs.runs import Run
from tagging.insights import compute_insight
from tagging.models import Artist
from tests.browser.checks import assert_accessible
from tests.factories import make_clip, make_user
from tests.tagging.evidence import agree, freeze, hear


def test_an_admin_looks_around_on_a_phone_and_merges_by_keyboard(live_server, open_page, client):
    for artist in "Ann", "Anne", "Bo":
        clip = agree(make_clip(artist=artist), "piano", "slow")
    hear(clip, "drums", "harp", shown=["drums"])
    old, new = freeze(), freeze(recipe="solo")
    compute_insight(Run(), None)
    client.force_login(make_user(Role.ADMIN))
    page = open_page(f"{live_server.url}/healthz", width=360)
    cookies = [{"name": name, "value": one.value} for name, one in client.cookies.items()]
    page.context.add_cookies([{**cookie, "url": live_server.url} for cookie in cookies])

    for path in "insights/", f"clips/{clip.pk}/", f"versions/compare/?old={old.pk}&new={new.pk}":
        page.goto(f"{live_server.url}/manage/{path}")
        assert_accessible(page)

    page.goto(f"{live_server.url}/manage/")
    newest = str(freeze())
    expect(page.get_by_label("Dataset", exact=True)).to_have_value(newest)

    page.goto(f"{live_server.url}/manage/artists/{Artist.objects.get(name='Ann').pk}/")
    page.get_by_label("The same artist as").fill("anne")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Merge", exact=True).press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Anne")
    expect(page.locator("[aria-current]")).to_have_text("Artists")
