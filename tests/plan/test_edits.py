import pytest

from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.diff import diff
from planexec.plan.keys import step_key
from planexec.plan.model import Plan, Step

PLAN = Plan(
    inputs={"sales": "sales.csv"},
    parameters={"rate": 2, "unused": 1},
    steps=[
        Step(id="a", kind="sql", needs=["sales"], code="SELECT $rate"),
        Step(id="b", kind="sql", needs=["a"], instruction="Double it"),
    ],
)
WORK = [
    {"kind": "python"},
    {"code": "SELECT $rate + 1"},
    {"instruction": "More"},
    {"guidance": ["Net"]},
    {"answers": {"Drop?": "yes"}},
    {"needs": []},
]
LOOKS = [{"title": "New"}, {"checks": ["SELECT true"]}, {"review": "code"}]


def key(plan, content="one"):
    return step_key(plan, plan.by_id["a"], {"sales": content})


@pytest.mark.parametrize("fields", WORK + LOOKS, ids=str)
def test_every_edit_shows_in_the_diff_and_only_the_work_changes_the_key(fields):
    edited = edits.change_step(PLAN, "a", **fields)
    assert len(diff(PLAN, edited)) == 1
    assert (key(edited) != key(PLAN)) == (fields in WORK)


def test_a_key_follows_data_and_the_parameters_in_use_but_not_position():
    assert key(PLAN, "two") != key(PLAN)
    assert key(PLAN.replace(parameters={"rate": 3, "unused": 1})) != key(PLAN)
    assert key(PLAN.replace(parameters={"rate": 2, "unused": 5})) == key(PLAN)
    assert key(edits.move_step(PLAN, "a", 1)) == key(PLAN)


def test_a_deleted_steps_dependents_inherit_its_needs():
    assert edits.delete_step(PLAN, "a").by_id["b"].needs == ("sales",)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda: edits.change_step(PLAN, "a", needs=["b"]), "cycle"),
        (lambda: edits.change_step(PLAN, "gone", title="x"), "no step 'gone'"),
        (lambda: edits.delete_step(edits.delete_step(PLAN, "a"), "b"), "must not be empty"),
    ],
)
def test_an_edit_never_gives_an_unsound_plan(edit, cause):
    with pytest.raises(Refused, match=cause):
        edit()


def test_a_plan_file_keeps_the_decisions_that_it_is_silent_about():
    guided = edits.guide(PLAN, "b", "Round it").replace(review="results")
    carried = edits.carry_decisions(guided, PLAN)
    assert (carried.by_id["b"].guidance, carried.review) == (("Round it",), "results")


@pytest.mark.parametrize("wish", ["{0}", "order", "result", "2024 销售", "A", "", "class", "²"])
def test_any_wish_becomes_a_usable_free_name(wish):
    name = edits.free_name(wish, ["a", "step"])
    assert Step(id=name, kind="sql", code="x").id not in ("a", "step", "order")
