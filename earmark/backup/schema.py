"""The tables that a set of migrations makes, whichever release they came from."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from jobs.versions import too_new

Migration = tuple[str, str]
Tables = dict[str, type[Model]]


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def check_migrations(what: str, migrations: Iterable[Migration]) -> None:
    """They are a database's version, which covers what its JSON columns hold too."""
    if not known_migrations().issuperset(migrations):
        raise too_new(what)


def tables_after(migrations: Iterable[Migration]) -> Tables:
    state = MigrationLoader(None).project_state(list(migrations))
    models = state.apps.get_models(include_auto_created=True)
    stored = (model for model in models if model._meta.managed and not model._meta.proxy)
    return {model._meta.db_table: model for model in stored}


def columns_of(model: type[Model]) -> list[str]:
    return [str(field.column) for field in model._meta.local_concrete_fields]


def migrate(migrations: Iterable[Migration]) -> None:
    """Apply these and no others. Unlike the command, it adds no content types or permissions."""
    executor, wanted = MigrationExecutor(connection, _settle), set(migrations)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, back) for step, back in everything if (step.app_label, step.name) in wanted]
    if plan:
        executor.migrate(None, plan)


def _settle(action: str, *_: object) -> None:
    """They share a transaction, and PostgreSQL alters no table with a key's check still to come."""
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()
