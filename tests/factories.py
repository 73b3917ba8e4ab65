"""Rows for tests that need no audio."""

import itertools

from django.test import Client

from accounts.models import Role, User
from tagging.models import Annotator, Artist, Clip, Collection, Track

serial = itertools.count(1)


def make_user(role=Role.PLAYER):
    return User.objects.create(username=f"user-{next(serial)}", role=role)


def make_player():
    return Annotator.objects.create(kind=Annotator.Kind.PLAYER, user=make_user())


def make_clip(collection="music", artist=None, **fields):
    number = next(serial)
    track = Track.objects.create(
        collection=Collection.objects.get_or_create(name=collection)[0],
        artist=artist and Artist.objects.get_or_create(key=artist.lower(), name=artist)[0],
        title=f"Track {number}",
        file_name=f"{number}.wav",
        checksum=f"{number:064}",
    )
    defaults = {"audio_checksum": f"{number:064}", "play_audio": f"play/{number}.mp3"}
    return Clip.objects.create(track=track, start=0, end=20, **{**defaults, **fields})


def client_of(user):
    client = Client()
    client.user = user
    client.force_login(user)
    return client
