"""Finding a tagger by name, what it can do, and the pretrained one that every site has."""

from jobs.errors import Refusal
from tagging.features.registry import is_given
from tagging.learners.musicnn.vocabulary import JOINT_TAGS
from tagging.models import Tagger
from tagging.usable import usable_table

MUSICNN = "musicnn"


def ensure_musicnn() -> Tagger:
    """The tagger that averages both musicnn models. Its row needs no weights."""
    tagger, _ = Tagger.objects.get_or_create(
        name=MUSICNN,
        defaults={
            "algorithm": MUSICNN,
            "pretrained_on": "MagnaTagATune and the Million Song Dataset",
            "vocabulary": list(JOINT_TAGS),
            "play_weight": 1.0,
        },
    )
    return tagger


def let_musicnn_play(plays: bool) -> None:
    """It knows only music. Out of play it is no partner and no judge, but is still searched."""
    Tagger.objects.filter(pk=ensure_musicnn().pk).update(play_weight=float(plays))


def find_tagger(name: str | None) -> Tagger:
    """The tagger of that name. With no name, the house tagger, or else musicnn."""
    if name is None:
        return Tagger.objects.filter(is_house=True).first() or ensure_musicnn()
    ensure_musicnn()
    # Compared here because a database refuses some text that a command line can hold.
    names = sorted(Tagger.objects.values_list("name", flat=True))
    if name not in names:
        raise Refusal(f"There is no tagger named {name!r}; this site has {', '.join(names)}.")
    return Tagger.objects.get(name=name)


def why_it_cannot_tag_audio(tagger: Tagger) -> str:
    """One sentence, or nothing. It loads no model."""
    if not tagger.runs_here:
        return (
            f"{tagger} was submitted, and the site keeps only its answers for its own clips, "
            "so it cannot tag other audio."
        )
    # A benchmark leaves out tags that only its sealed clips have.
    dataset = tagger.dataset
    if dataset and tagger.is_submitted and tagger.vocabulary != list(usable_table(dataset).tags):
        return (
            f"{tagger} was fitted on its benchmark's tags alone and its model was not kept; "
            f"train {tagger.algorithm} on {dataset} to tag other audio."
        )
    if is_given(tagger.features):
        return f"{tagger} learned from a source's features, so it cannot tag audio."
    return ""
