import pytest

from accounts.models import Role
from jobs.models import Job
from jobs.running import run_here
from tagging.cleaning.recipefile import read_recipe, shipped_text
from tagging.models import Annotation, Annotator, Artist, Dataset, Import, SavedRecipe
from tagging.recipes import save_recipe
from tests.factories import make_clip, make_user

pytestmark = pytest.mark.django_db

PAGE = "/manage/recipes/"
JSON = {"content_type": "application/json"}


@pytest.fixture
def admin(client):
    client.force_login(make_user(Role.ADMIN))
    return client


def tag_socially():
    for name, texts in {
        "A": ["hard rock", "seen live", "<b>x"],
        "B": ["Hard-Rock"],
        "C": ["rock hard"],
    }.items():
        collection = make_clip(artist=name).track.collection
        source, _ = Import.objects.get_or_create(
            collection=collection, kind="social", state="published"
        )
        for user in "12":
            who, _ = Annotator.objects.get_or_create(kind="listener", name=user, imported=source)
            for text in texts:
                artist = Artist.objects.get(name=name)
                Annotation.objects.create(
                    annotator=who, artist=artist, text=text, tag=text, value=1
                )


def finish_job():
    job = Job.objects.filter(state="waiting").get()
    job.result, job.state = run_here(job.kind, title=job.title, **job.arguments), "done"
    job.save()
    return job


def press(client, action, url=PAGE, **fields):
    form = {"collections": ["music"], "start": "default", "text": shipped_text("social")}
    return client.post(url, form | fields | {"action": action})


def test_only_admins_get_in(client):
    client.force_login(make_user(Role.RESEARCHER))
    assert press(client, "save", name="mine").status_code == 302
    assert client.put("/api/recipes/mine", {"text": ""}, **JSON).status_code == 403
    assert (
        client.post("/api/recipe-previews", {"collections": ["music"]}, **JSON).status_code == 403
    )
    assert not SavedRecipe.objects.exists()


def test_the_admin_previews_accepts_a_merge_saves_and_makes_the_dataset(admin):
    tag_socially()
    assert admin.get(PAGE).context["form"]["text"].value() == shipped_text("social")
    url = press(admin, "preview").url.removesuffix("#preview")
    assert press(admin, "preview").url.startswith(url)
    assert "Waiting for a worker" in admin.get(url).text
    finish_job()
    page = admin.get(url).text
    assert "Dropped: personal" in page
    assert "Merge rock hard into hard rock" in page
    assert "has changed" not in page
    assert not Dataset.objects.exists()

    accepted = press(admin, "accept 0", url)
    text = accepted.context["form"]["text"].value()
    assert read_recipe(text).words.merge == {"hard rock": ("rock hard",)}
    assert "Merge rock hard" not in accepted.text
    assert "has changed" in accepted.text

    assert "Saved the recipe mine" in press(admin, "save", text=text, name="mine").text
    assert '<option value="mine">' in admin.get("/manage/").text
    assert press(admin, "load", start="mine").context["form"]["text"].value() == text
    download = press(admin, "download", text=text.replace("\n", "\r\n"), name="mine")
    assert (download.text, download["Content-Disposition"]) == (
        text,
        'attachment; filename="mine.toml"',
    )

    assert press(admin, "make", text=text, name="mine", dataset="rock").url == "/manage/#jobs"
    finish_job()
    dataset = Dataset.objects.get()
    assert (dataset.recipe["name"], dataset.tag_count, dataset.positive_count) == ("mine", 2, 4)
    press(admin, "delete mine")
    assert not SavedRecipe.objects.exists()


@pytest.mark.parametrize("action", ["preview", "save", "download", "make"])
def test_a_faulty_recipe_is_named_and_stays_in_the_box(admin, action):
    make_clip()
    page = press(admin, action, text="\n[agreement]\nshare = 33 # <b>", name="a", dataset="a").text
    assert "Line 3 of the recipe" in page
    assert "share = 33 # &lt;b&gt;" in page
    assert not Job.objects.exists()
    assert not SavedRecipe.objects.exists()


def test_an_empty_site_says_what_is_missing(admin):
    assert "Import audio or labels" in admin.get(PAGE).text
    assert "Choose at least one collection" in press(admin, "preview", collections=[]).text
    assert admin.get(f"{PAGE}?preview={'9' * 40}").status_code == 404


def test_the_api_does_what_the_page_does(admin):
    tag_socially()
    started = admin.post("/api/recipe-previews", {"collections": ["music"]}, **JSON)
    assert started.status_code == 202
    finish_job()
    result = admin.get(f"/api/jobs/{started.json()['id']}").json()["result"]
    assert result["steps"][0]["step"] == "words"
    body = {"recipe": "social", **result["suggestions"][0]}
    text = admin.post("/api/recipe-merges", body, **JSON).json()
    assert "rock hard" in text["text"]
    assert admin.put("/api/recipes/my own", text, **JSON).json() == text
    assert admin.get("/api/recipes/my own").json() == text
    assert admin.get("/api/recipes").json()[-1]["name"] == "my own"
    assert admin.put("/api/recipes/bad", {"text": "[x]"}, **JSON).status_code == 400
    assert admin.delete("/api/recipes/my own").status_code == 204
    assert admin.get("/api/recipes/my own").status_code == 400


def test_a_saved_recipe_that_no_longer_reads_can_still_be_opened(admin):
    SavedRecipe.objects.filter(pk=save_recipe("old", "").pk).update(text="[gone]")
    page = press(admin, "load", start="old", collections=[])
    assert page.context["form"]["text"].value() == "[gone]"


def test_an_unedited_default_is_cited_by_the_name_of_its_shipped_recipe(admin):
    tag_socially()
    text = admin.get("/manage/recipes/").context["form"]["text"].value()
    press(admin, "make", text=text, dataset="rock")
    assert Job.objects.get().arguments["recipe"] == "social"
