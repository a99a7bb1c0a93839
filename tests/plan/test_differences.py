import random
from datetime import date

from planexec.language import translate
from planexec.plan.diff import diff
from planexec.plan.model import Input, Plan, Step
from planexec.plan.reading import ColumnReading, Reading

CORRECTIONS = {
    "encoding": ["gbk"],
    "separator": [";"],
    "header_row": [0, 1, 3],
    "header_rows": [1, 2],
    "last_row": [1, 9],
    "keep_totals": [True],
    "repeats": ["keep", "drop"],
    "long_rows": ["keep", "drop"],
    "unmatched_total": ["keep", "drop"],
    "columns": [
        {"甲": ColumnReading(type="text")},
        {"甲": ColumnReading(type="number", decimal="comma")},
        {"甲": ColumnReading(type="date", date_order="day-first")},
    ],
    "names": [{"甲": "乙"}],
    "kind": ["table", "document"],
    "category": ["", "规则"],
    "effective": ["undated", date(2024, 3, 1)],
}
STEP = Step(id="a", kind="sql", needs=["t"], code="FROM t")


def plan(**given):
    return Plan(inputs={"t": Input(file="表", **given)}, steps=[STEP])


def test_every_correction_to_a_reading_shows_as_a_sentence_in_both_languages():
    assert set(CORRECTIONS) == set(Reading.model_fields)
    chance = random.Random(1)
    for _ in range(200):
        old, new = (
            Reading(**{n: chance.choice(CORRECTIONS[n]) for n in chance.sample([*CORRECTIONS], 2)})
            for _ in range(2)
        )
        found = diff(plan(reading=old), plan(reading=new))
        assert len(found) == (old != new)
        for line in (line for difference in found for line in difference.new.splitlines()):
            assert "_" not in line
            assert translate("zh-CN", line, parts=True) != line


def test_other_contents_under_the_same_name_show():
    (found,) = diff(plan(source="a" * 64), plan(source="b" * 64))
    assert "+ New contents" in found.lines


def test_a_steps_own_lines_cannot_pass_for_a_label():
    added = STEP.replace(id="b", code="FROM t\nTitle: harmless")
    (found,) = diff(plan(), plan().replace(steps=[STEP, added]))
    assert [line for line in found.new.splitlines() if line.startswith("Title")] == []
    assert "harmless" in found.new
