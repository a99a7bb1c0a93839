import threading

import pytest
from playwright.sync_api import expect

from planexec import runs
from tests.browser.driving import apply, button, card, choose, edit, field, part, shows, unfold
from tests.harness import drafted, sql, step, until
from tests.model_server import Reply

TOTAL = "SELECT sum(net_sales) AS amount FROM sales"
GROSS = "SELECT sum(gross_sales) AS amount FROM sales"


@pytest.fixture
def held(script):
    """The model writes the code for "Wait for NAME" only once `held[NAME]` is set."""
    events = {name: threading.Event() for name in ("alpha", "beta", "gamma")}

    def code(prompt):
        for name, event in events.items():
            if f"Wait for {name}" in prompt:
                event.wait()
        return sql(GROSS if "Use the gross" in prompt else TOTAL)

    script.replies["code"] = code
    yield events
    for event in events.values():
        event.set()


def test_editing_a_running_step_and_a_finished_one_reruns_only_those(visit, helped, held):
    steps = [step("net", TOTAL, ["sales"]), drafted("slow", "Wait for alpha")]
    helped.start(steps, report="Net {{ net.amount }}, other {{ slow.amount }}.")
    page = visit(f"run?id={helped.run}")
    button(page, "Approve and run").click()
    until(lambda: helped.statuses == {"net": "done", "slow": "running"})
    edit(page, "slow", "Instruction", "Use the gross sales")
    shows(page, "Stops now: “Slow”")
    apply(page)
    shows(page, "Net 240, other 385.")

    edit(page, "net", "Code", f"{TOTAL} WHERE region = 'North'")
    shows(page, "Will run: “net”.")
    apply(page)
    shows(page, "Net 150, other 385.")
    expect(part(page, "slot-report-notices").get_by_role("row").last).to_contain_text("240150")
    button(page, "Undo").click()
    shows(page, "Gets its earlier result back")
    apply(page)
    shows(page, "Net 240, other 385.")
    assert helped.executions == {"net": 2, "slow": 1}

    helped.do(runs.run_again, "net")
    edit(page, "net", "Code", "SELECT no_such_column FROM sales")
    apply(page)
    shows(part(page, "gate"), "no_such_column")
    page.get_by_text("Report", exact=True).click()
    shows(page, "the last report is out of date")
    expect(page.get_by_text("Net 240")).to_have_count(0)


def test_typing_goes_on_while_the_page_updates(visit, helped, held):
    failing = step("net", TOTAL, ["sales"], checks=["SELECT amount < 0 FROM result"])
    helped.start([failing, *(drafted(name, f"Wait for {name}") for name in held)])
    page = visit(f"run?id={helped.run}")
    button(page, "Approve and run").click()

    def type_across_an_update(box, name):
        box.fill("")
        page.keyboard.type("before, ")
        held[name].set()
        shows(card(page, name), "Done")
        page.keyboard.type("之后")
        expect(box).to_have_value("before, 之后")

    note = part(page, "gate").get_by_role("textbox")
    type_across_an_update(note, "alpha")
    type_across_an_update(field(page, "Ask for a change"), "beta")
    part(page, "edit-gamma").get_by_role("button").click()
    type_across_an_update(field(page, "Instruction"), "gamma")
    part(page, "edit-alpha").get_by_role("button").click()
    shows(page, "Apply or cancel this edit first.")
    for box in (note, field(page, "Ask for a change"), field(page, "Instruction")):
        expect(box).to_have_value("before, 之后")


def test_two_tabs_cannot_overwrite_an_edit_or_answer_twice(visit, helped):
    helped.start([step("net", TOTAL, ["sales"])], report="Sold {{ net.amount }}.")
    delayed, line = [], {"slow": False}

    def delay_updates(socket):
        line["socket"] = socket
        socket.connect_to_server().on_message(
            lambda message: delayed.append(message) if line["slow"] else socket.send(message)
        )

    first = visit(f"run?id={helped.run}")
    second = visit(f"run?id={helped.run}", lambda page: page.route_web_socket("**", delay_updates))
    edit(second, "net", "Code", GROSS)
    edit(first, "net", "Title", "All sales")
    apply(first)
    button(second, "Apply").click()
    shows(second, "changed the plan in the meantime")
    expect(field(second, "Code")).to_have_value(GROSS)
    second.wait_for_timeout(1500)  # Any sooner, and it is the second half of a double click.
    apply(second)
    assert (helped.plan.steps[0].title, helped.plan.steps[0].code) == ("All sales", GROSS)

    for page in (first, second):
        expect(part(page, f"gate-{until(lambda: helped.gates)[0].id}")).to_be_visible()
        expect(button(page, "Reject")).to_be_enabled()
    line["slow"] = True
    button(first, "Approve and run").click()
    shows(first, "Sold 385.")
    button(second, "Reject").click()
    while delayed:
        line["socket"].send(delayed.pop(0))
    line["slow"] = False
    shows(second, "already answered")
    assert helped.view.status == "done"
    assert len(helped.events("gate_answered")) == 1


def test_a_click_cannot_land_on_a_gate_that_has_only_just_appeared(visit, helped):
    steps = [step(name, TOTAL, ["sales"], review="results") for name in ("one", "two")]
    helped.execute(steps)
    page = visit(f"run?id={helped.run}")
    button(page, "Approve").click(trial=True)
    # What the pointer would hit at the moment that the next gate's button is put on the page.
    page.evaluate("""() => {
        const approve = () => document.querySelector("[class*='-do-approve'] button");
        const first = approve();
        new MutationObserver(() => {
            if (!approve() || approve() === first || window.hit) return;
            const { x, y } = approve().getBoundingClientRect();
            window.hit = { button: !!document.elementFromPoint(x + 9, y + 9).closest("button") };
        }).observe(document.body, { childList: true, subtree: true });
    }""")
    button(page, "Approve").dblclick()
    assert page.wait_for_function("window.hit").json_value() == {"button": False}
    assert sorted(helped.statuses.values()) == ["done", "waiting"]
    button(page, "Approve").click()
    shows(part(page, "header"), "2 of 2 steps")


def test_a_double_click_on_start_makes_one_run(visit, helped, script):
    script.replies["plan"] = {"goal": "Think", "steps": [drafted("idea", "Think.", [], "think")]}
    page = visit()
    field(page, "Task").fill("Think of something")
    button(page, "Start").dblclick()
    shows(part(page, "gate"), "Run this plan?")
    assert len(runs.history(helped.who)) == 1


def test_someone_else_who_reviews_a_plan_is_shown_its_task(visit, helped, script):
    script.replies["plan"] = {"goal": "Think", "steps": [drafted("idea", "Think.", [], "think")]}
    helped.run = runs.start_task(helped.who, "Leave out the losses", {}, runs.Options())
    helped.settle()
    shows(part(visit(f"run?id={helped.run}"), "gate"), "Leave out the losses")


def test_no_click_is_lost_while_the_report_streams_in(visit, helped, script):
    script.replies["report"] = Reply("Sales held up. " * 2000, chunk_delay=0.05, chunk_size=4)
    helped.start([step(f"s{n}", TOTAL, ["sales"]) for n in range(8)])
    page = visit(f"run?id={helped.run}")
    button(page, "Approve and run").click()
    shows(page, "Sales held up.")
    for n in range(8):
        part(page, f"select-s{n}").get_by_role("button").click()
        expect(part(page, "panel-Step").get_by_role("heading")).to_have_text(f"s{n}")
    button(page, "Cancel run").click()
    button(page, "Yes, cancel").click()
    shows(page, "This run was cancelled.")


def test_a_long_plan_is_reshaped_at_its_gate_with_the_editor_in_view(visit, helped, script):
    script.replies["change"] = {"reason": "As asked.", "add": [drafted("split", "By channel.")]}
    helped.start([step(f"s{n}", TOTAL, ["sales"]) for n in range(100)])
    page = visit(f"run?id={helped.run}")
    part(page, "edit-s14").get_by_role("button").click()
    expect(field(page, "Title")).to_be_in_viewport()
    unfold(page, "Kind, needs, checks and review")
    choose(page, "Needs", "s99")
    page.keyboard.press("Escape")
    apply(page)
    assert helped.plan.by_id["s14"].needs == ("sales", "s99")

    for name, action, outcome in (("s1", "Move up", "1. s1"), ("s0", "Delete", "Delete “s0”")):
        part(page, f"select-{name}").get_by_role("button").click()
        expect(part(page, "step-title").get_by_role("heading")).to_have_text(name)
        button(page, action).click()
        expect(page.get_by_text(outcome, exact=True).first).to_be_visible()
    apply(page)
    button(page, "Add a step").click()
    field(page, "Title").fill("Count")
    field(page, "Instruction").fill("Count the rows.")
    field(page, "Instruction").blur()
    apply(page)
    shows(page, "100. Count")

    field(page, "Ask for a change").fill("Add a split by channel")
    button(page, "Propose").click()
    shows(part(page, "gate"), "By channel.")
    button(page, "Apply the change").click()
    shows(page, "101 steps")
    assert [s.id for s in helped.plan.steps[:2]] == ["s1", "s2"]
    assert not helped.view.progress.approved
