import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from earmark.commands.terminal import complain
from jobs.queues import Queue

AliveFile = Annotated[
    Path | None,
    typer.Option(
        dir_okay=False, help="A file to touch every two seconds, for a health check to look at."
    ),
]


def worker(
    queue: Annotated[
        list[Queue] | None, typer.Option(help="A queue to take jobs from. By default, all.")
    ] = None,
    scheduler: Annotated[bool, typer.Option(help="Also do what `earmark scheduler` does.")] = True,
    alive_file: AliveFile = None,
) -> None:
    """Run a worker alone."""
    from django.db import connection

    from earmark.worker import Duties, open_site_when_up, supervised_worker

    duties = Duties(tuple(dict.fromkeys(queue or Queue)), scheduler, alive_file)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        open_site_when_up()
        connection.close()
        with supervised_worker(duties):
            complain("Waiting for jobs. Ctrl-C stops the worker.")
            while True:  # a signal that another thread catches does not end a wait
                time.sleep(1)
