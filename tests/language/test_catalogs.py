import ast
import random
import re
from string import Formatter

import pytest

from planexec.language import catalog, matching, preferred, translate
from planexec.report.phrases import language_of
from planexec.runs import bundled
from tests.language import extracting

ZH = "zh-CN"
HOW = "Run `python -m tests.language.extracting`, and see docs/languages.md."
MESSAGES, PARTS = catalog(ZH, "messages"), catalog(ZH, "parts")


def fields(template):
    return [(name, kind) for _, name, kind, _ in Formatter().parse(template) if name is not None]


def test_every_page_string_has_a_translation_and_none_is_left_over():
    assert set(extracting.page_strings()) == set(catalog(ZH, "pages")), HOW


def test_every_message_is_translated_or_declared_not_to_be_shown():
    assert extracting.untranslated_messages() == [], HOW


def test_no_page_draws_words_that_skip_the_catalog():
    drawn = [
        (path.name, given.value)
        for path in extracting.PAGES
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith(("st.", "Refused"))
        for argument in (*node.args[:1], *(keyword.value for keyword in node.keywords))
        for given in (argument.values if isinstance(argument, ast.JoinedStr) else [argument])
        if isinstance(given, ast.Constant) and isinstance(given.value, str)
        if re.search(r"\b[A-Z][a-z]+\b", given.value)
    ]
    # The server's refusals go to its terminal.
    assert [(name, text) for name, text in drawn if name != "server.py"] == []


def test_a_page_string_keeps_its_placeholders_and_markup():
    def shape(text):
        names = {name.partition(".")[0] for name, _ in fields(text)}
        return names, text.count("**"), re.findall(r":[a-z-]+\[|:material/\w+:", text)

    for english, chinese in catalog(ZH, "pages").items():
        assert shape(chinese) == shape(english), english


def test_a_message_keeps_its_placeholders():
    for english, chinese in (MESSAGES | PARTS).items():
        numbers = sorted(int(name) for name, _ in fields(chinese))
        assert numbers == list(range(len(fields(english)))), english
        assert {kind for _, kind in fields(chinese)} <= set(matching.KINDS), english


def test_every_message_is_recognised_and_carries_its_values_through():
    for english, chinese in MESSAGES.items():
        kinds = {int(name): kind for name, kind in fields(chinese)}
        if "known" in kinds.values() or not re.search("[a-z]", english):
            continue
        marks = [name for name, _ in fields(english)]
        values = [f"7,{n}01" if mark else f"值<{n}>" for n, mark in enumerate(marks)]
        found = translate(ZH, english.replace("{#}", "{}").format(*values))
        assert found == re.sub(r"\{(\d):\w+\}", r"{\1}", chinese).format(*values), english


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "a.csv: It holds no table. Check that the export worked, and add it again.",
            "a.csv：其中没有表格。请确认导出成功后重新添加。",
        ),
        (
            "Not passed: The result is not empty\nEvery query failed. Something new.",
            "未通过：结果不为空\n所有查询都失败了。Something new.",
        ),
        (
            "“amount”: thousands separators are removed (3 values, such as “1,200” in row 2, "
            "read as 1200).",
            "“amount”：已去除千位分隔符（3 个值，例如第 2 行的“1,200”，读作 1200）。",
        ),
        (
            "Rows set aside: 2. They are row 1, “Sales” (above the table); row 6, “Total” "
            "(a total: its “n” is the sum of the rows it covers).",
            "有 2 行未计入：第 1 行“Sales”（位于表格上方）；"
            "第 6 行“Total”（合计行：其“n”是所涵盖各行的总和）。",
        ),
        (
            "Not passed: No join counts a value twice\nJoining a repeats rows of b, adding 4 rows "
            "to its 5, so the sum of x, y counts values twice. Reduce a to one row for each key "
            "first, or join on more columns. Repeated keys include: North; South.",
            "未通过：关联没有重复计算任何值\n关联 a 使 b 的行出现重复：原有 5 行，多出 4 行，"
            "因此 x, y 的求和会重复计算。请先把 a 整理为每个键一行，或增加关联的列。"
            "重复的键包括：North; South。",
        ),
        (
            "The check gave false in 2 of 5 rows. In one row, SUM(a) is 1; b + 1 is 2.",
            "检查条件不成立（5 行中有 2 行）。其中一行：SUM(a) 为 1；b + 1 为 2。",
        ),
        ("A sentence that nobody translated.", "A sentence that nobody translated."),
    ],
)
def test_messages_within_messages_are_translated_and_the_rest_stays_english(english, chinese):
    assert translate(ZH, english) == chinese
    assert translate("en", english) == english


@pytest.mark.parametrize("words", ["Every query failed.", "No. Every query failed.", "{0} {x.y}"])
def test_a_persons_words_stay_as_typed_even_when_they_read_like_ours(words):
    assert translate(ZH, f"“{words}” failed a check.") == f"“{words}”未通过检查。"
    assert translate(ZH, f"asked for a change: {words}") == f"提出修改：{words}"
    assert translate(ZH, f"answered “retry”: {words}") == f"回答了“重试”：{words}"


def test_sentences_in_a_row_read_as_each_does_alone():
    chance = random.Random(1)
    sentences = [
        english.replace("{#}", "{}").format(*["12"] * 9)
        for english, chinese in MESSAGES.items()
        if re.fullmatch(r"[A-Z].*\.", english) and "known" not in chinese
    ]
    for _ in range(100):
        some = chance.sample(sentences, 3)
        alone = "".join(translate(ZH, sentence) for sentence in some)
        assert translate(ZH, " ".join(some)).replace(" ", "") == alone.replace(" ", "")


def test_no_text_makes_matching_work_past_its_limit():
    chance, templates = random.Random(9), matching.Templates(ZH)
    pieces = [word for english in MESSAGES | PARTS for word in re.split(r"\{#?\}", english)]
    texts = [glue * 900 for glue in (": ", ". ", ", ", "; ", "\n", "“", "asked: ", "a. b: ")]
    texts += ["".join(chance.choices(pieces, k=150))[: matching.LONGEST] for _ in range(30)]
    for text in texts:
        search = matching.Search(templates)
        search.read(text, parts=True)
        assert search.tries > -100


def test_a_choice_comes_before_the_browser_and_english_last():
    assert preferred("en", "zh-CN") == "en"
    assert preferred(None, "zh-TW") == preferred('"><script>', "ZH") == ZH
    assert preferred(None, "fr-FR") == preferred(None, None) == "en"


def test_an_example_filled_in_on_a_chinese_page_is_chinese_and_still_an_example():
    for task in bundled.TASKS.values():
        text = translate(ZH, task.text)
        assert language_of(text) == "zh" and bundled.is_example(text), task.title
