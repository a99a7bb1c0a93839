"""LangGraph's checkpoints on PostgreSQL."""

from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.base import BasePostgresSaver
from psycopg import Cursor
from psycopg.rows import DictRow, dict_row

from planexec.store.postgres import ServerStore


class ServerSaver(PostgresSaver):
    """Works through the store's connections, so a worker that lost its run saves nothing."""

    def __init__(self, store: ServerStore) -> None:
        BasePostgresSaver.__init__(self)
        self._store = store

    def adopt(self, saved: CheckpointTuple) -> None:
        """Take in a checkpoint from another saver, with the interrupt that it may wait at."""
        parent = saved.parent_config or saved.config
        versions = saved.checkpoint["channel_versions"]
        config = self.put(parent, saved.checkpoint, saved.metadata, versions)
        writes = sorted(saved.pending_writes or (), key=lambda write: write[0])
        for task, its_writes in groupby(writes, key=lambda write: write[0]):
            self.put_writes(config, [(channel, value) for _, channel, value in its_writes], task)

    @contextmanager
    def _cursor(self, *, pipeline: bool = False) -> Generator[Cursor[DictRow], None, None]:
        with ExitStack() as stack:
            if pipeline:
                connection = stack.enter_context(self._store.connection())
            else:
                connection = stack.enter_context(self._store.reading()).connection()
            driver: Any = connection.connection.driver_connection
            yield stack.enter_context(driver.cursor(binary=True, row_factory=dict_row))
