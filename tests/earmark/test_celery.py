import os
import runpy
import ssl

import pytest

from earmark import celery


@pytest.fixture
def broker_for(settings, monkeypatch):
    monkeypatch.setattr("celery.Celery.set_current", lambda app: None)
    monkeypatch.setattr("celery.Celery.task", lambda app, **options: lambda function: function)

    def unopened(url):
        settings.REDIS_URL = url
        return runpy.run_path(celery.__file__)["app"].connection_for_write()

    return unopened


def test_a_redis_over_tls_must_show_a_valid_certificate(broker_for):
    assert broker_for("rediss://localhost/0").ssl == {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    assert not broker_for("redis://localhost/0").ssl


def test_another_programs_broker_is_not_used(broker_for, monkeypatch):
    monkeypatch.setattr(os, "environ", {**os.environ, "CELERY_BROKER_URL": "amqp://localhost/"})
    assert broker_for("").transport_cls == "memory"
