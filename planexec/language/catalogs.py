"""The languages on offer, and their catalogs."""

from functools import cache
from importlib.resources import files
from typing import Literal

import yaml

LANGUAGES = {"en": "English", "zh-CN": "中文"}
"""By the tag that a page's `lang` takes. Each but English has a folder of that name."""


def preferred(*tags: str | None) -> str:
    """The language of the first of `tags` that is on offer, whatever its region."""
    offered = {tag.partition("-")[0]: tag for tag in LANGUAGES}
    wanted = (tag.lower().partition("-")[0] for tag in tags if tag)
    return next((offered[name] for name in wanted if name in offered), "en")


@cache
def catalog(language: str, name: Literal["pages", "messages", "parts"]) -> dict[str, str]:
    """From the English to its translation."""
    if language == "en":
        return {}
    text = (files(__package__) / language / f"{name}.yaml").read_text("utf-8")
    entries = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {english: other for english, other in entries.items() if other}
