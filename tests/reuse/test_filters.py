"""A filter about last time's rows is asked again; a rule for any data is not."""

import pytest

from planexec import runs
from planexec.plan import edits
from planexec.plan.file import parse_plan
from planexec.plan.model import Step
from planexec.plan.reading import ColumnProfile, Profile
from planexec.runs import recipes
from planexec.runs.recipe_filters import about_old_rows, conditions_in
from tests.harness import step
from tests.reuse.test_stale import again, begin

OLD = "id,status,revenue\n1041,paid,10\n1042,void,20\n1043,paid,9000\n1044,paid,10\n"
NEW = "id,status,revenue\n1043,paid,5\n1044,void,7\n1045,paid,1\n"
SUM = "SELECT sum(revenue) AS n FROM sales WHERE "
DISTINCT = {"id": 100, "Order No": 30, "amount": 98, "customer": 40, "status": 3, "store_id": 4}
ORDERS = Profile.model_construct(
    row_count=100,
    columns=[ColumnProfile(name=name, type="text", distinct=n) for name, n in DISTINCT.items()],
)


def singled_out(kind, code):
    return about_old_rows(conditions_in(Step(id="s", kind=kind, code=code)), None, [ORDERS])


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("sql", SUM + "id <> 1043"),
        ("sql", SUM + "1043 != sales.ID AND status = 'paid'"),
        ("sql", SUM + "\"Order No\" NOT IN ('A-17', 'A-18')"),
        ("sql", SUM + "NOT (amount = 99999)"),
        ("sql", SUM + "lower(customer) NOT LIKE 'acme%'"),
        ("sql", SUM + "customer NOT ILIKE '%acme%'"),
        ("sql", SUM + "store_id IS DISTINCT FROM 3"),
        ("sql", "SELECT CASE WHEN id = 7 THEN 90 ELSE amount END AS amount FROM sales"),
        ("python", "result = sales[sales.id != 1043]"),
        ("python", "bad = [3, 4]\nresult = sales[~sales['Order No'].isin(bad)]"),
        ("python", "result = sales.query('`Order No` not in [3, 4] and amount > 0')"),
        ("python", "result = sales.drop(index=[0, 17])"),
    ],
)
def test_a_condition_that_names_records_is_found(kind, code):
    assert len(singled_out(kind, code)) == 1


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("sql", SUM + "status <> 'cancelled' AND amount <> 0 AND customer <> ''"),
        ("sql", SUM + "store_id = 3 AND amount > 100 AND customer = 'Acme'"),
        ("sql", SUM + "id NOT IN (SELECT id FROM returns WHERE status = 2)"),
        ("sql", "SELECT nonsense("),
        ("python", "result = sales[(sales.status != 'void') & (sales.amount != 0)]"),
        ("python", "result = sales.drop('id', axis=1) if len(sales) != 3 else sales.drop('Total')"),
    ],
)
def test_a_rule_for_any_data_is_not(kind, code):
    assert not singled_out(kind, code)


def test_a_row_left_out_by_hand_is_asked_about_every_time(analyst):
    begin(analyst, [step("total", SUM + "id <> 1043 AND status <> 'void'", ["sales"])], OLD)
    for data in (NEW, NEW + "1046,paid,2\n"):
        assert again(analyst, data) == "waiting" and not analyst.executions
        assert analyst.gate("total").question.evidence[1:] == (
            "This singles out rows of last time's data: id <> 1043",
        )
        assert analyst.answer("approve") == "done"
    analyst.edit(edits.change_step(analyst.plan, "total", code=SUM + "status <> 'void'"))
    analyst.answer("approve")
    assert again(analyst, NEW) == "done" and analyst.value("total") == 6


def test_an_exclusion_added_on_seeing_the_results_is_asked_about_unless_lasting(analyst):
    who = analyst.who
    begin(analyst, [step("total", SUM + "true", ["sales"])], OLD)
    analyst.edit(edits.change_step(analyst.plan, "total", code=SUM + "status <> 'void'"))
    lasting = parse_plan(recipes.recipe_text(who, analyst.run, lasting=True))
    assert again(analyst, NEW) == "waiting"
    plan = recipes.with_files(
        who, lasting, {"sales": recipes.files_at(who, analyst.folder, "new.csv")}
    )
    analyst.run = runs.start_plan(who, plan, runs.Options())
    analyst.settle()
    assert analyst.answer("approve") == "done" and "void" in analyst.report.text
