import numpy as np
import pytest

from evaluation.models import Report
from evaluation.scoring import score_stragglers_later, score_tagger
from jobs.models import Job
from jobs.runs import Run
from tagging.affinities import append_affinities
from tagging.datasets import label_table
from tagging.models import Tagger


@pytest.fixture
def dataset(add_music, freeze):
    add_music(80)
    freeze()
    return freeze()


def pretrained(*vocabulary):
    return Tagger.objects.create(name="outsider", vocabulary=vocabulary, play_weight=1)


def test_a_tagger_is_scored_on_the_tags_it_covers_with_thresholds_on_its_own_scale(dataset):
    table, tagger = label_table(dataset), pretrained("sitar", "drum")
    drums = table.truth[:, table.tags.index("drums")]
    append_affinities(tagger, table.clip_ids, np.column_stack([~drums, drums / 100]))
    report = score_tagger(Run(), tagger, dataset)
    assert (report.tags, report.unscorable) == (["drums"], [])
    assert [report.summary()[key] for key in ("covered_tags", "roc_auc", "f1")] == [1, 1, 1]


def test_a_tagger_that_covers_no_tag_has_a_report_with_no_score(dataset):
    summary = score_tagger(Run(), pretrained("sitar"), dataset).summary()
    assert (summary["roc_auc"], summary["missing"]) == (None, "knows none of these tags")


def test_the_chore_scores_the_newest_version_once_tagging_has_finished(dataset, work):
    clips, tagger = label_table(dataset).clip_ids, pretrained("piano")
    append_affinities(tagger, clips[:40], np.zeros((40, 1)))
    score_stragglers_later()
    assert not Job.objects.exists()

    append_affinities(tagger, clips[40:], np.zeros((40, 1)))
    for _ in range(2):
        score_stragglers_later()
        work()
    assert str(Report.objects.get().dataset) == "music@2"
    assert Job.objects.count() == 1


def test_the_chore_does_not_ask_again_for_a_score_that_failed(dataset):
    append_affinities(pretrained("piano"), label_table(dataset).clip_ids, np.zeros((80, 1)))
    score_stragglers_later()
    Job.objects.update(state=Job.State.FAILED)
    score_stragglers_later()
    assert Job.objects.count() == 1
