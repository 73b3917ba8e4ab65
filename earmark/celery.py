"""The Celery application. Results and retries live in the job's row, so Celery keeps neither."""

import logging
import os
import ssl
import threading
import time
from typing import Any

from celery import Celery
from celery.concurrency.thread import ApplyResult, TaskPool
from celery.worker.consumer import Consumer
from django.conf import settings
from django.db import Error, connection
from kombu import Connection

from jobs.queues import PARTS, Queue
from jobs.running import is_under_way_here, run_job

logger = logging.getLogger(__name__)

# Threads, because a job may start processes of its own and Celery's prefork children cannot.
# Submissions may run for hours, so they do not count against the rest. A part uses every core.
SLOTS = {Queue.QUICK: 3, Queue.LONG: 2 + settings.SUBMISSIONS_AT_ONCE, PARTS: 1}
RECONNECT_SECONDS = 1
PAUSE_SECONDS = 0.5

# Celery puts these before its settings, and they would be meant for another program.
for variable in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[variable]

app = Celery("earmark", broker=settings.REDIS_URL or "memory://localhost/")
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,  # the next sweep is the retry
    broker_connection_retry_on_startup=True,
    broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 2}
    if settings.REDIS_URL
    else {"polling_interval": 0.2},
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_prefetch_multiplier=0,  # `Slots` sets the limit
)
if settings.REDIS_URL.startswith("rediss:"):
    # Unlike the site's other clients of Redis, Celery would otherwise accept any certificate.
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}


@app.task(name="earmark.run_job")
def run_job_task(job_id: int) -> None:
    try:
        # A job of its own has only been slow to renew its lease, and its parts are for others.
        if is_under_way_here(job_id):
            time.sleep(PAUSE_SECONDS)
        else:
            run_job(job_id)
    except Error as error:
        logger.warning("Job %s will be sent again, after %s", job_id, type(error).__name__)
        time.sleep(RECONNECT_SECONDS)
    finally:
        connection.close()


class CeleryBroker:
    def holds_any(self, queue: str) -> bool:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            return app.amqp.queues[queue](broker).queue_declare().message_count > 0

    def send(self, queue: str, job_id: int) -> None:
        run_job_task.apply_async([job_id], queue=queue)


class Slots(TaskPool):
    """Keeps its consumer from fetching until a thread is free, so other workers get the ids."""

    def on_start(self) -> None:
        self._spare = threading.Semaphore(self.limit - 1)

    def on_apply(self, *args: Any, **kwargs: Any) -> ApplyResult:
        result = super().on_apply(*args, **kwargs)
        result.f.add_done_callback(lambda _: self._spare.release())
        self._spare.acquire()
        return result


class EagerConsumer(Consumer):
    def ensure_connected(self, conn: Connection) -> Connection:
        """Celery's own pauses between tries grow to half a minute."""
        return conn.ensure_connection(interval_start=RECONNECT_SECONDS, interval_step=0)


def consumer_of(queue: str) -> Any:
    """A Celery worker for one queue. Several can share a process, each in a thread."""
    # Celery keeps the choice of queues in the application, so each worker has its own.
    own = Celery("earmark", set_as_current=False, changes=dict(app.conf.changes))
    return own.WorkController(
        hostname=f"earmark-{queue}",
        queues=[queue],
        pool_cls=Slots,
        consumer_cls=EagerConsumer,
        concurrency=SLOTS[queue],
        use_eventloop=False,  # a process has only one
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
