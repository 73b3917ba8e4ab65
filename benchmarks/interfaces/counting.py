"""`earmark`, with headers on each reply that say what it cost."""

import time
from collections.abc import Callable
from typing import Any

QUERIES, CPU = "X-Queries", "X-Cpu-Milliseconds"


def counting(get_response: Callable[[Any], Any]) -> Callable[[Any], Any]:
    from django.db import connection

    def counted(request: Any) -> Any:
        queries, began = 0, time.thread_time()

        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal queries
            queries += 1
            return execute(*arguments)

        with connection.execute_wrapper(count):
            response = get_response(request)
        response[QUERIES], response[CPU] = queries, round(1000 * (time.thread_time() - began), 1)
        return response

    return counted


if __name__ == "__main__":
    from earmark import settings
    from earmark.cli import main

    settings.MIDDLEWARE.insert(0, f"{__spec__.name}.counting")
    main()
