"""The interface's words in other languages. English is the source, and what is stored."""

from planexec.language.catalogs import LANGUAGES, catalog, preferred
from planexec.language.matching import translate

__all__ = ["LANGUAGES", "catalog", "preferred", "translate"]
