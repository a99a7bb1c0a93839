"""A process that answers queries, one at a time, from a DuckDB that sees only its own folder."""

import json
import os
import queue
import shutil
import sys
import threading
from typing import Any

import duckdb
import pyarrow as pa

BATCH_ROWS = 16_384
MB = 2**20


def serve(folder: str, memory_mb: str, output_mb: str) -> None:
    """A request is a line of JSON. So is a reply, followed by an Arrow stream if all went well."""
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, folder), daemon=True).start()
    database = _connect(folder, int(memory_mb))
    _limit_memory(int(memory_mb))
    while True:
        header, table = _answer(database, json.loads(requests.get()), int(output_mb) * MB)
        sys.stdout.buffer.write(json.dumps(header).encode() + b"\n")
        if table is not None:
            with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
                stream.write_table(table)
        sys.stdout.buffer.flush()
        del table


def _listen(requests: queue.SimpleQueue[bytes], folder: str) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    # The product has gone, perhaps in the middle of a query.
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _connect(folder: str, memory_mb: int) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={
            # With more threads, row order and the last digits of sums change from run to run.
            "threads": 1,
            "async_threads": 0,
            "memory_limit": f"{memory_mb}MiB",
            "temp_directory": f"{folder}/spill",
            "max_temp_directory_size": f"{4 * memory_mb}MiB",
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "enable_external_file_cache": False,
        }
    )
    database.execute(
        "SET allowed_directories = ['.'];"
        "SET enable_external_access = false; SET lock_configuration = true"
    )
    return database


def _limit_memory(memory_mb: int) -> None:
    # DuckDB's own limit leaves out single values, such as the text of repeat('x', revenue).
    if sys.platform == "linux":
        import resource

        most = (memory_mb * 5 // 4 + 256) * MB
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _answer(
    database: duckdb.DuckDBPyConnection, request: dict[str, str], most_bytes: int
) -> tuple[dict[str, Any], pa.Table | None]:
    try:
        with database.cursor() as session:
            session.execute(f"{request['views']} SELECT setseed(0)").fetchall()
            reader = session.sql(request["query"]).to_arrow_reader(BATCH_ROWS)
            batches, size = [], 0
            for batch in reader:
                batches.append(batch)
                if (size := size + batch.nbytes) > most_bytes:
                    return {"limit": "output"}, None
            return {}, pa.Table.from_batches(batches, reader.schema)
    except Exception as error:
        if isinstance(error, MemoryError) or str(error).startswith("Out of Memory"):
            return {"limit": "memory"}, None
        return {"error": str(error)}, None
