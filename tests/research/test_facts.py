import random

import pytest

from planexec import runs
from planexec.steps.quoting import locate
from tests.harness import drafted, sql, step

RULES = """# Travel rules

Staff may not book business class on flights under six hours. The hotel limit is 180 euros a night.

# Meals

Dinner is refunded up to 45 euros.
"""


def look_up(analyst, code, options=None, more=(), **fields):
    (analyst.folder / "rules.md").write_text(RULES)
    steps = [step("found", code, ["rules"], "lookup", **fields), *more]
    return analyst.execute(steps, options, inputs={"rules": "rules.md"})


def fact(quote, said="It says so."):
    return {"passage": 1, "quote": quote, "fact": said}


def test_with_no_model_the_passages_are_the_result(analyst):
    assert look_up(analyst, "hotel limit") == "done"
    (row,) = analyst.rows("found")
    assert row["source"] == "rules.md" and "180 euros" in row["quote"] and row["retrieved"]
    assert "180 euros" in analyst.report.text and not analyst.report.document.unverified


def test_nothing_found_is_a_result_and_no_model_answers_in_its_place(helped, script):
    script.replies["change"] = {"reason": "Nothing would help."}
    assert look_up(helped, "submarine propellers", instruction="Find the rule") == "done"
    assert helped.rows("found") == [] and script.calls == {"change": 1}
    assert not helped.report.document.citations


def test_a_quote_that_is_not_in_the_source_is_left_out(helped, script):
    invented = fact("The hotel limit is 810 euros a night.")
    script.replies["facts"] = {"facts": [fact("the hotel  limit is 180 euros"), invented]}
    look_up(helped, "hotel limit", instruction="Find the hotel limit")
    assert [row["quote"] for row in helped.rows("found")] == [
        "The hotel limit is 180 euros a night."
    ]
    assert "1 of 2 quotes" in helped.report.text


def test_a_model_that_cannot_quote_does_not_turn_a_hit_into_nothing_found(helped, script):
    script.replies["facts"] = {"facts": [fact("Hotels are free.", "Hotels are free.")]}
    look_up(helped, "hotel limit", instruction="Find the hotel limit")
    (row,) = helped.rows("found")
    assert "180 euros" in row["fact"] and "free" not in str(row)


def test_later_steps_see_the_facts_and_may_type_in_their_numbers_only(helped, script):
    script.replies["facts"] = {"facts": [fact("The hotel limit is 180 euros a night.")]}
    script.replies["code"] = [sql("SELECT 3 * 195 AS cost"), sql("SELECT 3 * 180 AS cost")]
    cost = drafted("cost", "Cost of three nights at the limit", ["found"])
    assert look_up(helped, "hotel limit", more=[cost], instruction="Find the limit") == "done"
    assert helped.value("cost") == 540
    first = script.asked("code")[0]
    assert "180 euros" in first and "business class" not in first


def test_a_short_document_that_other_steps_rest_on_is_read_whole(helped, script):
    script.replies["facts"] = {"facts": [fact("Dinner is refunded up to 45 euros.")]}
    count = step("count", "SELECT count(*) FROM found", ["found"])
    look_up(helped, "evening allowance", more=[count], instruction="Find the allowance")
    assert helped.value("count") == 1


def test_strict_mode_sends_no_passage_to_the_model(helped, script):
    look_up(helped, "hotel limit", runs.Options(strict=True), instruction="Find the limit")
    assert helped.rows("found") and script.prompts
    assert not any("180" in text for _, text in script.prompts)


def test_a_quote_is_widened_to_its_sentence_so_that_a_not_is_kept():
    assert locate("book business class", RULES).startswith("Staff may not book")
    assert locate(
        "净资产不低于１０００万元", "单位须符合条件。净资产不低于\n1000万元。其余略。"
    ) == ("净资产不低于\n1000万元。")


@pytest.mark.parametrize("seed", range(5))
def test_whatever_is_located_is_the_sources_own_text_and_a_changed_digit_never_is(seed):
    chance = random.Random(seed)
    words = ["Ｎet", "ﬁnal", "利率", "“so”", "—", "İs", "*", ".", "。", "\n", "ß"]
    for _ in range(100):
        text = " ".join(chance.choices(words, k=20)) + " rate 4172 " + chance.choice(words)
        start = chance.randrange(len(text) - 14)
        found = locate(text[start:].upper().casefold(), text)
        assert found and found in text and "4172" in found
        assert locate(text[start:].replace("4172", "4127"), text) is None


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("The fund may not hold U.S. Treasuries over 10%.", "Treasuries over 10%"),
        ("Never pay extras, e.g. minibar bills.", "minibar bills"),
        ("These are not refunded:\n\n- Fines\n- Minibar bills", "Minibar bills"),
        ("管理人不得有下列行为：\n（一）挪用基金财产。\n（二）承诺最低收益。", "承诺最低收益"),
    ],
)
def test_a_not_is_kept_across_a_short_form_and_down_a_list(text, quote):
    assert locate(quote, f"An aside.\n\n{text}\n\nAnother aside.") == text


def test_a_paraphrase_with_a_figure_of_its_own_is_not_kept(helped, script):
    hotel, meal = "The hotel limit is 180 euros a night.", "Dinner is refunded up to 45 euros."
    script.replies["facts"] = {"facts": [fact(hotel, "Hotels: 810."), fact(meal, "Dinner: 45.")]}
    look_up(helped, ["hotel limit", "dinner refunded"], instruction="Find the limits")
    assert [row["fact"] for row in helped.rows("found")] == [hotel, "Dinner: 45."]


def test_the_writer_sees_the_end_of_a_long_passage(helped, script):
    filler = "Staff keep every receipt for the hotel. " * 30
    (helped.folder / "long.md").write_text(f"{filler}The hotel limit is 180 euros.")
    helped.execute([step("found", "hotel limit", ["long"], "lookup")], inputs={"long": "long.md"})
    assert "180 euros" in script.asked("claims")[0] and "180 euros" in script.asked("report")[0]


def test_nothing_found_names_the_words_that_were_looked_for(analyst):
    (analyst.folder / "rules.md").write_text(RULES)
    found = step("found", "{{ topic }} {{ day:%Y }}", ["rules"], "lookup")
    parameters = {"topic": "submarines", "day": "2026-03-01"}
    analyst.execute([found], inputs={"rules": "rules.md"}, parameters=parameters)
    assert "“submarines 2026”" in analyst.report.text


def test_a_quoted_figure_is_not_blamed_for_the_same_figure_in_placed_prose(helped, script):
    script.replies["facts"] = {"facts": [fact("The hotel limit is 180 euros a night.")]}
    script.replies |= {"think": "Stay under 180.", "report": "It is 180 euros [1].\n\n{{ advice }}"}
    advice = drafted("advice", "Advise", ["found"], "think")
    look_up(helped, "hotel limit", more=[advice], instruction="Find the limit")
    assert helped.report.document.unverified == ["180"] and script.calls["report"] == 1
