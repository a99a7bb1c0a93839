from contextlib import suppress
from random import Random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from planexec.errors import Refused
from planexec.plan.file import dump_plan, parse_plan
from planexec.plan.model import Plan, Step
from planexec.runs.bundled import EXAMPLES

STEP = "{id: a, kind: sql, code: SELECT 1}"
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "YAML mapping"),
        ("steps: [", "line 1"),
        (b"goal: \xff\xfe\xfa", "UTF-8"),
        ("goal: x", "steps: this field is missing"),
        ("steps: []", "must not be empty"),
        (f"steps: [{STEP}]\nsteps: [{STEP}]", "given twice"),
        (f"steps: [{STEP}, {STEP}]", "used twice"),
        ("steps: [{id: a, kind: sql}]", "instruction or code"),
        ("steps: [{id: a, kind: sql, code: x, check: []}]", "no such field"),
        ("steps: [{id: a, kind: sql, code: x, needs: [b]}]", "needs 'b'"),
        ("steps: [{id: a, kind: sql, code: x, needs: [a]}]", "cycle"),
        ("steps: [{id: a b, kind: sql, code: x}]", "cannot be a name"),
        (f"steps: [{STEP}]\nreport: '{{{{ b.v }}}}'", "refers to 'b'"),
        (f"steps: [{STEP}]\nparameters: {{rate: .nan}}", "rate"),
        (f"steps: [{STEP}]\nparameters: {{rate: .inf}}", "rate"),
        (f'steps: [{STEP}]\nparameters: {{rate: "\\ud800"}}', "cannot be read"),
        (f'steps: [{STEP}]\ngoal: "\\ud800"', "cannot be read"),
        (f"steps: [{STEP}]\ngoal: 2026-13-45", "cannot be read"),
        pytest.param(ALIASES, "may hold up to", id="aliases"),
    ],
)
def test_a_malformed_plan_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        parse_plan(text)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text().filter(str.strip))
def test_any_text_survives_a_plan_file(text):
    plan = Plan(goal=text, steps=[Step(id="a", kind="sql", code=text, guidance=[text])])
    assert parse_plan(dump_plan(plan)) == plan


def test_a_garbled_plan_is_refused_or_can_be_stored():
    random, text = Random(0), EXAMPLES["growth"].read_text()
    oddities = [None, True, 1.5, "", [], [None], {}, {1: 2}, {"a": []}, b"\xff"]
    sound = yaml.safe_dump(yaml.safe_load(text))
    for _ in range(60):
        value = fields = yaml.load(sound, yaml.SafeLoader)
        while (
            isinstance(value, dict | list) and value and (value is fields or random.random() < 0.8)
        ):
            holder = value
            key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value = holder[key]
        holder[key] = random.choice(oddities)
        with suppress(Refused):
            plan = parse_plan(yaml.safe_dump(fields))
            assert Plan.model_validate_json(plan.model_dump_json()) == plan
