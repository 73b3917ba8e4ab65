"""Collections, artists, tracks and clips, and what each clip sounds like."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

from accounts.models import Role
from benchmarks.interfaces.sites.rows import MADE_UP_WORDS, digests, fill, ids, names, skewed, zipf
from benchmarks.interfaces.sites.sizes import Size
from jobs.runs import Run
from tagging.cleaning.offensive import is_offensive
from tagging.features.registry import FEATURE_SETS
from tagging.importing import import_path
from tagging.importing.names import artist_key
from tagging.models import Artist, Clip, Collection, FeatureVector, Track
from tagging.starter_clips import FOLDER
from tagging.words import current_word_map

# Each one's share of the clips, in order of import. Only admins may hear the last.
COLLECTIONS = {"main": 0.8, "second": 0.15, "recent": 0.04, "private": 0.01}
CLIPS_PER_ARTIST = 10
FITTING_WORDS = 6
FEATURES = "mfcc"


@dataclass(frozen=True)
class Catalogue:
    # The commonest first: the word map's, and then a long tail.
    words: np.ndarray
    # For each clip, from id 1: the places of the words that fit it, and its features.
    fitting: np.ndarray
    features: np.ndarray
    public_clips: int


def one_recording() -> Clip:
    """An unsaved clip with real audio, which all the clips share."""
    with TemporaryDirectory() as folder:
        shutil.copy(min(FOLDER.glob("*.opus")), folder)
        import_path(Run(), Path(folder), collection="main")
    clip = Clip(**Clip.objects.values("start", "end", "audio", "play_audio").get())
    Track.objects.all().delete()
    Artist.objects.all().delete()
    return clip


def fill_catalogue(size: Size, rng: Generator, clip: Clip) -> Catalogue:
    count, artists = size.clips, size.clips // CLIPS_PER_ARTIST
    collections = [Collection.objects.get_or_create(name=name)[0].pk for name in COLLECTIONS]
    Collection.objects.update(licence="CC0 1.0", may_download=Role.PLAYER)
    Collection.objects.filter(name="private").update(may_hear=Role.ADMIN)
    ends = np.cumsum(list(COLLECTIONS.values()))[:-1] * count
    collection = np.array(collections)[np.searchsorted(ends.round(), ids(count))]

    called = [f"{name} {pk}" for pk, name in enumerate(names(rng, artists, 2), start=1)]
    fill(Artist(), id=ids(artists), name=called, key=list(map(artist_key, called)))
    # A folder is imported an artist at a time, and a few artists have hundreds of tracks.
    artist = np.sort(skewed(rng, rng.lognormal(0, 1.2, artists), count))
    files = [f"{maker}/{pk}.mp3" for pk, maker in enumerate(artist.tolist(), start=1)]
    checksums, sounds = digests(rng, count), digests(rng, count)
    fill(
        Track(),
        id=ids(count),
        collection_id=collection,
        artist_id=artist + 1,
        title=names(rng, count, 3),
        album=np.array(names(rng, artists, 2), object)[artist],
        file_name=files,
        checksum=checksums,
        taken_down=rng.random(count) < 0.0005,
    )
    fill(
        clip,
        id=ids(count),
        track_id=ids(count),
        audio_checksum=sounds,
        file_name=files,
        file_checksum=checksums,
        shuffle=rng.random(count),
        withdrawn=rng.random(count) < 0.0005,
    )

    known = sorted({*current_word_map().synonyms().values()})
    known = [tag for tag in rng.permutation(known).tolist() if not is_offensive(tag)]
    words = np.array([*known, *MADE_UP_WORDS], object)
    usual = zipf(2 * size.tags) ** 0.7
    by_artist = skewed(rng, usual, (artists, FITTING_WORDS // 2))[artist]
    fitting = np.hstack([by_artist, skewed(rng, usual, by_artist.shape)])
    width = FEATURE_SETS[FEATURES].size
    features = rng.standard_normal((count, width), np.float32) * 3
    for column in fitting.T:
        features += np.random.default_rng(0).normal(size=(len(usual), width))[column]
    vectors = np.array([row.tobytes() for row in features], object)
    template = FeatureVector(feature_set=FEATURE_SETS[FEATURES].version)
    fill(template, audio_checksum=sounds, values=vectors)
    return Catalogue(words, fitting, features, int(ends[-1].round()))
