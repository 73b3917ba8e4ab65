"""Taggers, their affinities and reports, and the benchmarks that they were submitted to.

The house tagger is really fitted. It is measured on the sample, since a report is as long whatever
the number of clips, and every other tagger shares its affinities and has a jittered copy of that.
"""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Model
from numpy.random import Generator

from benchmarks.interfaces.sites.catalogue import FEATURES, Catalogue
from benchmarks.interfaces.sites.people import researchers
from benchmarks.interfaces.sites.play import TAGGERS_IN_PLAY
from benchmarks.interfaces.sites.rows import ids, skewed, zipf
from benchmarks.interfaces.sites.sizes import Size
from evaluation.benchmarks.opening import close_benchmark, open_benchmark
from evaluation.indirect import indirect_measures
from evaluation.listeners.replays import replay_estimate
from evaluation.models import Benchmark, PlayEvidence, Report, Submission
from evaluation.reports.making import full_report
from evaluation.reports.standings import unpacked
from jobs.runs import Run
from tagging.affinities import append_affinities, block_names
from tagging.autotagging import LARGEST_BLOCK
from tagging.datasets import label_table
from tagging.fitting import fitted_model
from tagging.methods import Method
from tagging.models import AffinityBlock, Dataset, Split, Tagger
from tagging.splits import clip_ids_in
from tagging.taggers import ensure_musicnn

ALGORITHM = "naive-bayes"


@transaction.atomic
def make_taggers(
    size: Size, rng: Generator, catalogue: Catalogue, whole: Dataset, sample: Dataset
) -> None:
    method, tags = Method(ALGORITHM, FEATURES).in_full(), list(label_table(whole).tags)
    model = fitted_model(Run(), method, whole)
    affinities = model.predict_proba(catalogue.features)
    common: dict[str, Any] = {"dataset": whole, "vocabulary": tags}
    trained = [
        Tagger.objects.create(
            name=f"{ALGORITHM}-{number}",
            is_house=number == 1,
            play_weight=number == 1,
            **common | asdict(method),
        )
        for number in range(1, size.taggers + 1)
    ]
    musicnn = ensure_musicnn()
    _append(musicnn, ids(size.clips), affinities[:, np.arange(len(musicnn.vocabulary)) % len(tags)])
    _share(trained, ids(size.clips), affinities)

    closed, benchmark = open_benchmark(sample), open_benchmark(whole)
    Benchmark.objects.update(daily_quota=1000)
    owners = np.array(researchers(size))
    owners = [*owners, *owners[skewed(rng, zipf(len(owners)), size.submissions - len(owners))]]
    submitted = [
        _submitted(benchmark, int(owner), number, in_play=number < TAGGERS_IN_PLAY, **common)
        for number, owner in enumerate(owners)
    ]
    scored = clip_ids_in(whole, Split.VALIDATION, Split.TEST)
    _share(submitted, scored, affinities[scored - 1])

    report = full_report(Run(), trained[0], sample)
    close_benchmark(closed)
    # The replay estimate reads every annotation, unless the tagger has heard nothing.
    deaf = Tagger(pk=0, vocabulary=[])
    evidence = {"indirect": indirect_measures(trained[0]), "replay": replay_estimate(deaf)}
    for tagger in [*trained, *submitted]:
        _copy_report(report, tagger, whole, rng)
        PlayEvidence.objects.create(tagger=tagger, **evidence)


def _append(tagger: Tagger, clip_ids: np.ndarray, values: np.ndarray) -> None:
    for start in range(0, len(clip_ids), LARGEST_BLOCK):
        rows = slice(start, start + LARGEST_BLOCK)
        append_affinities(tagger, clip_ids[rows], values[rows])


def _share(taggers: list[Tagger], clip_ids: np.ndarray, values: np.ndarray) -> None:
    _append(taggers[0], clip_ids, values)
    names = block_names(taggers[0])
    AffinityBlock.objects.bulk_create(
        AffinityBlock(tagger=tagger, array=name) for tagger in taggers[1:] for name in names
    )


def _submitted(
    benchmark: Benchmark, owner: int, number: int, *, in_play: bool, **fields: Any
) -> Tagger:
    submission = benchmark.submissions.create(
        owner_id=owner,
        name="entry",
        kind=Submission.Kind.PREDICTIONS,
        state=Submission.State.DONE,
        log="A line of its log.\n" * 200,
    )
    submission.tagger = Tagger.objects.create(
        name=str(submission),
        algorithm=Tagger.Outside.PREDICTIONS,
        is_submitted=True,
        is_private=number % 10 == 3,
        owner_id=owner,
        play_weight=in_play,
        **fields,
    )
    submission.save()
    return submission.tagger


def _copy_report(report: Report, tagger: Tagger, dataset: Dataset, rng: Generator) -> None:
    copy, gap = _copy(report, tagger=tagger, dataset=dataset), rng.uniform(-0.1, 0)
    _copy(report.analysis, report=copy)
    for summary in report.summaries.all():
        scores, replicates = summary.scores, unpacked(summary.replicates).copy()
        if scores["roc_auc"]:
            scores["roc_auc"] = {end: value + gap for end, value in scores["roc_auc"].items()}
            replicates[1:] += gap + rng.normal(0, 0.002, len(replicates) - 1)
        by_tag = unpacked(summary.by_tag)
        by_tag = by_tag + gap + rng.normal(0, 0.01, len(by_tag))
        _copy(summary, report=copy, replicates=replicates.tobytes(), by_tag=by_tag.tobytes())


def _copy(row: Model, **changes: Any) -> Any:
    fields = {field.name: getattr(row, field.name) for field in row._meta.concrete_fields}
    return type(row)._default_manager.create(**fields | {"id": None} | changes)
