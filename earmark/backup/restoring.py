"""Restoring a backup into an empty site, all of it or nothing."""

import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock, Timeout

from earmark.backup import database
from earmark.backup.archive import Damaged, Member, members, spool
from earmark.backup.manifest import (
    FILES,
    KEY,
    MANIFEST,
    ROWS,
    SNAPSHOT,
    Manifest,
    Snapshot,
    parse,
    read_manifest,
    summary,
)
from earmark.backup.overlapping import overlapping
from earmark.backup.placing import Placer, must_replace_key, placing, replace_key
from earmark.backup.rows import load_rows
from earmark.backup.schema import (
    Tables,
    applied_migrations,
    columns_of,
    known_migrations,
    migrate,
    tables_after,
)
from earmark.site import one_at_a_time
from jobs.errors import Refusal
from jobs.runs import Run
from tagging.storage.claiming import resume_claim


@contextmanager
def site_to_itself() -> Iterator[None]:
    """Refuses a site in use, and keeps any other command from opening it meanwhile."""
    in_use = Refusal("This site is in use; stop its servers and workers, then restore.")
    if database.has_other_clients():
        raise in_use
    try:
        with FileLock(settings.EARMARK_HOME / "serve.lock", timeout=0), one_at_a_time("migrate"):
            yield
    except Timeout as error:
        raise in_use from error


def restore(run: Run, source: IO[bytes], *, new_key: bool = False) -> dict[str, Any]:
    parts = members(source)
    manifest = read_manifest(_next_is(MANIFEST, parts))
    key = _next_is(KEY, parts).read()
    # The commit comes last and is the one step that makes a site of it.
    with placing() as placer, database.all_or_nothing():
        _clear_empty_site()
        takes_key = must_replace_key(key, new_key=new_key)
        snapshot = _place_files(run, parts, placer)
        tables = _make_tables(run, manifest, snapshot)
        with database.checks_put_off(tables):
            mended = _load_rows(run, parts, tables, snapshot)
            run.progress("Building indexes")
        _continue_ids(tables, snapshot)
        if known_migrations() != set(manifest.migrations):
            run.progress("Upgrading")
            migrate(known_migrations())
            # SQLite alters a table by copying it, which forgets the ids of deleted rows.
            _continue_ids(tables_after(known_migrations()), snapshot)
        resume_claim()
        if takes_key:
            replace_key(key)
    return {**summary(manifest, snapshot), "mended": dict(mended)}


def _next_is(wanted: str, parts: Iterator[Member]) -> IO[bytes]:
    name, content = next(parts, ("", BytesIO()))
    if name != wanted:
        raise Damaged(f"it has no {wanted}")
    return content


def _clear_empty_site() -> None:
    """Any other command leaves empty tables behind, and they may be newer than the backup's."""
    present = set(connection.introspection.table_names())
    own = {*tables_after(known_migrations().intersection(applied_migrations()))}
    own.add(MigrationRecorder.Migration._meta.db_table)
    if database.holds_data(present):
        raise Refusal(
            "This site already holds data; restore to a new EARMARK_HOME"
            + ("." if connection.vendor == "sqlite" else " and an empty database.")
        )
    database.drop_tables(own & present)


def _place_files(run: Run, parts: Iterator[Member], placer: Placer) -> Snapshot:
    with overlapping() as start:
        for done, (name, content) in enumerate(parts):
            if name == SNAPSHOT:
                return parse(Snapshot, content)
            if not name.startswith(FILES):
                break
            run.progress("Restoring files", done)
            shutil.copyfileobj(content, own := spool())
            own.seek(0)
            start(placer.place, name.removeprefix(FILES), own)
    raise Damaged(f"it has no {SNAPSHOT}")


def _make_tables(run: Run, manifest: Manifest, snapshot: Snapshot) -> Tables:
    run.progress("Making tables")
    tables = tables_after(manifest.migrations)
    made = {table: set(columns_of(model)) for table, model in tables.items()}
    if made != {table: set(contents.columns) for table, contents in snapshot.tables.items()}:
        raise Refusal(
            "This backup's tables are not those that its migrations make here; "
            f"restore it with the Earmark that wrote it ({manifest.earmark})."
        )
    migrate(manifest.migrations)
    database.delete_rows(tables)  # any that a migration adds are in the backup too
    return tables


def _load_rows(
    run: Run, parts: Iterator[Member], tables: Tables, snapshot: Snapshot
) -> Counter[str]:
    loaded, mended = Counter[str](), Counter[str]()
    for name, batch in parts:
        table = name.removeprefix(ROWS).partition("/")[0]
        if table not in tables:
            raise Damaged(f"it holds {name!r}")
        loaded[table] += load_rows(tables[table], snapshot.tables[table].columns, batch, mended)
        run.progress("Restoring rows", loaded.total(), snapshot.rows)
    for table, contents in snapshot.tables.items():
        if loaded[table] != contents.rows:
            raise Damaged(f"it has {loaded[table]:,} of the {contents.rows:,} rows of {table}")
    return mended


def _continue_ids(tables: Tables, snapshot: Snapshot) -> None:
    for table in tables.keys() & snapshot.tables.keys():
        database.continue_ids_after(tables[table], snapshot.tables[table].last_id)
