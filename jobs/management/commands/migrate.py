"""Every command opens its site by migrating it. Django passes over migrations that it lacks."""

from typing import Any

from django.core.management.commands import migrate

from jobs.migrating import refuse_newer_site


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        refuse_newer_site()
        super().handle(*args, **options)
