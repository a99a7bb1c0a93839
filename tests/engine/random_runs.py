"""Random plans, a person who does random things to them, and what must hold afterwards.

Each step gives one small number, so an edit often leaves a result as it was.
"""

import re
from contextlib import suppress

from planexec import runs
from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.model import Step
from tests.harness import Script, sql

MODULUS = 5
NET_SALES = 240
MISTAKE = "no_such_function"


def scripted_model():
    def code(prompt):
        stumbles = "stumble" in prompt and MISTAKE not in prompt
        return sql(f"SELECT {MISTAKE}()" if stumbles else re.search("«(.*?)»", prompt)[1])

    return Script(code=code, change={"reason": "Nothing would help."})


def work(needs, constant, by_model, stumbles=False):
    terms = [f"(SELECT {'sum(net_sales)' if n == 'sales' else 'v'} FROM {n})" for n in needs]
    query = f"SELECT ({' + '.join(terms)} + {constant}) % {MODULUS} AS v"
    instruction = f"{'First stumble, then run' if stumbles else 'Run'} «{query}»"
    return {"needs": list(needs), "instruction": instruction, "code": "" if by_model else query}


def constant_of(step):
    return int(re.search(r"\+ (\d+)\) %", step.instruction)[1])


def random_work(random, earlier):
    tables = ["sales", *earlier]
    needs = random.sample(tables, random.randint(1, min(2, len(tables))))
    return work(needs, random.randrange(8), random.random() < 0.4, random.random() < 0.2)


def random_checks(random):
    shunned = random.sample(range(2 * MODULUS), random.choice((0, 0, 1, 2)))
    return [f"SELECT v <> {value} FROM result" for value in shunned]


def random_review(random):
    return random.choice((None, None, None, "results", "code"))


def random_step(random, name, earlier):
    more = {"checks": random_checks(random), "review": random_review(random)}
    return {"id": name, "kind": "sql"} | random_work(random, earlier) | more


def random_steps(random):
    names = [f"s{number}" for number in range(random.randint(2, 6))]
    return [random_step(random, name, names[:place]) for place, name in enumerate(names)]


def random_edit(random, plan):
    step = random.choice(plan.steps)
    earlier = [other.id for other in plan.steps[: plan.steps.index(step)]]
    match random.choice(("work", "work", "checks", "checks", "review", "title", "add", "delete")):
        case "work":
            return edits.change_step(plan, step.id, **random_work(random, earlier))
        case "checks":
            return edits.change_step(plan, step.id, checks=random_checks(random))
        case "review":
            return edits.change_step(plan, step.id, review=random_review(random))
        case "title":
            return edits.change_step(plan, step.id, title=f"Title {random.randrange(99)}")
        case "add":
            name = edits.free_name("added", edits.names_in(plan))
            return edits.put_step(plan, Step(**random_step(random, name, list(plan.by_id))))
    shorter = edits.delete_step(plan, step.id)
    for heir in (other for other in shorter.steps if other != plan.by_id[other.id]):
        rewired = work(heir.needs, constant_of(heir), not heir.code)
        shorter = edits.change_step(shorter, heir.id, **rewired)
    return shorter


def act_at_random(random, analyst):
    """Do one thing without waiting for the run. Returns (gate, choice) if an answer was taken."""
    progress = analyst.view.progress
    revision = progress.run.revision
    moves = {"answer": 14 * bool(progress.gates), "edit": 6, "undo": 2, "reject": 1, "again": 1}
    moves |= {"pause": 1, "resume": 8 * progress.run.paused, "cancel": 0.3}
    with suppress(Refused):
        match random.choices(list(moves), list(moves.values()))[0]:
            case "answer":
                gate = random.choice(progress.gates)
                actions = gate.question.actions
                weights = [{"approve": 8, "accept": 3, "stop": 0.2}.get(a, 1) for a in actions]
                (choice,) = random.choices(actions, weights)
                note = random.choice(("", "Look again")) if choice == "retry" else "Because"
                analyst.do(runs.answer, gate.id, choice, note, wait=False)
                return gate.id, choice
            case "edit":
                analyst.do(runs.edit, random_edit(random, progress.plan), revision, wait=False)
            case "undo":
                analyst.do(runs.undo, revision, wait=False)
            case "reject" if progress.results:
                result = random.choice(list(progress.results.values()))
                analyst.do(runs.review_result, result.id, False, "Looks off", wait=False)
            case "again":
                analyst.do(runs.run_again, random.choice(list(progress.steps)), wait=False)
            case "pause" | "resume" | "cancel" as move:
                analyst.do(getattr(runs, move), wait=False)
    return None


def see_through(analyst):
    """Agree to everything until every step is done."""
    for turn in range(200):
        status = analyst.settle()
        view = analyst.view
        assert status != "failed", view.error
        skipped = [name for name, now in view.progress.steps.items() if now.skipped and now.key]
        if status == "cancelled":
            analyst.edit(analyst.plan.replace(goal=f"Reopened at turn {turn}, {view.run.events}"))
        elif status == "paused":
            analyst.do(runs.resume)
        elif status == "waiting":
            gate = view.progress.gates[0]
            liked = ("approve", "accept", "extend", "retry")
            choice = next(action for action in liked if action in gate.question.actions)
            analyst.do(runs.answer, gate.id, choice, "Fine" * (choice == "accept"))
        elif skipped:
            analyst.do(runs.run_again, skipped[0])
        else:
            return
    raise AssertionError("The run never finished.")


def values(analyst):
    return {name: analyst.value(name) for name in analyst.plan.by_id}


def wrong_results(analyst):
    """Against the final plan, worked out without the product."""
    right = {"sales": NET_SALES}
    for step in analyst.plan.order:
        right[step.id] = (sum(right[need] for need in step.needs) + constant_of(step)) % MODULUS
    wrong = [f"{name} is {got}" for name, got in values(analyst).items() if got != right[name]]
    results = analyst.view.progress.results
    rejected = {event.data["result"] for event in analyst.events("result_rejected")}
    return wrong + [f"{name} was rejected" for name in results if results[name].id in rejected]


def skipped_gates(analyst):
    """Replay the record, and name whatever happened without the say that it needed."""
    plans = {r.number: r.plan for r in runs.revisions(analyst.who, analyst.run)}
    plan, approved, halted = None, False, set()
    questions, code_approved, overridden, faults = {}, set(), set(), []
    for event in analyst.events():
        data, place = event.data, f"event {event.number}"
        match event.kind:
            case "plan_revised":
                plan, approved = plans[data["revision"]], False
            case "plan_approved":
                approved = data["plan"] == plan.digest and event.actor == analyst.name
            case "run_paused" | "run_cancelled":
                halted = {event.kind} | halted - {"run_paused"}
            case "run_resumed":
                halted.discard("run_paused")
            case "run_reopened":
                halted.discard("run_cancelled")
            case "gate_opened":
                questions[data["gate"]] = data["question"]
            case "gate_answered" if data["choice"] == "approve":
                if (question := questions[data["gate"]])["kind"] == "action":
                    code_approved.add((event.step, question["code"]))
            case "check_overridden":
                overridden.add((data["result"], data["label"]))
            case "step_started":
                step = plan.by_id.get(event.step)
                if not approved or halted or not step or step.code not in ("", data["code"]):
                    faults.append(f"{place}: ran unapproved")
                elif step.review == "code" and (step.id, data["code"]) not in code_approved:
                    faults.append(f"{place}: ran unreviewed code")
            case "result_accepted" if event.actor != analyst.name:
                if plan.by_id[event.step].review == "results":
                    faults.append(f"{place}: accepted an unreviewed result")
    for name, result in analyst.view.progress.results.items():
        failing = f"SELECT v <> {analyst.value(name)} FROM result"
        checked = failing in (check.sql for check in plan.by_id[name].checks)
        if checked and (result.id, failing) not in overridden:
            faults.append(f"{name} passed a failing check")
    return faults


def lost_answers(analyst, taken):
    """`taken` are the answers that the product said it had accepted."""
    events, broken_at = runs.record(analyst.who, analyst.run)
    kept = [(e.data["gate"], e.data["choice"]) for e in events if e.kind == "gate_answered"]
    faults = [f"gate {gate}" for gate, choice in taken if kept.count((gate, choice)) != 1]
    return faults + [f"the record breaks at {broken_at}"] * bool(broken_at)
