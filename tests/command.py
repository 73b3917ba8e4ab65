"""The real `earmark` command, on a data folder and database of its own."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psycopg

# When the suite runs on PostgreSQL, so do the sites that it starts.
POSTGRES = os.environ.get("DATABASE_URL", "")


def new_database_name():
    return f"earmark_{uuid.uuid4().hex}"


def drop_database(name, server=POSTGRES):
    administer(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)", server)


def administer(sql, server=POSTGRES):
    if server:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(sql)


class Command:
    def __init__(self, home, copy_of=None, database="", postgres=POSTGRES):
        """`postgres` is the server to make its database on. With "", it uses SQLite."""
        self.home, self.copy_of, self.postgres = home, copy_of, postgres
        self.database = database or new_database_name()
        self.url = postgres and urlsplit(postgres)._replace(path=self.database).geturl()
        own = {"EARMARK_HOME": str(home), "DATABASE_URL": self.url, "REDIS_URL": ""}
        self.environment = {**os.environ, **own}
        self.program = [sys.executable, "-m", "earmark"]

    def __enter__(self):
        if self.copy_of:
            shutil.copytree(self.copy_of.home, self.home)
        template = self.copy_of.database if self.copy_of else "template1"
        administer(f"CREATE DATABASE {self.database} TEMPLATE {template}", self.postgres)
        return self

    def __exit__(self, *_):
        drop_database(self.database, self.postgres)

    def line(self, *arguments):
        return [*self.program, *map(str, arguments)]

    def __call__(self, *arguments):
        return subprocess.run(
            self.line(*arguments), env=self.environment, capture_output=True, text=True
        )

    def json(self, *arguments):
        finished = self(*arguments, "--json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def _connect(self):
        if self.postgres:
            return closing(psycopg.connect(self.url))
        return closing(
            sqlite3.connect(f"file:{self.home}/earmark.sqlite3?mode=rw", timeout=30, uri=True)
        )

    def rows(self, sql):
        with self._connect() as connection:
            return connection.execute(sql).fetchall()

    @contextmanager
    def blocking_commits(self):
        with self._connect() as connection:
            connection.execute("LOCK game_event" if self.postgres else "BEGIN IMMEDIATE")
            yield
