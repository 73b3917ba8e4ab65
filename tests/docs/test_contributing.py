"""The worked examples, with each file and each added line as the page has it."""

import re
import runpy
import types

import numpy as np
import soundfile
from django.core.files.storage import default_storage
from playwright.sync_api import expect

import game
import tagging.learners
from earmark import urls
from earmark.notebook import learner
from game.games import GAMES
from game.standing.boards import board
from game.trust.gathering import gather
from jobs.runs import Run
from tagging.datasets import count_verified
from tagging.learners.registry import ALGORITHMS
from tagging.models import Annotation
from tagging.words import current_word_map
from tests.browser.conftest import chromium, open_page  # noqa: F401
from tests.docs.pages import CONTRIBUTING, ROOT, blocks
from tests.factories import make_clip
from tests.tagging.learners import test_registry as promises


def shown(language):
    """By the path that each block's first line gives."""
    found = [block.text for block in blocks(CONTRIBUTING) if block.language == language]
    return {re.search(r"[\w/.-]+\.\w+", text)[0]: text for text in found}


def write_files(folder):
    for path, text in (shown("python") | shown("html") | shown("js")).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def with_its_line(path):
    """The names of this module once the page's line is added."""
    _, context, added = shown("diff")[path].splitlines()
    source, names = (ROOT / path).read_text(), {"__name__": __name__}
    assert source.count(context[1:]) == 1
    exec(source.replace(context[1:], f"{context[1:]}\n{added[1:]}"), names)
    return names


def test_the_learner_keeps_every_promise(tmp_path, monkeypatch):
    write_files(tmp_path)
    folders = [*tagging.learners.__path__, str(tmp_path / "tagging/learners")]
    monkeypatch.setattr(tagging.learners, "__path__", folders)
    added = with_its_line("tagging/learners/registry.py")["ALGORITHMS"]
    (name,) = added.keys() - ALGORITHMS.keys()
    monkeypatch.setitem(ALGORITHMS, name, type(ALGORITHMS["svm"])(**vars(added[name])))

    promises.test_it_learns_repeats_itself_and_judges_each_clip_alone(name)
    promises.test_what_an_unknown_cell_holds_changes_nothing(name)
    promises.test_every_setting_has_a_stated_range(name)
    promises.test_tags_with_one_positive_or_none_are_reported_even_with_missing_features(name, 2)
    assert learner(name, sharpness=2).sharpness == 2


def test_two_players_of_the_game_score_and_verify_a_tag(
    tmp_path,
    monkeypatch,
    settings,
    request,
    live_server,
    open_page,  # noqa: F811
):
    write_files(tmp_path)
    monkeypatch.setattr(game, "__path__", [*game.__path__, str(tmp_path / "game")])
    (engine,) = settings.TEMPLATES
    settings.TEMPLATES = [engine | {"DIRS": [*engine["DIRS"], tmp_path / "templates"]}]
    settings.STATICFILES_DIRS = [*settings.STATICFILES_DIRS, tmp_path / "static"]
    (added,) = {*with_its_line("game/games.py")["GAMES"]} - {*GAMES}
    GAMES.append(added)
    request.addfinalizer(GAMES.pop)
    settings.ROOT_URLCONF = site = types.ModuleType("site")
    site.urlpatterns = runpy.run_path(ROOT / "game/urls.py")["urlpatterns"] + urls.urlpatterns

    clip = make_clip()
    soundfile.write(tmp_path / "tone.mp3", np.sin(np.arange(32_000) / 9) / 3, 16_000)
    with (tmp_path / "tone.mp3").open("rb") as tone:
        default_storage.save(str(clip.play_audio), tone)

    for line in ("slow piano", "a piano"):
        page = open_page(live_server.url)
        page.get_by_role("link", name=added.title).click()
        with page.expect_response("**/play/heard/**"):
            page.get_by_role("button", name="New clip").click()
        page.get_by_label("Describe what you hear").fill(line)
        with page.expect_response("**/play/heard/**"):  # of the next clip
            page.get_by_role("button", name="Send").click()
        expect(page.get_by_label("Describe what you hear")).to_be_empty()
        page.close()

    said = Annotation.objects.filter(listening__mode=added.mode).order_by("pk")
    assert [one.text for one in said] == ["slow piano", "a piano"]
    assert [row.points for row in board("all", None).top] == [1, 1]
    assert count_verified([clip.track.collection]) == 1
    judged = gather(Run(), current_word_map()).evidence.listenings
    assert [one.mode for one in judged if one.typed] == [added.mode] * 2
