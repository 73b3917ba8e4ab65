"""Running a tagger's model, on the site's clips. `tagging.timelines` runs it on any file."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from jobs.batching import batches
from jobs.errors import Refusal
from jobs.parts import workers_for
from jobs.runs import Run
from tagging.analysis import Outcome, Source, analyse
from tagging.feature_cache import feature_outcomes
from tagging.features.musicnn import BOTH_MODELS
from tagging.learners.musicnn.joint import affinities_in, joint_affinities
from tagging.learners.musicnn.patches import RATE
from tagging.models import Tagger
from tagging.musicnn_weights import musicnn_wheel
from tagging.taggers import MUSICNN
from tagging.trained_models import model_of

if TYPE_CHECKING:
    from tagging.learners.base import TagLearner

CLIPS_PER_PREDICTION = 256
FIRST_MUSICNN_BATCH = 8


def clip_affinities(run: Run, tagger: Tagger, clip_ids: Sequence[int]) -> Iterator[Outcome]:
    """For each clip in turn, its affinities or the reason why it has none."""
    if tagger.algorithm == MUSICNN:
        yield from _musicnn_from_cache(run, clip_ids)
        return
    model = model_of(run, tagger)
    for batch in batches(clip_ids, _largest_batch(run)):
        yield from _predicted(model, feature_outcomes(run, batch, tagger.features))


def musicnn_affinities(run: Run, sources: Sequence[Source]) -> Iterator[Outcome]:
    run.progress("Getting musicnn's weights")
    return analyse(partial(joint_affinities, musicnn_wheel()), sources, rate=RATE)


def _musicnn_from_cache(run: Run, clip_ids: Sequence[int]) -> Iterator[Outcome]:
    """By way of its embeddings, so that a tagger trained on these clips finds them computed."""
    done, largest = 0, _largest_batch(run)
    while done < len(clip_ids):
        # Small at first, so that play starts soon; then larger, since each starts new processes.
        batch = clip_ids[done : done + min(FIRST_MUSICNN_BATCH + done, largest)]
        for outcome in feature_outcomes(run, batch, BOTH_MODELS):
            yield outcome if isinstance(outcome, Refusal) else affinities_in(outcome)
        done += len(batch)


def _largest_batch(run: Run) -> int:
    """The workers share out each batch's audio. Only this one has the model, which is quick."""
    return CLIPS_PER_PREDICTION * workers_for(run)


def _predicted(model: "TagLearner", features: list[Outcome]) -> list[Outcome]:
    vectors = [vector for vector in features if not isinstance(vector, Refusal)]
    rows = iter(model.predict_proba(vectors))
    return [vector if isinstance(vector, Refusal) else next(rows) for vector in features]
