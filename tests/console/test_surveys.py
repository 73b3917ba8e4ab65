import pytest

from accounts.models import Role
from game.models import Survey
from tests.factories import make_clip, make_user
from tests.game.questions.site import Visitor

pytestmark = pytest.mark.django_db

FORM = {"name": "Moods", "listeners": 3, "is_open": "on", "vocabulary": "[mood]\nwords: <b>, calm"}


@pytest.fixture
def admin(client):
    client.force_login(make_user(Role.ADMIN))
    return client


@pytest.mark.parametrize("page", ["", "new/", "1/"])
def test_only_admins_get_in(client, page):
    client.force_login(make_user())
    assert client.post(f"/manage/surveys/{page}", FORM).status_code == 302
    assert not Survey.objects.exists()


def test_the_admin_makes_a_survey_and_sees_its_coverage(admin):
    clip, _ = make_clip(), make_clip()
    offered = admin.get("/manage/surveys/new/").context["form"]["collection"].value()
    assert offered == clip.track.collection_id
    url = admin.post("/manage/surveys/new/", FORM).url
    for _ in range(3):
        Visitor().fill_sheet("calm")
    assert "1 of 2 clips have 3 listeners" in admin.get("/manage/surveys/").text
    page = admin.post(url, FORM | {"vocabulary": "[mood]\nwords: sad"}, follow=True)
    assert "&lt;b&gt;" in page.text
    counts = {row["word"]: (row["yes"], row["no"]) for row in page.context["words"]}
    assert counts == {"sad": (0, 0), "<b>": (0, 3), "calm": (3, 0)}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"vocabulary": "\n[mood]\ncalm"}, "Line 3"),
        ({"listeners": 2}, "greater than or equal to 3"),
        ({"name": "Music"}, "already a survey named"),
    ],
)
def test_a_fault_is_explained_and_nothing_is_saved(admin, change, reason):
    admin.get("/manage/surveys/")
    assert reason in admin.post("/manage/surveys/new/", FORM | change).text
    assert Survey.objects.count() == 1
