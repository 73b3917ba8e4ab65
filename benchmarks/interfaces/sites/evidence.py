"""A year of listenings and annotations: a few players and clips have far more than the rest."""

import json
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from benchmarks.interfaces.sites.catalogue import CLIPS_PER_ARTIST, Catalogue
from benchmarks.interfaces.sites.people import participants
from benchmarks.interfaces.sites.rows import ago, digests, fill, ids, skewed, zipf
from benchmarks.interfaces.sites.sizes import Size
from game.questions.surveys import default_vocabulary
from game.rules.vocabulary import read_vocabulary
from tagging.models import Annotation, Annotator, Collection, Import, Listening

YEAR = 365 * 24 * 3600
MODES = {"tagatune": 0.8, "majorminer": 0.1, "verify": 0.07, "survey": 0.03}
WORDS_TYPED = 5
# The share of typed words that fit their clip.
APT = 0.7
# The share of annotations that came with an import, and are about artists.
IMPORTED = 0.01
LISTENS_IN_A_STUDY = 20


@dataclass(frozen=True)
class Heard:
    """One entry for each listening, in order of id."""

    person: np.ndarray
    clip: np.ndarray
    mode: np.ndarray
    at: np.ndarray


@dataclass(frozen=True)
class Said:
    """One entry for each of the players' annotations, in order of id."""

    # Its listening's place in `Heard`.
    listening: np.ndarray
    # A number for its text, and the text.
    word: np.ndarray
    text: np.ndarray


def study_clips(size: Size) -> np.ndarray:
    return ids(size.participants * LISTENS_IN_A_STUDY // 3) + size.clips // 2


def fill_evidence(size: Size, rng: Generator, catalogue: Catalogue) -> tuple[Heard, Said]:
    imported = round(size.annotations * IMPORTED)
    heard = _heard(size, rng, catalogue)
    said = _said(rng, catalogue, heard, size.annotations - imported)
    count, words = len(heard.clip), catalogue.words
    offered = [json.dumps(row.tolist()) for row in words[skewed(rng, zipf(500), (1000, 3))]]
    fill(
        Listening(counted=True),
        id=ids(count),
        annotator_id=heard.person,
        clip_id=heard.clip,
        mode=heard.mode,
        token=sorted(digests(rng, count, 32)),  # in order, since its index cannot wait
        shown=np.where(
            heard.mode == "tagatune", rng.choice(np.array(offered, object), count), "[]"
        ),
        created_at=heard.at,
    )
    was_asked = np.isin(heard.mode, ["verify", "survey"])[said.listening]
    fill(
        Annotation(),
        listening_id=said.listening + 1,
        annotator_id=heard.person[said.listening],
        clip_id=heard.clip[said.listening],
        text=said.text,
        tag=said.text,
        value=np.where(was_asked & (rng.random(len(was_asked)) < 0.3), 0.0, 1.0),
        origin=np.array(["free", "prompted"], object)[was_asked * 1],
        created_at=heard.at[said.listening],
    )
    _fill_import(size, rng, words, imported)
    return heard, said


def _heard(size: Size, rng: Generator, catalogue: Catalogue) -> Heard:
    count, clips = size.annotations // 3, catalogue.public_clips
    person = skewed(rng, rng.lognormal(0, 1.6, size.players - size.participants), count) + 1
    # Dealing evens clips out, but the first ones were once all that there was.
    clip = skewed(rng, 1 + clips / 2000 / (1 + ids(clips) / 100), count) + 1
    mode = np.array(list(MODES), object)[skewed(rng, np.array(list(MODES.values())), count)]
    studied = rng.choice(count // 2, size.participants * LISTENS_IN_A_STUDY, replace=False)
    person[studied] = np.resize(participants(size), len(studied))
    clip[studied], mode[studied] = rng.choice(study_clips(size), len(studied)), "tagatune"
    # Nobody hears a clip twice.
    kept = np.sort(np.unique(person * (size.clips + 1) + clip, return_index=True)[1])
    kept = kept[: size.annotations // 4]
    # Play grows through the year.
    seconds = YEAR * (1 - np.sqrt(ids(len(kept)) / len(kept))) + 600
    return Heard(person[kept], clip[kept], mode[kept], ago(seconds))


def _said(rng: Generator, catalogue: Catalogue, heard: Heard, count: int) -> Said:
    shape, fitting = (len(heard.clip), WORDS_TYPED), catalogue.fitting[heard.clip - 1]
    apt = rng.permuted(fitting, axis=1)[:, :WORDS_TYPED]
    word = np.where(rng.random(shape) < APT, apt, skewed(rng, zipf(len(catalogue.words)), shape))
    asked = [one.text_of(w) for one in read_vocabulary(default_vocabulary()) for w in one.words]
    in_survey = heard.mode == "survey"
    word[in_survey] = len(catalogue.words) + word[in_survey] % len(asked)
    word.sort(axis=1)
    distinct = np.flatnonzero(np.diff(word, axis=1, prepend=-1))
    kept = np.sort(rng.choice(distinct, count, replace=False))
    texts = np.concatenate([catalogue.words, np.array(asked, object)])
    return Said(kept // WORDS_TYPED, word.ravel()[kept], texts[word.ravel()[kept]])


def _fill_import(size: Size, rng: Generator, words: np.ndarray, count: int) -> None:
    source = Import.objects.create(
        collection=Collection.objects.get(name="private"),
        name="made-up tags of artists",
        format="lastfm",
        kind="social",
        state=Import.State.PUBLISHED,
    )
    listeners = size.players + ids(count // 50)
    fill(Annotator(kind=Annotator.Kind.LISTENER, imported=source), id=listeners)
    artist = np.sort(skewed(rng, zipf(size.clips // CLIPS_PER_ARTIST), count)) + 1
    text = words[skewed(rng, zipf(len(words)), count)]
    person = rng.choice(listeners, count)
    fill(Annotation(value=1), annotator_id=person, artist_id=artist, text=text, tag=text)
