"""A real PostgreSQL on a loopback port of its own, for tests and benchmarks."""

import itertools
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import psycopg

from planexec.settings import Settings
from planexec.store import open_store
from tests.harness import until

NO_FSYNC = ("fsync=off", "full_page_writes=off", "autovacuum=off")


def find_programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Postgres:
    def __init__(self, options=NO_FSYNC):
        self.port, self.password, self.options = free_port(), secrets.token_hex(8), options
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.getuid() == 0 else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="planexec-postgres-"))
        (self.folder / "password").write_text(self.password)
        if self._user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self._user)
        access = "--username=team", "--auth=md5", "--pwfile=password"
        made = self._run("initdb", "data", *access, "--no-sync", "-EUTF8", "--no-locale")
        assert made.wait() == 0, (self.folder / "log").read_text()
        self.start()
        try:
            template = self.database(template=None)
            open_store(Settings(self.folder / "home", template, {})).close()
        except BaseException:
            self.__exit__()
            raise
        self._template = template["PLANEXEC_DATABASE_URL"].rpartition("/")[2]
        self.sql("UPDATE saved_settings SET key_file = NULL", template)
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = ("listen_addresses=127.0.0.1", "unix_socket_directories=", *self.options)
        self.process = self._run(
            "postgres", "-Ddata", f"-p{self.port}", *(f"-c{o}" for o in options)
        )
        until(self._answers)

    def stop(self):
        """With no warning to its clients and no last checkpoint, as in a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def database(self, template=True):
        """The settings for a new database, with planexec's tables unless `template` is None."""
        name = f"db{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {self._template if template else 'template0'}")
        return {"PLANEXEC_DATABASE_URL": self._url(name)}

    def drop(self, variables):
        name = variables["PLANEXEC_DATABASE_URL"].rpartition("/")[2]
        self.sql(f"DROP DATABASE {name} WITH (FORCE)")

    def sql(self, query, variables=None):
        url = variables["PLANEXEC_DATABASE_URL"] if variables else self._url("postgres")
        with closing(psycopg.connect(url, autocommit=True)) as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else None

    def _url(self, name):
        return f"postgresql://team:{self.password}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [find_programs() / program, *arguments]
            return subprocess.Popen(
                command, cwd=self.folder, user=self._user, stdout=log, stderr=log
            )

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(psycopg.OperationalError):
            return self.sql("SELECT 1")
