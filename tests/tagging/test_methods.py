import pytest

from evaluation.crossval import cross_validate
from evaluation.training import train
from jobs.errors import Refusal
from jobs.runs import Run
from tagging import methods
from tagging.datasets import create_dataset
from tagging.importing import import_path
from tagging.methods import HEARD_BEFORE, Method
from tagging.models import Collection, Import
from tagging.taggers import find_tagger
from tagging.timelines import tag_along
from tests.factories import make_clip
from tests.tagging.evidence import freeze, label


def test_a_set_with_features_and_no_audio_is_usable_for_all_but_play(db, public_data):
    import_path(Run(), public_data("emotions"), collection="emotions")
    dataset = create_dataset(Run(), "emotions", collections=Collection.objects.all())
    assert cross_validate(Run(), dataset, Method("svm"), folds=3)["roc_auc"] > 0.8
    trained = train(Run(), dataset, Method("svm"))
    assert trained["roc_auc"] > 0.8
    assert not trained["is_house"]
    with pytest.raises(Refusal, match="cannot tag audio"):
        tag_along(Run(), find_tagger(trained["tagger"]), b"")


@pytest.mark.parametrize(
    ("collection", "artist", "is_export", "is_heard"),
    [
        ("published", None, False, True),
        ("mine", "Ann", False, True),
        ("mine", "Bo", False, False),
        ("mine", None, False, False),
        ("published", "Ann", True, False),
    ],
)
def test_auto_does_without_a_model_that_learned_from_these_artists(
    db, monkeypatch, collection, artist, is_export, is_heard
):
    monkeypatch.setattr(methods, "within_reach", lambda features: features)
    make_clip("published")
    published = make_clip("published", "Ann").track.collection
    Import.objects.create(collection=published, format="magnatagatune", from_earmark=is_export)
    label(make_clip(collection, artist), "piano")
    dataset, asked = freeze(collection), Method("auto")
    suited = asked.suited_to(dataset)
    assert suited.features == "musicnn-mtt+" * (not is_heard) + "musicnn-msd+spectral"
    assert asked.fallback_notes(suited, dataset) == [HEARD_BEFORE] * is_heard
    assert Method("auto", "musicnn-mtt").suited_to(dataset).features == "musicnn-mtt"
