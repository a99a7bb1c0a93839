"""The words that a search goes by, in English and Chinese."""

import re
import sqlite3
import unicodedata
from contextlib import closing
from functools import cache
from itertools import pairwise

TOKENIZER = "porter unicode61 remove_diacritics 2"
_HAN = re.compile("([\u3400-\u9fff]+)")
_STOP = """
a about above after again all also am an and any anything are as at be because been before being
between both but by can could did do does doing done during each either else etc explain few find
for from get give had has have having he her here him his how i if in into is it its just know let
like look many me might more most much must my need no nor not of off on once one only or other our
out over own please s same say says shall she should show so some such t tell than that the their
them then there these they this those through to too under until up upon us very vs want was we
were what when where whether which while who whom whose why will with within would you your
的 地 得 了 着 过 是 在 有 和 与 及 或 或者 以及 并 而 但 也 都 就 还 又 再 被 把 对
对于 关于 于 为 以 从 到 向 由 给 让 其 之 所 等 中 上 下 里 时 个 些 这 那 此 该
这个 那个 这些 那些 这样 一个 一些 一下 一家 我 你 您 他 她 它 我们 你们 他们 它们 吗 呢
吧 啊 呀 么 谁 哪 几 何 啥 什么 几个 多少 多久 多大 多长 怎么 怎样 怎么样 怎么办 如何 为何
为什么 何时 是否 是不是 有没有 能否 能不能 可以 能 会 要 想 应该 需要 请 请问 告诉 帮 时候
不 没 没有 很 多 算 叫 做 如果 因为 所以 还是 就是 分别 一共 什么样
"""
STOP_WORDS = frozenset(_STOP.split())
_VAGUE = """
according aspect based best big called cause content describe detail document example go good
happen important include information kind list main make mean mention name new part people place
reason related take thing time type use way
主要 一般 具体 相关 有关 根据 包括 属于 位于 来自 进行 使用 成为 作为 情况 内容 信息 方面
部分 特点 特征 类型 名字 名称 原因 意思 地方 时间 问题 东西 文件 文档 规定 介绍 说明 人
"""


def indexed(text: str) -> str:
    """Text as the index takes it.

    Chinese is given as every pair of characters and every word of one, so that a name is found
    however the words around it were divided.
    """

    def spaced(run: re.Match[str]) -> str:
        alone = [word for word in _words(run[0]) if len(word) == 1 and word not in STOP_WORDS]
        return f" {' '.join([*_pairs(run[0]), *alone])} "

    return _HAN.sub(spaced, _normal(text))


def asked(query: str) -> tuple[list[tuple[str, ...]], list[str]]:
    """A query's words, each as the index's terms for it; and terms that span two Chinese words."""
    words: list[tuple[str, ...]] = []
    joints = []
    parts = _HAN.split(_normal(query))
    for run in parts[1::2]:
        cut = _words(run)
        kept = [word for word in cut if word not in STOP_WORDS and word[0] != "哪"]
        words += [tuple(_pairs(word) or [word]) for word in kept]
        joints += [a[-1] + b[0] for a, b in pairwise(cut) if not {a, b} <= STOP_WORDS]
    others = re.findall(r"[^\W_]+", " ".join(parts[::2]))
    words += [(stem,) for stem in stems(" ".join(w for w in others if w not in STOP_WORDS))]
    return list(dict.fromkeys(words)), joints


@cache
def vague_words() -> frozenset[tuple[str, ...]]:
    """Words that help to rank passages, but that could be about any subject."""
    return frozenset((stem,) for stem in stems(_VAGUE))


def stems(text: str) -> list[str]:
    """The terms that the index makes of some text."""
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f"CREATE VIRTUAL TABLE t USING fts5(text, tokenize='{TOKENIZER}')")
        scratch.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(t, instance)")
        scratch.execute("INSERT INTO t VALUES (?)", (text,))
        return [term for (term,) in scratch.execute("SELECT term FROM terms ORDER BY offset")]


def _normal(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode()).casefold()
    text = re.sub(
        r"fy(?<![a-z]fy) ?(?:(?=\d{4})|(\d\d)\b)", lambda y: f"20{y[1]}" * bool(y[1]), text
    )
    text = re.sub(r"\d[\d,.]*", lambda number: f" {_figure(number[0])} ", text)
    text = re.sub(r"&(?<=\b\w&)(?=\w\b)|&(?<=\b\w\w&)(?=\w\b)", "and", text)  # R&D, SG&A
    if text.isascii():
        return text
    return re.sub(r"(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff])", "", text)


def _figure(written: str) -> str:
    """One term for 1,200.5 and 1200.5."""
    return re.sub(r",(?=\d{3}(?!\d))", "", written.rstrip(",.")).replace(".", "p")


def _words(run: str) -> list[str]:
    import rjieba  # Its dictionary is slow to load, and English does not need it.

    # Guessing at words outside the dictionary joins a name to its neighbours.
    return list(rjieba.cut(run, hmm=False))


def _pairs(run: str) -> list[str]:
    return [a + b for a, b in pairwise(run)]
