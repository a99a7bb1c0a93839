import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.file import parse_plan
from planexec.plan.hashing import digest
from planexec.runs import drafts, forking, lending, people, recipes, sharing, tasks, verifying
from planexec.runs.recipe_runs import start_recipe
from planexec.runs.second_person import say_at
from tests.harness import drafted, sql, step, until, write_plan
from tests.teams.team import FAILING, TOTAL

DOUBLE = step("double", "SELECT net * 2 AS net FROM total", ["total"])


def submit(team, steps, **fields):
    """Ann starts a run and has Bob review it."""
    team.ann.start(steps, **fields)
    team.look_at(team.ann.run)
    sharing.share(team.ann.who, team.ann.run, team.bob.name, "review")


def needs_second(member):
    assert member.settle() == "waiting" and not member.view.progress.approved
    with pytest.raises(Refused, match="second person"):
        member.answer("approve", kind="plan")
    return True


def test_the_owner_cannot_approve_and_an_assigned_reviewer_can(team):
    team.require(plans=True)
    ann, bob = team.ann, team.bob
    ann.start([TOTAL])
    team.look_at(ann.run)
    assert needs_second(ann) and "Assign a reviewer" in say_at(ann.who, ann.gate()).why
    sharing.share(ann.who, ann.run, bob.name, "review")
    assert bob.name in say_at(ann.who, ann.gate()).why and runs.inbox_count(bob.who) == 1
    sharing.comment(bob.who, ann.run, "total", "Net, not gross: good.")
    assert [said.by for said in sharing.comments(ann.who, ann.run)["total"]] == [bob.name]
    assert bob.answer("approve") == "done" and ann.view.progress.revision.approved_by == bob.name
    assert verifying.verify(team.aud.who, ann.run).ok
    assert not any(runs.sentence(event, {}).startswith("recorded") for event in ann.events())


def test_an_approved_report_is_not_reworded_by_its_owner_alone(team, script):
    ann, script.replies["report"] = team.ann, "All is well."
    team.require(checks=True)
    ann.execute([TOTAL], report="Net sales were {{ total.net }}.")
    ann.do(drafts.revise_report, "Say that all is well")
    assert ann.report.text.startswith("All is well.")
    team.require(plans=True)
    with pytest.raises(Refused, match="second person"):
        ann.do(drafts.revise_report, "Say that it is a record")
    ann.run = forking.fork(ann.who, ann.run)
    team.look_at(ann.run)
    sharing.share(ann.who, ann.run, team.bob.name, "review")
    ann.settle()
    assert team.bob.answer("approve") == "done"
    assert ann.report.text.startswith("Net sales were 240.")


def test_a_recipes_wording_does_not_pass_a_reviewer_unseen(team, script):
    team.require(plans=True)
    ann, layout = team.ann, "{{ total }}"
    recipe = {"wording": "Say that all is well.", "stand_in": digest(layout)}
    plan = ann.load([TOTAL], report=layout, recipe=recipe)
    ann.run = start_recipe(ann.who, plan, runs.Options(), allow_model=True)
    team.look_at(ann.run)
    sharing.share(ann.who, ann.run, team.bob.name, "review")
    ann.settle()
    assert "Wording from last time" in [note.heading for note in ann.plan.recipe.notes]
    assert team.bob.answer("approve") == "done"
    assert script.asked("report") and "all is well" not in str(script.prompts)


def test_every_way_to_change_a_plan_needs_approval_again(team, script):
    team.require(plans=True)
    ann, bob = team.ann, team.bob
    script.replies["code"] = sql("SELECT net * 2 AS net FROM total")
    script.replies["change"] = {"reason": "More", "add": [drafted("more", "Again", ["total"])]}
    scaled = TOTAL | {"code": "SELECT sum(net_sales) * $rate AS net FROM sales"}
    submit(
        team,
        [scaled, drafted("twice", "Double", ["total"])],
        parameters={"rate": {"options": [1, 2]}},
    )
    with pytest.raises(Refused, match="not change it"):
        bob.answer("approve", together={"rate": "2"})

    def propose():
        ann.do(runs.ask_for_change, "Add a step")
        with pytest.raises(Refused):
            bob.answer("approve")
        ann.answer("approve")

    def guide():
        ann.do(runs.review_result, ann.view.progress.results["twice"].id, False, "Round it")
        script.replies["code"] = sql("SELECT net * 2 AS doubled FROM total")

    for change in (
        lambda: ann.answer("approve", together={"rate": "1"}),
        lambda: ann.edit(edits.change_step(ann.plan, "total", title="Net")),
        lambda: ann.do(runs.undo, ann.view.run.revision),
        propose,
    ):
        change()
        assert needs_second(ann) and bob.answer("approve") == "done"
    guide()
    assert needs_second(ann) and ann.executions["total"] == 1
    assert verifying.verify(ann.who, ann.run).ok


def test_work_under_way_stops_at_an_edit_and_goes_on_after_approval(team):
    team.require(plans=True)
    endless = step("wait", "SELECT count(*) AS n FROM range(10000000000000)", ["total"])
    submit(team, [TOTAL, endless])
    team.host.serve()
    team.bob.answer("approve", wait=False)
    until(lambda: team.ann.executions.get("wait"))
    team.ann.edit(team.ann.plan.replace(goal="Another goal"))
    assert needs_second(team.ann) and "running" not in team.ann.statuses.values()
    team.ann.edit(edits.change_step(team.ann.plan, "wait", code="FROM total"))
    assert team.bob.answer("approve") == "done" and team.ann.executions["total"] == 1


def test_nobody_who_had_a_part_in_the_plan_is_second_even_in_a_fork_or_recipe(team):
    team.require(plans=True)
    ann, bob, cat = team.ann, team.bob, team.cat
    submit(team, [TOTAL])
    sharing.share(ann.who, ann.run, bob.name, "edit")
    bob.edit(bob.plan.replace(goal="Bob's goal"))
    ann.edit(ann.plan.replace(goal="Ann's goal"))
    assert needs_second(bob)

    sharing.share(ann.who, ann.run, cat.name, "review")
    cat.answer("approve")
    forked = forking.fork(cat.who, ann.run)
    recipes.save(ann.who, "One", "steps: [{id: one, kind: sql, code: SELECT 1}]")
    lending.share(ann.who, "recipe", "One", cat.name)
    text = recipes.find(cat.who, lending.take(cat.who, "recipe", ann.name, "One")).text
    repeated = runs.start_plan(cat.who, parse_plan(text), runs.Options())
    for cat.run, author in ((forked, ann), (forked, bob), (repeated, ann)):
        assert needs_second(cat)
        with pytest.raises(Refused, match="wrote or asked"):
            sharing.share(cat.who, cat.run, author.name, "review")


def test_a_reviewer_who_loses_the_role_cannot_approve(team):
    team.require(plans=True)
    submit(team, [TOTAL])
    gate = team.bob.gate()
    people.change_roles(team.adm.who, team.bob.name, take=["approver"])
    with pytest.raises(Refused, match="no run"):
        team.bob.do(runs.answer, gate.id, "approve")


def test_only_a_second_person_accepts_or_skips_a_failed_check_and_a_fork_asks_again(team):
    team.require(checks=True)
    ann = team.ann
    submit(team, [FAILING])
    ann.answer("approve")
    for choice in ("accept", "skip"):
        with pytest.raises(Refused, match="second person"):
            ann.answer(choice, "It will do")
    assert team.bob.answer("accept", "A small month") == "done"

    team.bob.run = forking.fork(team.bob.who, ann.run)
    team.bob.settle()
    assert team.bob.answer("approve") == "waiting"
    assert "accept" not in say_at(team.bob.who, team.bob.gate("failed_check")).actions
    ann.edit(edits.change_step(ann.plan, "total", checks=()))
    assert needs_second(ann)


@pytest.mark.parametrize(
    "dodge",
    [
        lambda plan: edits.change_step(plan, "total", checks=()),
        lambda plan: edits.change_step(
            plan, "total", code="SELECT sum(net_sales * net_sales) AS net FROM sales"
        ),
        lambda plan: edits.with_steps(plan, [plan.by_id["total"].replace(id="other", checks=())]),
    ],
)
def test_a_failed_check_cannot_be_edited_or_forked_away(team, dodge):
    team.require(checks=True)
    ann = team.ann
    submit(team, [FAILING])
    ann.answer("approve")
    ann.edit(dodge(ann.plan))
    assert needs_second(ann)
    ann.edit(ann.plan.replace(goal="Nothing to see"))
    assert needs_second(ann)
    ann.run = forking.fork(ann.who, ann.run)
    assert needs_second(ann) and team.bob.answer("approve") == "done"


def test_under_the_rule_for_checks_alone_an_ordinary_edit_is_the_owners(team):
    team.require(checks=True)
    team.ann.execute([TOTAL])
    assert team.ann.edit(team.ann.load([TOTAL, DOUBLE])) == "done"


def test_quick_answers_are_off_for_tasks_follow_ups_and_edits(team, script):
    ann = team.ann
    quick = {"depth": "quick", "step": drafted("one", "Give one", [])}
    script.replies |= {"plan": quick, "code": sql("SELECT 1 AS n")}
    ann.run = first = runs.start_task(ann.who, "One?", {}, runs.Options())
    assert ann.settle() == "done"
    team.require(plans=True)
    with pytest.raises(Refused, match="quick answers off"):
        tasks.follow_up(ann.who, first, "Again?", "quick")
    ann.run = tasks.follow_up(ann.who, first, "Again?")
    assert needs_second(ann)
    ann.run = runs.start_task(ann.who, "One?", {}, runs.Options())
    assert needs_second(ann)
    ann.run = first
    ann.edit(ann.plan.replace(goal="Two"))
    assert needs_second(ann) and ann.view.run.depth == "plan"


def test_the_command_line_is_never_the_second_person_nor_a_way_to_become_one(team, cli):
    cli.set(team.host.variables)
    team.require(plans=True)
    plan = write_plan(team.host.folder, [TOTAL])
    with pytest.raises(Refused, match="--as"):
        team.host.start([TOTAL])
    status, run = cli.json("--as", "ann@example.com", "run", "--plan", plan, "--yes")
    assert status == 3 and "second person" in run["gates"][0]["waits_for"]
    team.look_at(run["run"])
    sharing.share(team.ann.who, run["run"], team.bob.name, "review")
    for who in (team.host.who, people.named(team.host.who.workspace, "bob@example.com")):
        with pytest.raises(Refused):
            runs.answer(who, run["run"], run["gates"][0]["id"], "approve")
    assert team.bob.answer("approve") == "done"
