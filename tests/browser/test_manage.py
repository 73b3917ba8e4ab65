import re

from playwright.sync_api import expect

from tests.live import Server
from tests.tones import labelled_tones


def test_an_admin_goes_from_the_printed_link_to_a_scored_tagger(stocked, open_page, tmp_path):
    folder = labelled_tones(tmp_path / "tones")
    with Server(stocked, "serve") as server:
        page = open_page(server.wait_for_output(r"http://\S+/setup/\S+")[0], 360, 640)
        page.get_by_label("Username").fill("ada")
        for box in page.locator("[type=password]").all():
            box.fill("a long tune")
        page.get_by_role("button", name="Create the admin").click()

        def finish(button, job):
            page.get_by_role("button", name=button).click()
            expect(page.locator("#jobs tr", has_text=job)).to_contain_text("done", timeout=90_000)

        page.get_by_role("link", name="Start an import").click()
        page.get_by_label("Upload", exact=True).set_input_files(sorted(folder.iterdir()))
        page.get_by_label("Collection", exact=True).fill("tones")
        page.get_by_label("Play it in the games").uncheck()
        page.get_by_role("button", name="Import").click()
        expect(page.locator("#report .badge")).to_have_text("done", timeout=90_000)
        page.get_by_role("link", name="Make a dataset").click()
        page.get_by_label("Name", exact=True).fill("pitch")
        expect(page.locator("[name=dataset-collection]")).to_have_value("tones")
        finish("Make the next version", "next version of pitch")
        expect(page.get_by_label("Dataset", exact=True)).to_have_value("pitch@1")
        page.get_by_label("Algorithm").select_option("svm")
        finish("Train and score", "Train svm on pitch@1")

        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert download.value.suggested_filename == "pitch-1.zip"
        page.get_by_role("link", name="svm-1 on pitch@1").click()
        expect(page.locator("#direct [data-label=ROC-AUC]")).to_have_text(re.compile(r"^1\.000"))

        for path in ("/", "/leaderboard/", "/progress/", "/credits/", "/manage/", "/manage/words/"):
            page.goto(server.url + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
