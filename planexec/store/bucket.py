"""Stored files in S3, read through copies on this machine."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError
from botocore.exceptions import ConnectionError as Unreachable
from s3fs import S3FileSystem

from planexec.errors import StorageError
from planexec.plan.hashing import digest
from planexec.settings import Settings
from planexec.store.outages import Outage
from planexec.store.shelves import Folder

CACHE_BYTES = 10 * 10**9
TIDY_SECONDS = 60
KEPT_SECONDS = 24 * 3600
IN_USE_SECONDS = 3600
"""A copy handed out this recently may still be about to be read."""
CLIENT = {"connect_timeout": 5, "read_timeout": 30, "retries": {"total_max_attempts": 1}}


class Bucket(Folder):
    """A copy is named by its object's version, and each use asks for the version.

    So an object that was altered or deleted is seen as such from every machine.
    """

    def __init__(self, address: str, settings: Settings) -> None:
        super().__init__(settings.home / "cache")
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._address, given = address.rstrip("/"), settings.outside.get
        self._tidied = 0.0
        self._s3 = S3FileSystem(
            key=given("AWS_ACCESS_KEY_ID"),
            secret=given("AWS_SECRET_ACCESS_KEY"),
            token=given("AWS_SESSION_TOKEN"),
            endpoint_url=given("AWS_ENDPOINT_URL"),
            client_kwargs={"region_name": given("AWS_REGION")},
            config_kwargs=dict(CLIENT),
            use_listings_cache=False,
        )

    def local(self, name: str) -> Path:
        if not (version := self._version(name)):
            self._drop_copies(name)
            return self.root / name
        copy = self._copy(name, version)
        try:
            os.utime(copy)
        except FileNotFoundError:
            with self.partial(copy.parent.name) as partial:
                with self._errors():
                    self._s3.get_file(self._remote(name), str(partial))
                partial.replace(copy)
            self.tidy()
        return copy

    def has(self, name: str) -> bool:
        return bool(self._version(name))

    def remove(self, name: str) -> None:
        with self._errors():
            self._s3.rm_file(self._remote(name))
        self._drop_copies(name)

    def publish(self, partial: Path, name: str) -> None:
        if not self.has(name):
            with self._errors():
                self._s3.put_file(str(partial), self._remote(name))
            super().publish(partial, str(self._copy(name, self._version(name))))
            self.tidy()

    def tidy(self) -> None:
        if time.time() < self._tidied + TIDY_SECONDS:
            return
        self._tidied, copies = time.time(), []
        for path in self.root.glob("*/*"):
            with suppress(FileNotFoundError):
                copies.append((time.time() - (found := path.stat()).st_mtime, found.st_size, path))
        total = 0
        for age, size, path in sorted(copies):
            total += size
            if age > (IN_USE_SECONDS if total > CACHE_BYTES else KEPT_SECONDS):
                path.unlink(missing_ok=True)

    def _remote(self, name: str) -> str:
        return f"{self._address}/{name}"

    def _copy(self, name: str, version: str) -> Path:
        path = self.root / name
        return path.with_name(f"{version}-{path.name}")

    def _drop_copies(self, name: str) -> None:
        pattern = self._copy(name, "*")
        for copy in pattern.parent.glob(pattern.name):
            copy.unlink(missing_ok=True)

    def _version(self, name: str) -> str:
        with self._errors(), suppress(FileNotFoundError):
            return digest(self._s3.info(self._remote(name)).get("ETag"))[:16]
        return ""

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, BotoCoreError, ClientError) as error:
            cause = error.__cause__ or error
            answer = (
                cause.response.get("ResponseMetadata") if isinstance(cause, ClientError) else None
            )
            overloaded = answer and answer.get("HTTPStatusCode", 0) >= 500
            if overloaded or isinstance(cause, Unreachable | HTTPClientError | TimeoutError):
                raise Outage(
                    f"The file store {self._address} cannot be reached. Runs go on by themselves "
                    "once it is back, and finished work is kept."
                ) from None
            raise StorageError(
                f"The file store {self._address} cannot be used ({error}). Check "
                "PLANEXEC_ARTIFACTS and its credentials, then resume. Finished work is kept."
            ) from None
