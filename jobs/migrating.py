"""A database's version is its list of migrations. That covers what its JSON columns hold too."""

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from jobs.versions import too_new

Migration = tuple[str, str]


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def check_migrations(what: str, migrations: list[Migration]) -> None:
    if not known_migrations().issuperset(migrations):
        raise too_new(what)


def refuse_newer_site() -> None:
    check_migrations("This site's database", applied_migrations())
