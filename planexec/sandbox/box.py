"""The sandbox as the rest of the product sees it."""

import threading
from collections.abc import Mapping
from pathlib import Path

from planexec.sandbox.outcome import CodeError, Confinement, Limits, Outcome, Parameters, Tables
from planexec.sandbox.python import Interpreters
from planexec.sandbox.selfcheck import prove_confinement
from planexec.sandbox.sql import Databases


class Sandbox:
    """Safe to share between threads. Nothing is started until it is needed.

    Both `run_` methods raise `CodeError` when the code is at fault, `Stopped` soon after `stop`
    is set, and `OSError` when `scratch` cannot be written.
    """

    def __init__(self, scratch: Path, limits: Limits) -> None:
        self.limits = limits
        self._scratch = scratch.resolve()
        self._interpreters = Interpreters(self._scratch)
        self._databases = Databases(self._scratch, limits)
        self._confinement: Confinement | None = None
        self._checking = threading.Lock()

    def warm(self) -> None:
        """Get ready in the background, so that the first step does not wait."""
        self._databases.warm()
        self._interpreters.warm()

    def close(self) -> None:
        """End every process and query. A later step starts what it needs again."""
        self._interpreters.close()
        self._databases.close()

    def confinement(self) -> Confinement:
        """Whether an attempt to get out of the sandbox failed. Tried once."""
        with self._checking:
            if self._confinement is None:
                self._confinement = prove_confinement(self._interpreters, self._scratch)
            return self._confinement

    def run_python(
        self,
        code: str,
        tables: Tables,
        parameters: Parameters,
        answers: Mapping[str, str],
        stop: threading.Event,
    ) -> Outcome:
        """Raises `Asked` when the code asks a question that is not in `answers`."""
        if not (confinement := self.confinement()).ok:
            raise CodeError.plain(
                "refused",
                f"Python steps cannot run on this computer. {confinement.reason} "
                "Use a SQL step instead.",
            )
        return self._interpreters.run(code, tables, parameters, answers, self.limits, stop)

    def run_sql(
        self, sql: str, tables: Tables, parameters: Parameters, stop: threading.Event
    ) -> Outcome:
        return Outcome(self._databases.run(sql, tables, parameters, stop))
