import numpy as np
import pytest

from jobs.errors import Refusal
from jobs.runs import Run
from tagging import fitting
from tagging.feature_cache import clip_features
from tagging.fitting import fitted_model
from tagging.formats.source import Features
from tagging.importing.clips import store_features
from tagging.methods import Method
from tagging.models import Clip, FeatureVector
from tests.tagging.listening import audible_clip, hums_and_hisses, on_one_core

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def models(settings, tmp_path, monkeypatch):
    on_one_core(monkeypatch)
    settings.EARMARK_HOME = tmp_path
    return tmp_path / "cache" / "models"


def had_to_fit(dataset, seed=0):
    steps = []
    run = Run(lambda step, done, total: steps.append(step))
    fitted_model(run, Method("svm", "mfcc", seed=seed), dataset)
    return "Fitting svm" in steps


def test_a_fitted_model_tells_new_clips_apart():
    model = fitted_model(Run(), Method("svm", "mfcc"), hums_and_hisses())
    new = [audible_clip(tag, seed=99).pk for tag in ("hum", "hiss")]
    assert model.predict_proba(clip_features(Run(), new, "mfcc")).round().tolist() == [
        [1, 0],
        [0, 1],
    ]


def test_only_the_train_split_is_learned_and_popularity_needs_no_features():
    dataset = hums_and_hisses(["train", "test", "train", "validation"])
    model = fitted_model(Run(), Method("popularity"), dataset)
    assert model.frequencies_.tolist() == [1, 0]
    assert not FeatureVector.objects.exists()


def test_a_model_is_fitted_once_for_each_dataset_and_seed():
    first, second = hums_and_hisses(), hums_and_hisses()
    fits = [had_to_fit(first), had_to_fit(first), had_to_fit(first, seed=1), had_to_fit(second)]
    assert fits == [True, False, True, True]


@pytest.mark.parametrize("bytes_left", [0, 500])
def test_a_model_file_that_was_cut_short_is_made_again(models, bytes_left):
    dataset = hums_and_hisses()
    had_to_fit(dataset)
    [file] = models.iterdir()
    file.write_bytes(file.read_bytes()[:bytes_left])
    assert [had_to_fit(dataset), had_to_fit(dataset)] == [True, False]


def test_a_model_is_made_again_by_other_code_or_if_its_classes_are_gone(models, monkeypatch):
    dataset = hums_and_hisses()
    had_to_fit(dataset)
    [file] = models.iterdir()
    file.write_bytes(file.read_bytes().replace(b"tagging.learners", b"tagging.departed"))
    assert [had_to_fit(dataset), had_to_fit(dataset)] == [True, False]
    monkeypatch.setattr(fitting, "_code_version", lambda: ["later"])
    assert had_to_fit(dataset)


def test_only_the_newest_models_are_kept(models, monkeypatch):
    monkeypatch.setattr(fitting, "MODELS_KEPT", 2)
    dataset = hums_and_hisses()
    for seed in range(4):
        had_to_fit(dataset, seed)
    assert len(list(models.iterdir())) == 2
    assert not had_to_fit(dataset, seed=3)


def test_a_model_follows_a_sources_features_when_they_are_replaced():
    dataset = hums_and_hisses()
    clips = [[pk] for pk in Clip.objects.order_by("pk").values_list("pk", flat=True)]
    is_hum = np.resize([1.0, 0.0], (len(clips), 1))
    for values in (is_hum, 1 - is_hum):
        store_features(Run(), Features(["x"], values), clips)
        model = fitted_model(Run(), Method("naive-bayes", "given"), dataset)
        assert model.predict(values[:1]).tolist() == [[True, False]]


def test_an_empty_train_split_is_refused():
    with pytest.raises(Refusal, match="no clips in its train split"):
        had_to_fit(hums_and_hisses(["test", "test"]))
