"""Which model each role uses, at what address, with which key.

A key is tied to the address that was set beside it, in the same place: the environment, or the
settings page. It is then looked up by address, so no mix of the two can send it elsewhere.
"""

import ipaddress
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from planexec.errors import Refused
from planexec.llm import presets
from planexec.llm.calls import ROLES, Destination, Role
from planexec.llm.download import model_file
from planexec.settings import Settings

LOCAL_MODEL = "LLM_LOCAL_MODEL"
PRICES = "LLM_PRICES"
SLOTS = (*ROLES, "backup")
# OpenAI's key comes last because it is the one most often inherited from other work.
_KEYED = (presets.ZHIPU, presets.DASHSCOPE, presets.DEEPSEEK, presets.OPENAI)
_NO_MODEL = (
    "No model is connected. Connect one on the Settings page, "
    "or set OPENAI_BASE_URL, OPENAI_API_KEY and LLM_MODEL."
)


@dataclass(frozen=True)
class Endpoint:
    address: str
    model: str
    key: str = field(default="", repr=False)
    backup: bool = False
    built_in: Path | None = None
    """The model's file, if the app serves it. Its port and key are known once it has started."""

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc

    @property
    def local(self) -> bool:
        name = urlsplit(self.address).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"


def variable(slot: str, part: str) -> str:
    return f"LLM_{slot.upper()}_{part}"


def for_role(settings: Settings, role: Role) -> list[Endpoint]:
    """The role's model, then the backup if one is named. Raises `Refused` if there is none."""
    first = _for_slot(settings, role) or main(settings)
    backup = _for_slot(settings, "backup")
    if backup is None or (backup.address, backup.model) == (first.address, first.model):
        return [first]
    return [first, backup]


def main(settings: Settings) -> Endpoint:
    if source := chosen_local_model(settings):
        if not (path := model_file(settings, source)).is_file():
            raise Refused(
                f"The local model {source} is not on this computer. Download it on the Settings "
                f"page, or set {LOCAL_MODEL} to the path of a .gguf file."
            )
        return Endpoint("http://127.0.0.1/v1", path.stem, built_in=path)
    model = settings.get("LLM_MODEL")
    address = settings.get("OPENAI_BASE_URL")
    if not address and (preset := _preset_with_key(settings.outside, model)):
        address, model = _address_of(preset, settings.outside), model or preset.model
    if not address:
        raise Refused(_NO_MODEL)
    address = tidy_address(address)
    if not (model := model or preset_at(address).model):
        raise Refused("No model is named. Name one on the Settings page, or set LLM_MODEL.")
    return Endpoint(address, model, key_for(settings, address))


def chosen_local_model(settings: Settings) -> str:
    if LOCAL_MODEL not in settings.outside and "OPENAI_BASE_URL" in settings.outside:
        return ""
    return settings.get(LOCAL_MODEL)


def in_use(settings: Settings) -> dict[Endpoint, Destination]:
    """Everywhere that a prompt may go, the backup last."""
    roles: dict[Endpoint, list[Role]] = {}
    for role in ROLES:
        for endpoint in for_role(settings, role):
            roles.setdefault(endpoint, []).append(role)
    # Ollama passes models with "cloud" names on to its own service.
    return {
        e: Destination(
            tuple(roles[e]), e.model, e.host, e.local and not e.model.endswith("cloud"), e.backup
        )
        for e in sorted(roles, key=lambda endpoint: endpoint.backup)
    }


def _for_slot(settings: Settings, slot: str) -> Endpoint | None:
    if not (model := settings.get(variable(slot, "MODEL"))):
        return None
    if not (address := settings.get(variable(slot, "BASE_URL"))):
        if chosen_local_model(settings):
            return None
        address = main(settings).address
    address = tidy_address(address)
    return Endpoint(address, model, key_for(settings, address, slot), backup=slot == "backup")


def key_for(settings: Settings, address: str, slot: str = "") -> str:
    """The key that was set for this address, if any; the slot's own comes first."""
    own = variable(slot, "API_KEY") if slot else "OPENAI_API_KEY"
    found = [
        (name != own, place[name])
        for place in (settings.outside, settings.saved)
        for name, set_for in _keys(place)
        if name in place and _same(set_for, address)
    ]
    return tidy_key(min(found, key=lambda pair: pair[0])[1]) if found else ""


def _keys(place: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for preset in _KEYED:
        yield f"{preset.variable}_API_KEY", _address_of(preset, place)
    for slot in SLOTS:
        address = place.get(variable(slot, "BASE_URL")) or place.get("OPENAI_BASE_URL", "")
        yield variable(slot, "API_KEY"), address


def _address_of(preset: presets.Preset, place: Mapping[str, str]) -> str:
    return place.get(f"{preset.variable}_BASE_URL", preset.address)


def _preset_with_key(place: Mapping[str, str], model: str) -> presets.Preset | None:
    keyed = [preset for preset in _KEYED if f"{preset.variable}_API_KEY" in place]
    return min(keyed, key=lambda preset: not model.lower().startswith(preset.family), default=None)


def _same(unchecked: str, address: str) -> bool:
    try:
        return tidy_address(unchecked) == address
    except Refused:
        return False


def preset_at(address: str) -> presets.Preset:
    if (urlsplit(address).hostname or "").endswith(".azure.com"):
        return presets.AZURE
    return next((p for p in presets.PRESETS if p.address == address), presets.OTHER)


def tidy_address(text: str) -> str:
    """One spelling for each address. Errors never repeat the text, which may hold a secret."""
    try:
        parts = urlsplit(text.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s\x00-\x1f]", text.strip()):
        raise Refused(
            "The model's address is not a web address. Write it like https://api.example.com/v1."
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if (parts.hostname or "").endswith(".azure.com") and (not path or path.startswith("/openai")):
        # The portal shows per-deployment addresses; this one serves every deployment.
        path, parts = "/openai/v1", parts._replace(query="")
    if parts.hostname == "api.deepseek.com":
        path = path.removesuffix("/v1")
    if "@" in parts.netloc or parts.query:
        raise Refused(
            "The model's address holds a password or a part after '?'. "
            "Remove it, and give the key separately."
        )
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def tidy_key(text: str) -> str:
    if not re.fullmatch(r"[!-~]*", key := text.strip()):
        raise Refused("The model's key holds a space or an unusual character. Copy it again.")
    return key


def read_prices(text: str) -> dict[str, tuple[float, float]]:
    """Read `model=input/output, ...`, each price for a million tokens."""
    prices = {}
    for entry in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
        number = r"\s*(\d+\.?\d*|\.\d+)\s*"
        if not (match := re.fullmatch(rf"(.+?)\s*={number}/{number}", entry)):
            raise Refused(
                f"The price {entry!r} in {PRICES} cannot be read. Write it like my-model=0.25/2, "
                "for a million tokens read and a million written."
            )
        prices[match[1]] = float(match[2]), float(match[3])
    return prices
