"""A few clips' evidence from the database, for the games. Datasets use `tagging.recording`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from jobs.batching import blocks
from jobs.prepared import prepared
from jobs.runs import Run
from tagging.cleaning.agreement import Round
from tagging.cleaning.answers import Answer
from tagging.cleaning.record import Evidence
from tagging.models import Annotation, Annotator, Listening

# Few enough that a batch's rows are freed before the garbage collector's slow pass meets them.
CLIPS_AT_ONCE = 100

# In these a source chose the words, which are never split or read as denials.
SURVEYS = (Listening.Mode.SURVEY.value, Listening.Mode.CHOICE.value)


def gather_evidence(run: Run, clip_ids: Sequence[int]) -> Iterator[Evidence]:
    for block in blocks(len(clip_ids), CLIPS_AT_ONCE):
        run.progress("Reading what was said", block.start, len(clip_ids))
        yield from evidence_of(clip_ids[block])


def evidence_of(clip_ids: Sequence[int]) -> Iterator[Evidence]:
    # Words first. Games go on meanwhile, and a word must not be newer than our copy of what
    # its author had been shown, or an echo would pass as their own.
    words: dict[int, list[tuple]] = defaultdict(list)
    answers: dict[int, list[tuple]] = defaultdict(list)
    prompted = Annotation.Origin.PROMPTED.value
    for row in _said_about(list(clip_ids)):
        (answers if row[4] == prompted else words)[row[0]].append(row[1:4])

    rounds: dict[int, list[Round]] = defaultdict(list)
    lists: dict[int, dict[int, dict[str, float | None]]] = defaultdict(dict)
    for pk, clip, mode, heard, shown, annotator, kind, weight in _listenings_of(list(clip_ids)):
        if kind != Annotator.Kind.SOURCE:
            typed = [(text, shown_before) for text, shown_before, _ in words[pk]]
            asked = [Answer(text, value, mode in SURVEYS) for text, _, value in answers.get(pk, ())]
            rounds[clip].append(Round(annotator, typed, shown, heard, weight, asked))
        elif mode == Listening.Mode.COMPLETE and heard and weight > 0:
            # A source's newer list replaces its older one.
            lists[clip][annotator] = {text: value for text, _, value in words[pk] + answers[pk]}
    return (Evidence(clip, rounds[clip], lists[clip]) for clip in clip_ids)


@prepared
def _said_about(clips: Sequence[int]) -> QuerySet[Any, Any]:
    said = Annotation.objects.filter(clip__in=clips).order_by("pk")
    return said.values_list("listening", "text", "shown_before", "value", "origin")


@prepared
def _listenings_of(clips: Sequence[int]) -> QuerySet[Any, Any]:
    listenings = Listening.objects.filter(clip__in=clips).order_by("pk")
    return listenings.values_list(
        "pk", "clip", "mode", "heard", "shown", "annotator", "annotator__kind", "annotator__weight"
    )
