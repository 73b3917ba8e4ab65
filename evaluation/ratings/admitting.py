"""A newly accepted tagger joins the game."""

from jobs.batching import batches
from tagging.affinities import block_names, clips_in
from tagging.models import Clip, Tagger

LOOKED_UP_AT_ONCE = 500


def admit_to_play(tagger: Tagger) -> bool:
    """Put it in play if it has tagged any clip in play, and say whether it has.

    It starts with an ordinary weight, which the next refit replaces.
    """
    for some in batches(clips_in(block_names(tagger)).tolist(), LOOKED_UP_AT_ONCE):
        if Clip.objects.in_play().filter(pk__in=some).exists():
            Tagger.objects.filter(pk=tagger.pk, play_weight=0).update(play_weight=1)
            tagger.refresh_from_db(fields=["play_weight"])
            return True
    return False
