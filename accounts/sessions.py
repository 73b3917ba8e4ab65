"""Whose cookie a connection carries, for the few things that are served without the middleware."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.http import parse_cookie
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User
from jobs.prepared import prepared


def header_of(scope: dict[str, Any], name: bytes) -> str:
    return "; ".join(value.decode("latin-1") for key, value in scope["headers"] if key == name)


def session_key_of(scope: dict[str, Any]) -> str:
    return parse_cookie(header_of(scope, b"cookie")).get(settings.SESSION_COOKIE_NAME, "")


def user_of_session(key: str) -> User | None:
    """What Django's `get_user` finds, in a tenth of the time."""
    found = _session(key, timezone.now()) if key.isalnum() else []
    session = SessionStore().decode(found[0][0]) if found else {}
    for values in _user(int(session[SESSION_KEY])) if SESSION_KEY in session else []:
        user = User.from_db("default", (), values)
        # A new password ends the old sessions.
        if constant_time_compare(session.get(HASH_SESSION_KEY, ""), user.get_session_auth_hash()):
            return user
    return None


@prepared
def _session(key: str, now: datetime) -> QuerySet[Any, Any]:
    return Session.objects.filter(pk=key, expire_date__gt=now).values_list("session_data")


@prepared
def _user(pk: int) -> QuerySet[Any, Any]:
    return User.objects.filter(pk=pk).values_list()
