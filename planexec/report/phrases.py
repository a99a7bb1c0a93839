"""The sentences that code adds to a report, in the language of its task."""

import re

from planexec.plan.document import Citation, Language

_PHRASES = {
    "sources": ("Sources", "来源"),
    "page": ("{0}, page {1}", "{0}，第{1}页"),
    "published": ("published {0}", "发布于 {0}"),
    "retrieved": ("retrieved {0}", "获取于 {0}"),
    "claims": ("Key claims", "关键论断"),
    "status": ("{0}:", "{0}："),
    "supported": ("Supported", "有依据"),
    "contradicted": ("Contradicted", "与证据相悖"),
    "assumed": ("Assumed", "假设"),
    "own": ("The model's own knowledge, not evidence", "模型自身的知识，并非证据"),
    "uncited": ("The model's own words, with no source cited", "模型自己的表述，未引用来源"),
    "uncited_mark": ("[no source cited]", "[未引用来源]"),
    "stray": ("[no such source]", "[无此来源]"),
    "lookup": ("The documents do not cover this question.", "所查文档未涵盖这个问题。"),
    "search": ("The search found nothing on this question.", "搜索未找到与这个问题相关的内容。"),
    "nothing": ("Nothing was found in {0} for {1}.", "在{0}中查找{1}，未找到相关内容。"),
    "off_topic": (
        "Nothing that was found in {0} for {1} answers it.",
        "在{0}中查找{1}，找到的内容均不能回答这个问题。",
    ),
    "documents": ("the documents", "文档"),
    "web": ("a web search", "网络"),
    "and": (", ", "、"),
    "first": ("The first {0} of {1:,} facts.", "共 {1:,} 条，此处为前 {0} 条。"),
}


def language_of(text: str) -> Language:
    """An English question may name a Chinese column, and the other way round."""
    han, words = re.findall("[\u4e00-\u9fff]", text), re.findall("[A-Za-z]+", text)
    return "zh" if len(han) > len(words) else "en"


def say(language: Language, phrase: str, *values: object) -> str:
    return _PHRASES[phrase][language == "zh"].format(*values)


def one_line(text: str, length: int) -> str:
    return shortened(" ".join(text.split()), length)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def where(fact: Citation, language: Language) -> str:
    source = one_line(fact.source, 2000)
    return say(language, "page", source, fact.page) if fact.page else source
