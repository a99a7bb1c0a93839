"""An export's wording, in the language of its report."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from planexec.language import preferred, translate
from planexec.plan.document import Figure, Language


@dataclass(frozen=True)
class Words:
    language: Language

    def __call__(self, english: str, *values: object) -> str:
        """Words that only exports have."""
        template = chinese().get(english, english) if self.language == "zh" else english
        return template.format(*(f"{v:,}" if isinstance(v, int) else v for v in values))

    def told(self, message: str, parts: bool = False) -> str:
        """A message that planexec made in English. Never a person's or a model's own words."""
        return translate(preferred(self.language), message, parts)

    def source(self, figure: Figure) -> str:
        """A cell's label is made of a title and data, so it stays as it is."""
        if figure.source == "unverified":
            return f"{self('unverified')} · {self.told(figure.note)}"
        if figure.source == "row_count":
            return self("{} · number of rows", figure.label.rpartition(" · ")[0])
        return self.told(figure.label) if figure.source in ("parameter", "task") else figure.label


@cache
def chinese() -> dict[str, str]:
    return dict(yaml.safe_load((files(__package__) / "zh.yaml").read_text("utf-8")))
