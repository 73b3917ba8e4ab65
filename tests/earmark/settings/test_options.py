import runpy

import pytest

from earmark.settings import options, servers
from earmark.settings.options import number
from jobs.errors import Refusal


@pytest.mark.parametrize(
    ("text", "default", "value"), [("", 7, 7), ("0", 7, 0), (" 12 ", 7, 12), ("1e-3", 7.0, 0.001)]
)
def test_a_number_is_read_and_a_blank_is_the_default(monkeypatch, text, default, value):
    monkeypatch.setenv("SIZE", text)
    assert number("SIZE", default) == value


@pytest.mark.parametrize(
    ("text", "default"), [("500MB", 7.0), ("-1", 7), ("1.5", 7), ("nan", 7.0), ("inf", 7.0)]
)
def test_anything_else_is_refused_by_name(monkeypatch, text, default):
    monkeypatch.setenv("SIZE", text)
    with pytest.raises(Refusal, match=r"SIZE must be a .*number, such as 7;"):
        number("SIZE", default)


@pytest.mark.parametrize("url", ["mysql://ada:secret@host/db", "ada:secret@host/db"])
def test_another_database_is_refused_without_showing_its_password(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(Refusal, match=r"^DATABASE_URL must start with postgres:// or sqlite://\.$"):
        runpy.run_path(servers.__file__)


def test_a_redis_address_that_only_some_clients_read_is_refused(monkeypatch):
    monkeypatch.setenv("REDIS_URL", "unix:///run/redis.sock")
    with pytest.raises(Refusal, match="REDIS_URL must start with redis://"):
        runpy.run_path(options.__file__)
