"""Settings, from the environment, then `.env`, then what the settings page saved."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from dotenv import dotenv_values, set_key, unset_key
from platformdirs import user_data_path

from planexec.errors import Refused

SAVED_FILE = "settings.env"
DATABASE_URL = "PLANEXEC_DATABASE_URL"
_SECRET_NAME = re.compile("(KEY|KEY_ID|SECRET|TOKEN|PASSWORD|WEBHOOK_URL)$")
_PASSWORD_IN_ADDRESS = re.compile(r"://[^:/@\s]*:(\S+)@|password=([^&\s]+)")
SHORTEST_KEY = 6


class Keeper(Protocol):
    """Holds what the settings page saved, where several machines share it."""

    last_read: Mapping[str, str]

    def read(self) -> Mapping[str, str]: ...

    def save(self, changes: Mapping[str, str]) -> None: ...


@dataclass(frozen=True)
class Settings:
    """A snapshot. Values never enter `os.environ`, so child processes cannot inherit a key."""

    home: Path
    outside: Mapping[str, str] = field(repr=False)
    """From the environment and `.env`."""
    saved: Mapping[str, str] = field(repr=False)
    """From the settings page."""
    keeper: Keeper | None = field(default=None, repr=False)
    """Without one, they are in a file in the home."""

    @classmethod
    def load(cls) -> "Settings":
        outside = _merge(_read(Path(".env")), {k: v for k, v in os.environ.items() if v})
        home = Path(outside.get("PLANEXEC_HOME") or user_data_path("planexec"))
        return cls(home.expanduser().resolve(), outside, {}).reloaded()

    def reloaded(self) -> "Settings":
        saved = self.keeper.read() if self.keeper else _read(self.home / SAVED_FILE)
        return replace(self, saved=saved)

    def get(self, name: str, default: str = "") -> str:
        return self.outside.get(name) or self.saved.get(name) or default

    def number(self, name: str, default: float, least: float = 0) -> float:
        text = self.get(name, str(default))
        try:
            if least <= (value := float(text)) < float("inf"):
                return value
        except ValueError:
            pass
        raise Refused(f"{name} is set to {text!r}. Set it to a number, {least:g} or more.")

    def save(self, changes: Mapping[str, str]) -> None:
        """Store values for later loads; an empty one is removed."""
        if self.keeper:
            self.keeper.save(changes)
            return
        path = self.home / SAVED_FILE
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        for name, value in changes.items():
            if value:
                set_key(path, name, value)
            elif name in _read(path):
                unset_key(path, name)

    def without_secrets(self, text: str) -> str:
        """Blank out every key and password that is set. Never asks the database."""
        saved = self.keeper.last_read if self.keeper else _read(self.home / SAVED_FILE)
        secrets = set()
        for name, value in (*self.outside.items(), *saved.items()):
            if _SECRET_NAME.search(name) and len(value) >= SHORTEST_KEY:
                secrets.add(value)
            for found in map("".join, _PASSWORD_IN_ADDRESS.findall(value)):
                secrets |= {found, unquote(found)}
        for secret in sorted(secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def _merge(file: dict[str, str], environment: dict[str, str]) -> dict[str, str]:
    """The environment wins, except that an address and its key in `.env` are never split up."""
    merged = file | environment
    for address in (name for name in file if name.endswith("_BASE_URL")):
        if (key := address.replace("_BASE_URL", "_API_KEY")) not in file:
            continue
        if address not in environment:
            merged[key] = file[key]
        elif environment[address] != file[address] and key not in environment:
            del merged[key]
    return merged


def _read(path: Path) -> dict[str, str]:
    values = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    return {name: value for name, value in values.items() if value}
