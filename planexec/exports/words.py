"""An export's fixed wording, in the language of its report."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from planexec.plan.document import Language

MOST_TRANSLATED = 2000


@dataclass(frozen=True)
class Words:
    language: Language

    def __call__(self, english: str, *values: object) -> str:
        template = _chinese().get(english, english) if self.language == "zh" else english
        return template.format(*(f"{v:,}" if isinstance(v, int) else v for v in values))

    def finished(self, sentence: str) -> str:
        """A sentence that the report already holds in English, with its values filled in."""
        if self.language == "zh" and len(sentence) < MOST_TRANSLATED:
            if sentence in _chinese():
                return _chinese()[sentence]
            for english in _chinese("finished"):
                pattern = re.escape(english).replace(r"\{\}", "(.*?)")
                if found := re.fullmatch(pattern, sentence, re.DOTALL):
                    values = (_chinese().get(value, value) for value in found.groups())
                    return _chinese("finished")[english].format(*values)
        return sentence


@cache
def _chinese(part: str = "labels") -> dict[str, str]:
    return dict(yaml.safe_load((files(__package__) / "zh.yaml").read_text("utf-8"))[part])
