"""The sentences that code adds to a report, in the language of its task."""

import re

from planexec.plan.document import Citation, Language

_PHRASES = {
    "sources": ("Sources", "来源"),
    "page": ("{0}, page {1}", "{0}，第{1}页"),
    "published": ("published {0}", "发布于 {0}"),
    "retrieved": ("retrieved {0}", "获取于 {0}"),
    "claims": ("Key claims", "关键论断"),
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
_LIMITS = {
    "Limits": "局限",
    "Not reviewed": "未经审核 (Not reviewed)",
    "A quick answer: nobody approved a plan for it.": "这是快速回答，其计划未经任何人批准。",
    "Direct reply": "直接回复",
    "From the model's own knowledge. No file or source was read.": "出自模型知识，未查阅资料。",
    "Not revised": "未修改",
    "Missing evidence": "缺少证据",
    "Nothing that was found answers the task.": "没有找到能回答这个问题的内容。",
    "Nothing found": "未找到内容",
    "Key claims not checked": "关键论断未经核对",
    "Strict mode keeps facts from the model.": "严格模式下，模型看不到证据。",
    "Only assumed": "仅为假设",
    "No fact supports any of the key claims.": "各项关键论断均无证据支持。",
    "Sources removed": "已删除的来源",
    "The text named sources that are not among the facts.": "文中提到了证据之外的来源。",
    "Incomplete search": "查找不完整",
    "Facts left out": "未采用的证据",
    "Pages not searched": "未检索的页面",
    "Thin evidence": "证据不足",
    "Skipped": "已跳过",
    "Overridden check": "人工放行的检查",
    "Not available": "无法取得",
    "Met": "已满足",
    "Not met": "未满足",
    "Not assessed": "未评估",
    "The model's own knowledge, not evidence": "模型自身的知识，并非证据",
    "Assumed": "假设",
    "Checked": "已核对",
    "Decided": "已确认",
    "Rows set aside": "未计入的行",
    "Repeats kept": "保留的重复行",
}


def language_of(text: str) -> Language:
    """An English question may name a Chinese column, and the other way round."""
    han, words = re.findall("[\u4e00-\u9fff]", text), re.findall("[A-Za-z]+", text)
    return "zh" if len(han) > len(words) else "en"


def say(language: Language, phrase: str, *values: object) -> str:
    return _PHRASES[phrase][language == "zh"].format(*values)


def of_limit(language: Language, english: str) -> str:
    """A limit's heading or fixed sentence. Any other text stays as it is."""
    return _LIMITS.get(english, english) if language == "zh" else english


def one_line(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length] + "…"


def where(fact: Citation, language: Language) -> str:
    source = one_line(fact.source, 2000)
    return say(language, "page", source, fact.page) if fact.page else source
