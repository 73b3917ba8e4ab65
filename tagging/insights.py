"""A stored summary of the site or a collection. It is made again only when someone looks."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import CharField, Count, Max, Q, QuerySet
from django.db.models.functions import Cast, Left
from django.utils import timezone

from jobs.models import Job
from jobs.queue import enqueue
from jobs.runs import Run
from tagging.cleaning.figures import tag_figures
from tagging.models import (
    Annotation,
    Annotator,
    Clip,
    Collection,
    Import,
    Insight,
    Listening,
    Track,
    WordMapEdit,
)
from tagging.recipes import find_recipe
from tagging.recording import agreed_labels
from tagging.words import current_word_map

# While tags keep coming, an open page spends at most this share of a core on its summary.
SHARE_OF_A_CORE = 0.05
SHORTEST_REST = timedelta(seconds=30)
# Weights and take-downs change with no new row to show for it.
LONGEST_REST = timedelta(hours=1)
LISTENER_BANDS = {"0": 0, "1": 1, "2": 2, "3 or 4": 3, "5 to 9": 5, "10 or more": 10}


def current_insight(collection: Collection | None) -> tuple[Insight | None, Job | None]:
    """The stored summary, and the job for a newer one if that is under way or has failed."""
    insight = Insight.objects.filter(collection=collection).order_by("pk").last()
    job = Job.objects.filter(key=_key(collection)).order_by("pk").last()
    # One that failed has had its retries, and waits for the admin to ask again.
    if job and job.state != Job.State.DONE:
        return insight, job
    return insight, None if insight and _is_fresh(insight) else refresh_insight(collection)


def refresh_insight(collection: Collection | None) -> Job:
    return enqueue(
        "insights",
        title=f"Sum up {collection.name if collection else 'the site'}",
        key=_key(collection),
        collection_id=collection and collection.pk,
    )


def compute_insight(run: Run, collection: Collection | None) -> Insight:
    started_at, newest = timezone.now(), _newest()
    collections = [collection] if collection else list(Collection.objects.order_by("pk"))
    clips = Clip.objects.filter(track__collection__in=collections, track__taken_down=False)
    clip_ids = list(clips.order_by("pk").values_list("pk", flat=True))
    _, recipe = find_recipe("default", collections)
    labels = agreed_labels(run, collections, clip_ids, recipe, current_word_map())
    run.progress("Counting")
    figures = {
        "clips": len(clip_ids),
        "recipe": recipe.description,
        "days": _per_day(collection),
        "listeners": _by_listeners(clips, len(clip_ids)),
        "agreement": dict(labels.agreement),
        "not_counted": labels.dropped_words.most_common(),
        **tag_figures(labels.tags, labels.cells),
    }
    with run.writing():
        Insight.objects.filter(collection=collection).delete()
        return Insight.objects.create(
            collection=collection,
            figures=figures,
            newest=newest,
            started_at=started_at,
            finished_at=timezone.now(),
        )


def _key(collection: Collection | None) -> str:
    return f"insights:{collection.pk if collection else 'site'}"


def _is_fresh(insight: Insight) -> bool:
    age = timezone.now() - insight.finished_at
    rest = max(SHORTEST_REST, (insight.finished_at - insight.started_at) / SHARE_OF_A_CORE)
    return age < rest or (age < LONGEST_REST and insight.newest == _newest())


def _newest() -> list[int]:
    published = Import.objects.filter(state=Import.State.PUBLISHED)
    tables: Sequence[Any] = (Annotation.objects, Clip.objects, WordMapEdit.objects, published)
    return [rows.aggregate(pk=Max("pk", default=0))["pk"] for rows in tables]


def _per_day(collection: Collection | None) -> list[dict[str, Any]]:
    """Annotations by the UTC day on which they arrived, from players and from imports."""
    said = Annotation.objects.filter(
        Q(annotator__imported=None) | Q(annotator__imported__state=Import.State.PUBLISHED)
    )
    parts = [said]
    if collection:
        artists = Track.objects.filter(collection=collection).values("artist")
        parts = [
            said.filter(clip__track__collection=collection),
            said.filter(track__collection=collection),
            said.filter(artist__in=artists),
        ]
    # As text, because SQLite would call Python for each row to truncate a date.
    day = Left(Cast("created_at", CharField()), len("2000-01-01"))
    counts: Counter[tuple[str, bool]] = Counter()
    for part in parts:
        for date, kind, count in part.values_list(day, "annotator__kind").annotate(Count("pk")):
            counts[date, kind == Annotator.Kind.PLAYER] += count
    return [
        {"day": date, "played": counts[date, True], "imported": counts[date, False]}
        for date in sorted({date for date, _ in counts})
    ]


def _by_listeners(clips: QuerySet[Clip], total: int) -> list[tuple[str, int]]:
    """How many clips were heard by how many different people who were asked to say something."""
    heard = (
        Listening.objects.filter(clip__in=clips, heard=True, annotator__weight__gt=0)
        .exclude(annotator__kind=Annotator.Kind.SOURCE)
        .exclude(mode__in=[Listening.Mode.BONUS, Listening.Mode.RECAP])
        .values("clip")
        .annotate(people=Count("annotator", distinct=True))
    )
    sizes = Counter(heard.values_list("people", flat=True).iterator())
    sizes[0] = total - sizes.total()
    bands = dict.fromkeys(LISTENER_BANDS, 0)
    for people, count in sizes.items():
        bands[[name for name, least in LISTENER_BANDS.items() if people >= least][-1]] += count
    return list(bands.items())
