"""The log: one JSON object to a line, with the run that it is about and no secrets."""

import json
import logging
from datetime import UTC, datetime

from planexec.settings import Settings

LIBRARIES = ("procrastinate", "psycopg", "sqlalchemy.pool")
FIELDS = ("run", "status")


class JsonLines(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname.lower(),
            "process": record.process,
            "source": record.name,
            **{name: vars(record)[name] for name in FIELDS if name in vars(record)},
            "message": self._settings.without_secrets(record.getMessage()),
        }
        if record.exc_info:
            line["error"] = self._settings.without_secrets(self.formatException(record.exc_info))
        return json.dumps(line)


def attach(handler: logging.Handler, settings: Settings) -> None:
    handler.setFormatter(JsonLines(settings))
    logging.getLogger("planexec").setLevel(logging.INFO)
    for name in ("planexec", *LIBRARIES):
        logging.getLogger(name).addHandler(handler)


def detach(handler: logging.Handler) -> None:
    for name in ("planexec", *LIBRARIES):
        logging.getLogger(name).removeHandler(handler)
    handler.close()
