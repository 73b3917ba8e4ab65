"""Opening the site from a command.

Commands import Django and the apps only after calling this: models need the settings, and
`earmark --help` should not wait for either.
"""

import atexit
import gc
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

from jobs.errors import Refusal

POLL_SECONDS = 0.1


def open_site() -> None:
    """Set Django up on the data folder, creating or migrating its database first."""
    import django
    from django.db import NotSupportedError, OperationalError

    os.environ["DJANGO_SETTINGS_MODULE"] = "earmark.settings"
    try:
        with _loading_for_good():
            django.setup()
        _migrate()
    except OSError as error:
        raise Refusal(f"The data folder cannot be used: {error}.") from error
    except (OperationalError, NotSupportedError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise Refusal(f"The database cannot be opened: {reason}.") from error

    from accounts.consent import check_tag_licence
    from tagging.storage.checking import check_bucket

    check_tag_licence()
    check_bucket()


def _migrate() -> None:
    from django.core.management import call_command

    from earmark.backup.schema import applied_migrations, check_migrations, known_migrations

    applied = applied_migrations()
    check_migrations("This site", applied)
    # The command takes a third of a second to find that it has nothing to do.
    if known_migrations().difference(applied):
        with one_at_a_time("migrate"):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _loading_for_good() -> Iterator[None]:
    """Spare the collector its searches through modules, which hold no garbage."""
    gc.disable()
    try:
        yield
        gc.freeze()
        atexit.register(gc.freeze)  # or it would go through the later ones on the way out
    finally:
        gc.enable()


@contextmanager
def one_at_a_time(step: str) -> Iterator[None]:
    """Of all the processes that use this database, on any machine. The lock dies with its own."""
    from django.conf import settings
    from django.db import connection
    from filelock import FileLock

    if connection.vendor == "sqlite":
        with FileLock(settings.EARMARK_HOME / f"{step}.lock"):
            yield
        return

    import psycopg

    # Not from the pool, where a connection would keep its lock after it was given back.
    with connection.wrap_database_errors:
        own = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    with own:
        # Polled, so that no limit on a statement's time cuts the wait short.
        ask = f"SELECT 1 WHERE pg_try_advisory_lock({crc32(f'earmark {step}'.encode())})"
        while not own.execute(ask).fetchone():
            time.sleep(POLL_SECONDS)
        yield
