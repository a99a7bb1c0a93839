"""What a person can do about models: connect one, test it, or run one on this computer.

It is for admins. Every function reads the saved settings afresh, and raises `Refused` for bad
input.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from planexec.errors import Refused
from planexec.llm import Client, Destination, download, endpoints, langsmith, local
from planexec.llm.endpoints import LOCAL_MODEL, PRICES, SLOTS, variable
from planexec.llm.traffic import forget_providers
from planexec.runs.access import require
from planexec.runs.workspace import Person
from planexec.settings import Settings

MAIN = "main"


@dataclass(frozen=True)
class Choice:
    """A model. A blank address means the main one; a blank key keeps that address's saved key."""

    model: str = ""
    address: str = ""
    key: str = field(default="", repr=False)


@dataclass(frozen=True)
class Connection:
    models: Mapping[str, Choice]
    """By slot: `main`, a role, or `backup`."""
    prices: str = ""
    tracing: bool = False
    tracing_key: str = field(default="", repr=False)


def setting_names(slot: str) -> Choice:
    """The name of the setting behind each field."""
    if slot == MAIN:
        return Choice("LLM_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY")
    return Choice(variable(slot, "MODEL"), variable(slot, "BASE_URL"), variable(slot, "API_KEY"))


def current_connection(who: Person) -> Connection:
    """What is set now, without any key."""
    settings = _settings(who)
    models = {}
    for slot in (MAIN, *SLOTS):
        names, address = setting_names(slot), ""
        with suppress(Refused):
            address = endpoints.tidy_address(settings.get(names.address))
        models[slot] = Choice(settings.get(names.model), address)
    with suppress(Refused):
        if not (main := endpoints.main(settings)).built_in:
            models[MAIN] = Choice(main.model, main.address)
    return Connection(models, settings.get(PRICES), langsmith.tracing_target(settings) is not None)


def key_source(who: Person, address: str) -> str:
    """Where the key for an address would come from: `environment`, `saved`, or nowhere."""
    settings = _settings(who)
    with suppress(Refused):
        address = endpoints.tidy_address(address)
        if endpoints.key_for(replace(settings, saved={}), address):
            return "environment"
        if endpoints.key_for(settings, address):
            return "saved"
    return ""


def destinations(who: Person) -> list[Destination]:
    return Client(_settings(who)).destinations()


def check_connection(who: Person, connection: Connection) -> list[tuple[Destination, str | None]]:
    """Try each model as if `connection` were saved; gives what is wrong with each, or None."""
    settings = _settings(who)
    return Client(_with(settings, _changes(settings, connection))).check()


def save_connection(who: Person, connection: Connection) -> None:
    with who.workspace.saving():
        settings = _settings(who)
        changes = _changes(settings, connection)
        endpoints.in_use(_with(settings, changes))
        # Values are written one by one, and an old key must never be read beside a new address.
        names = [setting_names(slot) for slot in (MAIN, *SLOTS)]
        keys = {each.key: changes[each.key] for each in names}
        if any(changes[each.address] != settings.saved.get(each.address, "") for each in names):
            settings.save(changes | dict.fromkeys(keys, ""))
        settings.save(changes)
    forget_providers()
    if not endpoints.chosen_local_model(settings.reloaded()):
        local.stop()


def forget_connection(who: Person) -> None:
    """Remove every saved model, address and key. Downloaded files stay."""
    require(who, "admin")
    local.stop()
    blank = dict.fromkeys([LOCAL_MODEL, PRICES, langsmith.SWITCH, langsmith.KEY], "")
    for names in map(setting_names, (*SLOTS, MAIN)):
        blank |= dict.fromkeys([names.key, names.address, names.model], "")
    who.workspace.save_settings(blank)


def _settings(who: Person) -> Settings:
    require(who, "admin")
    return who.workspace.settings


def _changes(settings: Settings, connection: Connection) -> dict[str, str]:
    endpoints.read_prices(connection.prices)
    changes = {LOCAL_MODEL: "", PRICES: connection.prices.strip()}
    on_page = replace(settings, outside={})
    for slot in (MAIN, *SLOTS):
        choice, names = connection.models.get(slot, Choice()), setting_names(slot)
        model, address, key = choice.model.strip(), choice.address.strip(), choice.key.strip()
        if not model and (slot == MAIN or address or key):
            raise Refused(f"The {slot} model has no name. Enter the name that its provider uses.")
        if not address and (slot == MAIN or key):
            raise Refused(f"The {slot} model has no address. Enter it, or pick a provider.")
        if address:
            address = endpoints.tidy_address(address)
            own = "" if slot == MAIN else slot
            key = endpoints.tidy_key(key) or endpoints.key_for(on_page, address, own)
        changes |= {names.key: key, names.address: address, names.model: model}
    tracing_key = endpoints.tidy_key(connection.tracing_key) or on_page.get(langsmith.KEY)
    if connection.tracing and not (tracing_key or settings.get(langsmith.KEY)):
        raise Refused("Tracing needs a LangSmith key. Enter one, or switch tracing off.")
    return changes | {langsmith.SWITCH: "on" * connection.tracing, langsmith.KEY: tracing_key}


def _with(settings: Settings, changes: Mapping[str, str]) -> Settings:
    saved = {name: value for name, value in {**settings.saved, **changes}.items() if value}
    return replace(settings, saved=saved)


def local_model_source(who: Person) -> str:
    """The local model to offer: the chosen one, or the default."""
    return _settings(who).get(LOCAL_MODEL, download.DEFAULT_MODEL)


def download_size(who: Person, source: str) -> int:
    """Bytes to fetch; 0 if the file is here. Only a file other than the default is looked up."""
    settings = _settings(who)
    if download.model_file(settings, source).is_file():
        return 0
    if source == download.DEFAULT_MODEL:
        return download.DEFAULT_BYTES
    return download.size_on_hub(settings, source)


def use_local_model(who: Person, source: str) -> None:
    """Download the model if need be and start it, in the background.

    It becomes the chosen model only once it runs, so a failure leaves the settings as they were.
    """
    settings = _settings(who)
    if settings.outside.get(LOCAL_MODEL, source) != source:
        raise Refused(f"{LOCAL_MODEL} in the environment names another model. Remove it first.")
    if LOCAL_MODEL not in settings.outside and "OPENAI_BASE_URL" in settings.outside:
        raise Refused(
            "OPENAI_BASE_URL in the environment or .env decides which model is used. "
            "Remove it there and restart planexec."
        )
    path = download.model_file(settings, source)
    fetch = None if path.is_file() else partial(download.download, settings, source)
    choice = source if download.on_hub(source) else str(path)
    # Whoever picks the local model expects data to stay here, so no hosted role or backup is kept.
    changes = {variable(slot, "MODEL"): "" for slot in SLOTS} | {LOCAL_MODEL: choice}
    changes |= {variable(slot, part): "" for part in ("API_KEY", "BASE_URL") for slot in SLOTS}
    choose = partial(who.workspace.save_settings, changes)
    local.start(path, local.context_tokens(settings), fetch, choose)


def local_model_status() -> local.LocalStatus:
    return local.status()


def halt_local_model(who: Person) -> None:
    require(who, "admin")
    stop_local_model()


def start_local_model(settings: Settings) -> None:
    """Begin loading the local model if it is the chosen one. Never waits, downloads or raises."""
    with suppress(Refused):
        if path := endpoints.main(settings.reloaded()).built_in:
            local.start(path, local.context_tokens(settings))


def stop_local_model() -> None:
    """End the model's process or its download. The next call to the model starts it again."""
    local.stop()
