"""The music that ships with Earmark, so that a new site has something to play."""

from pathlib import Path

from jobs.runs import Run
from tagging.formats.clips_csv import clip_rows
from tagging.models import Clip, Collection

STARTER = "starter"
FOLDER = Path(__file__).parent / "starter"


def load_starter_clips(run: Run) -> None:
    """Import them into a site that has no other collection, or finish doing so."""
    loaded = Clip.objects.filter(track__collection__name=STARTER).count()
    if loaded >= len(clip_rows(FOLDER / "clips.csv")):
        return
    if not loaded and Collection.objects.exclude(name=STARTER).exists():
        return
    # Every start comes here, and only the first should wait for the audio libraries.
    from tagging.importing import import_path

    for skipped in import_path(run, FOLDER, collection=STARTER)["skipped"]:
        run.log(f"Skipped {skipped['file']}: {skipped['reason']}")
