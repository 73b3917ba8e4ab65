"""Guests, accounts, researchers and an admin. A player's annotator has the same id."""

import json

import numpy as np
from django.contrib.auth.hashers import make_password
from numpy.random import Generator

from accounts.models import Role, User
from accounts.names import GUEST_PREFIX
from benchmarks.interfaces.sites.rows import digests, fill, ids, names
from benchmarks.interfaces.sites.sizes import Size
from game.models import TrustRecord
from tagging.models import Annotator

PASSWORD = "only for timing"
ADMIN = 1


def researchers(size: Size) -> range:
    return range(ADMIN + 1, ADMIN + 5 + size.submissions // 6)


def participants(size: Size) -> range:
    return range(size.players - size.participants + 1, size.players + 1)


def fill_people(size: Size, rng: Generator) -> None:
    everyone, count = ids(size.players), size.players
    role = np.where(np.isin(everyone, researchers(size)), Role.RESEARCHER, Role.PLAYER)
    role[everyone == ADMIN] = Role.ADMIN
    has_account = (role > Role.PLAYER) | (everyone % 5 == 0)
    chosen = [f"{name}{pk}" for pk, name in enumerate(names(rng, count, 1), start=1)]
    given = [GUEST_PREFIX + digest for digest in digests(rng, count, 16)]
    username = np.where(has_account, chosen, given)
    asks = has_account & (role == Role.PLAYER) & (everyone % 1000 == 10)
    fill(
        User(),
        id=everyone,
        username=username,
        name_key=np.char.lower(username),
        password=np.where(has_account, make_password(PASSWORD), make_password(None)),
        email=np.where(has_account, np.char.add(username, "@example.org"), ""),
        role=role,
        researcher_request=np.where(asks, User.Request.ASKED.value, ""),
        address_digest=digests(rng, count, 16),
    )
    flagged, banned = everyone % 30 == 23, everyone % 300 == 23
    weight = np.select([banned, flagged], [0, 0.3], 1)
    fill(Annotator(kind=Annotator.Kind.PLAYER), id=everyone, user_id=everyone, weight=weight)
    reasons = json.dumps([{"kind": "agreement", "sentence": "Few others say what they say."}])
    fill(
        TrustRecord(assessed_weight=0.3),
        annotator_id=everyone[flagged],
        reasons=[reasons] * flagged.sum(),
        decision=np.where(banned, TrustRecord.Decision.BANNED.value, "")[flagged],
    )
