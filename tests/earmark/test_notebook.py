import numpy as np
import pytest
import soundfile
from sklearn.metrics import f1_score, roc_auc_score

from earmark.notebook import Refusal, difference, features, learner, read_set, score
from jobs.runs import Run
from tagging.datasets import create_dataset, label_table
from tagging.importing import import_path
from tagging.models import Clip, Collection
from tests.factories import make_clip
from tests.tones import labelled_tones

TABLES = {
    "lists": "file,tags,unknown_tags\n{0},calm;loud,\n{1},calm,loud\n{2},,\n",
    "answers": "file,listener,calm,loud\n{0},7,yes,no\n{0},8,yes,no\n{1},7,no,?\n{1},8,no,yes\n",
    "choice": "file,listener,vote\n{0},7,dog\n{0},8,dog\n{1},7,rain\n{1},8,rain\n{2},7,dog\n",
    "words": "file,listener,tag\n{0},7,slow pinao\n{0},8,piano\n{1},7,no drums\n{1},8,drumless\n",
}


def stated(names, tags, truth, known):
    return {(names[row], tags[column]): truth[row, column] for row, column in np.argwhere(known)}


def assert_as_on_a_site(path, name_of):
    import_path(Run(), path, collection="music")
    table = label_table(create_dataset(Run(), "music", collections=Collection.objects.all()))
    names = dict(Clip.objects.values_list("pk", name_of))
    wanted = stated([names[pk] for pk in table.clip_ids], table.tags, table.truth, table.known)
    data = read_set(path)
    assert (data.tags, data.categories) == (table.tags, table.categories)
    assert stated(data.keys, data.tags, data.truth, data.known) == wanted
    assert len({*wanted.values()}) == 2


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_gets_the_labels_that_a_site_would_give_it(db, tmp_path, kind):
    files = [make_clip().track.file_name for _ in range(3)]
    (tmp_path / "said.csv").write_text(TABLES[kind].format(*files))
    assert_as_on_a_site(tmp_path / "said.csv", "track__file_name")


def test_open_tags_on_artists_get_the_labels_that_a_site_would_give_them(db, tmp_path):
    said = [f"{user}\t{artist}\t{artist % 2}" for user in (1, 2) for artist in range(12)]
    for name, lines in {
        "artists.dat": ["id\tname", *(f"{artist}\tBand {artist}" for artist in range(12))],
        "tags.dat": ["tagID\ttagValue", "0\thiphop", "1\tjazz", "2\tseen live"],
        "user_taggedartists.dat": ["userID\tartistID\ttagID", *said, "1\t1\t2", "2\t1\t2"],
    }.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    assert_as_on_a_site(tmp_path, "track__artist__name")


def test_a_published_split_stands_and_a_sealed_clip_keeps_its_row(tmp_path):
    table = tmp_path / "clips.csv"
    table.write_text(
        "file,artist,split,tags,unknown_tags\n"
        "a.wav,Björk,train,calm,\nb.wav,bjork,test,,calm\nc.wav,,train,,\nd.wav,,test,,\n"
    )
    data = read_set(table)
    assert data.groups.tolist() == [0, 0, 1, 2]
    assert data["test"].keys.tolist() == ["b.wav", "d.wav"]
    assert data["test"].known.tolist() == [[False], [True]]
    assert (len(data[1:]), len(data[0]), len(data[data.truth[:, 0]])) == (3, 1, 1)
    with pytest.raises(Refusal, match="Recording 0 cannot be used: It has no audio"):
        features(data.files, "mfcc")
    with pytest.raises(Refusal, match="No clip is in 'valid'; try test, train"):
        data["valid"]

    (tmp_path / "own.toml").write_text('[splits]\nmethod = "artist"\n')
    splits = read_set(table, recipe=tmp_path / "own.toml").splits
    assert splits[0] == splits[1]


def test_features_come_in_order_from_files_or_samples(tmp_path):
    files = read_set(labelled_tones(tmp_path / "tones", count=3)).files
    rows = features(files, "mfcc")
    np.testing.assert_allclose(features([soundfile.read(files[1])], "mfcc")[0], rows[1], atol=0.05)
    assert features([], "mfcc").shape == (0, rows.shape[1])
    for wrong in (files[0], [tmp_path / "gone.wav"], [(np.ones(900, np.int16), 16_000)]):
        with pytest.raises(Refusal):
            features(wrong, "mfcc")


def test_a_learner_takes_its_settings_seed_and_the_widths_of_joined_sets():
    settings = learner("auto", features="spectral+mandel", seed=4, landmarks=9).get_params()
    assert settings == {"landmarks": 9, "part_sizes": [646, 430], "random_state": 4}
    with pytest.raises(ValueError, match="'k' parameter"):
        learner("knn", k=0)
    with pytest.raises(Refusal, match="no algorithm named 'svn'"):
        learner("svn")


def test_scores_are_scikit_learns_and_only_those_on_one_truth_are_compared():
    rng = np.random.default_rng(0)
    truth, noise = rng.random((60, 2)) < 0.4, rng.random((60, 2))
    good = (truth + 2 * noise) / 3
    results = score(truth.astype(int), good, groups=[f"band {row // 3}" for row in range(60)])
    assert results.overall["roc_auc"].value == pytest.approx(roc_auc_score(truth, good))
    assert results.flat()["f1"] == pytest.approx(f1_score(truth, good >= 0.5, average="macro"))
    assert results.n.groups == 20

    one, other = score(truth, good), score(truth, noise)
    gap = difference(one, other)
    assert gap.value == pytest.approx(roc_auc_score(truth, good) - roc_auc_score(truth, noise))
    assert 0 < gap.low < gap.value < gap.high
    with pytest.raises(ValueError, match="same clips"):
        difference(results, other)
    with pytest.raises(Refusal, match="not enough yet"):
        difference(score(truth[:6], good[:6]), score(truth[:6], noise[:6]))
    with pytest.raises(ValueError, match="need decisions"):
        score(truth, good - 0.5)
