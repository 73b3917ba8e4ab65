import os
from typing import Annotated

import typer

from earmark.commands.terminal import Port, progress_bar
from earmark.site import open_site


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    public_url: Annotated[
        str, typer.Option(help="The address that other machines use, such as http://lab-pc:8000.")
    ] = "",
    simulation: Annotated[
        bool, typer.Option("--simulation", help="Admit simulated players. This cannot be undone.")
    ] = False,
    worker: Annotated[
        bool, typer.Option(help="Run jobs too. With --no-worker, `earmark worker` must run them.")
    ] = True,
) -> None:
    """Run the site and a worker."""
    if public_url:
        os.environ["EARMARK_PUBLIC_URL"] = public_url
    elif host not in ("0.0.0.0", "::"):
        os.environ.setdefault(
            "EARMARK_PUBLIC_URL", f"http://{f'[{host}]' if ':' in host else host}"
        )

    from earmark import server

    listener = server.listen(host, port)
    open_site()
    from accounts.consent import record_tag_licence
    from accounts.site import become_simulation
    from jobs.runs import Run

    with server.only_web_process():
        record_tag_licence()
        if simulation:
            become_simulation()
        with progress_bar() as watcher:
            server.stock_with_starter_clips(Run(watcher))
        address = public_url.rstrip("/") or server.address_of(listener)
        server.run_site(
            listener, on_ready=lambda: typer.echo(server.welcome(address)), worker=worker
        )
