"""Backing up a site while it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.signing import BadSignature, Signer
from django.utils import timezone

from earmark.backup import database
from earmark.backup.archive import Writer, writing
from earmark.backup.collecting import every_stored_file, stored_files
from earmark.backup.manifest import (
    FORMAT,
    KEY,
    MANIFEST,
    ROWS,
    SNAPSHOT,
    Contents,
    Manifest,
    Snapshot,
    summary,
)
from earmark.backup.rows import dump_rows
from earmark.backup.schema import (
    Tables,
    applied_migrations,
    check_migrations,
    columns_of,
    known_migrations,
    tables_after,
)
from jobs.errors import Refusal
from jobs.runs import Run
from jobs.versions import VERSION
from tagging.files_in_use import files_in_use

MOST_SNAPSHOTS = 5


def back_up(run: Run, out: IO[bytes]) -> dict[str, Any]:
    migrations = applied_migrations()
    check_migrations("This site", migrations)
    tables = tables_after(migrations)
    if not database.holds_data(tables):
        raise Refusal(
            f"The site at {settings.EARMARK_HOME} is empty, so there is nothing to back up; "
            "set EARMARK_HOME and DATABASE_URL as for the server."
        )
    manifest = _describe(tables)
    with writing(out) as archive:
        archive.add(MANIFEST, manifest.model_dump_json(indent=1).encode())
        archive.add(KEY, settings.SECRET_KEY.encode())
        with _instant_with_its_files(run, archive, manifest) as snapshot:
            if _describe(tables) != manifest:
                raise Refusal("The site was upgraded or changed its kind meanwhile; back up again.")
            _add_rows(run, archive, tables, snapshot)
    return {**summary(manifest, snapshot), "bytes": archive.size, "key_fits": _key_fits()}


def _key_fits() -> bool:
    """False if the server signed its newest session with a key that this command was not given."""
    newest = Session.objects.order_by("expire_date").values_list("session_data", flat=True).last()
    try:
        return not newest or bool(Signer(salt=SessionStore().key_salt).unsign(newest))
    except BadSignature:
        return False


def _describe(tables: Tables) -> Manifest:
    return Manifest(
        format=FORMAT,
        earmark=VERSION,
        simulated=tables["accounts_site"]._base_manager.filter(is_simulation=True).exists(),
        migrations=applied_migrations(),
    )


@contextmanager
def _instant_with_its_files(run: Run, archive: Writer, manifest: Manifest) -> Iterator[Snapshot]:
    """Hold the database still at an instant whose files are all in the archive.

    Nearly all are copied beforehand, since that may take hours and a database cannot tidy itself
    while a snapshot is open. If one of the rest is deleted before it is copied, a later instant is
    tried. A file that two instants in a row name, and that is not there, was lost by the site.
    """
    # Only this release's tables can be asked which files they use.
    is_current = known_migrations() == set(manifest.migrations)
    names = files_in_use if is_current else every_stored_file
    with stored_files(run, archive) as files:
        missed = files.add(names())
        for _ in range(MOST_SNAPSHOTS):
            with database.one_instant():
                taken_at = timezone.now()
                missed_before, missed = set(missed), files.add(names())
                if not missed_before.issuperset(missed):
                    continue
                if missed and not files.copied:
                    raise Refusal(
                        f"None of the site's files, such as {missed[0]}, is in its storage; "
                        "set EARMARK_HOME and EARMARK_S3_BUCKET as for the server."
                    )
                yield Snapshot(
                    taken_at=taken_at, tables={}, files=files.copied, missing_files=missed
                )
                return
    raise Refusal("The site keeps deleting files before they can be copied; back up again later.")


def _add_rows(run: Run, archive: Writer, tables: Tables, snapshot: Snapshot) -> None:
    for table, model in tables.items():
        snapshot.tables[table] = Contents(
            columns=columns_of(model),
            rows=model._base_manager.count(),
            last_id=database.last_id(model),
        )
    archive.add(SNAPSHOT, snapshot.model_dump_json(indent=1).encode())
    done = 0
    for table, model in tables.items():
        for number, (count, batch) in enumerate(dump_rows(model)):
            archive.add(f"{ROWS}{table}/{number:06}.json.gz", batch)
            done += count
            run.progress("Copying rows", done, snapshot.rows)
