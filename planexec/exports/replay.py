"""What a run's rows must hold, worked out from its events and the plans that they hash."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from planexec.plan.gates import Answer
from planexec.plan.model import Plan
from planexec.store import SYSTEM
from planexec.store.rows import Event

Fields = dict[str, Any]


class Replay:
    """A kind of event has a method of its name. Other kinds change no row that is compared."""

    def __init__(self, events: Iterable[Event], plans: Mapping[int, Plan]) -> None:
        self._plans = plans
        self.run: Fields = {
            **dict.fromkeys(("revision", "calls", "tokens", "executions"), 0),
            **dict.fromkeys(("report", "previous_report", "cost", "parent", "reply")),
            **dict.fromkeys(("paused", "cancelled"), False),
            "clarifications": [],
            "notes": [],
            "report_wishes": [],
            "goal": "",
            "depth": "plan",
            "playbook": "",
            "follow_up": False,
        }
        self.rows: dict[str, dict[Any, Fields]] = defaultdict(dict)
        self.seals: dict[str, str] = {}
        self.overrides: Counter[tuple[str, ...]] = Counter()
        self.resets: Counter[str | None] = Counter()
        self.errors = {""}
        self.drafts: dict[tuple[str | None, str], str] = {}
        self.skips: set[tuple[str | None, str]] = set()
        for event in events:
            self.seals |= event.data.get("seals", {})
            if apply := getattr(self, f"on_{event.kind}", None):
                apply(event, event.data)

    def on_run_started(self, event: Event, data: Fields) -> None:
        self.run |= {name: value for name, value in data.items() if name != "seals"}
        self.run |= {"owner": event.actor, "created_at": event.at}

    def on_run_moved(self, event: Event, data: Fields) -> None:
        self.run["owner"] = data["owner"]

    def on_triaged(self, event: Event, data: Fields) -> None:
        self.run |= _pick(data, "depth", "playbook")

    def on_quick_outgrown(self, event: Event, data: Fields) -> None:
        self.run["depth"] = "plan"

    def on_replied(self, event: Event, data: Fields) -> None:
        self.run |= {"reply": data["document"], "goal": data["goal"]}

    def on_run_paused(self, event: Event, data: Fields) -> None:
        self.run["paused"] = True

    def on_run_resumed(self, event: Event, data: Fields) -> None:
        self.run["paused"] = False

    def on_run_cancelled(self, event: Event, data: Fields) -> None:
        self.run |= {"cancelled": True, "paused": False}

    def on_run_failed(self, event: Event, data: Fields) -> None:
        self.errors.add(data["error"])

    def on_run_reopened(self, event: Event, data: Fields) -> None:
        self.run["cancelled"] = False

    def on_budget_extended(self, event: Event, data: Fields) -> None:
        self.run["budget"] = data["budget"]

    def on_plan_revised(self, event: Event, data: Fields) -> None:
        self.run["revision"] = data["revision"]
        self.rows["revisions"][data["revision"]] = _pick(data, "plan", "reason", "inputs") | {
            "at": event.at,
            "author": event.actor,
            "approved_by": None,
        }

    def on_plan_approved(self, event: Event, data: Fields) -> None:
        self.rows["revisions"][data["revision"]] |= {"approved_by": event.actor} | _pick(
            data, "plan"
        )

    def on_gate_opened(self, event: Event, data: Fields) -> None:
        unclosed = dict.fromkeys(("answer", "closed_by", "closed_at"))
        opened = {"at": event.at, "question": data["question"], "state": "open"}
        self.rows["gates"][data["gate"]] = opened | unclosed

    def on_gate_withdrawn(self, event: Event, data: Fields) -> None:
        closed = {"state": "withdrawn", "closed_by": event.actor, "closed_at": event.at}
        self.rows["gates"][data["gate"]] |= closed

    def on_gate_answered(self, event: Event, data: Fields) -> None:
        self.on_gate_withdrawn(event, data)
        gate, answer = self.rows["gates"][data["gate"]], Answer(**_pick(data, *Answer.model_fields))
        gate |= {"state": "answered", "answer": answer}
        question = gate["question"]
        if question.get("choice", {}).get("topic", {}).get("kind") == "task" and answer.words:
            self.run["clarifications"] = [
                *self.run["clarifications"],
                [question["text"], answer.words],
            ]
        if why := answer.why_skipped(event.actor):
            self.skips.add((event.step if answer.choice == "skip" else None, why))

    def on_code_drafted(self, event: Event, data: Fields) -> None:
        self.drafts[event.step, data["key"]] = data["code"]

    def on_step_reset(self, event: Event, data: Fields) -> None:
        self.resets[event.step] += 1

    def on_step_started(self, event: Event, data: Fields) -> None:
        self.run["executions"] = data["attempt"]
        plan = self._plans.get(data["revision"])
        step = plan.by_id.get(event.step or "") if plan else None
        self.rows["attempts"][data["attempt"]] = _pick(data, "revision", "key", "code", "needs") | {
            "at": event.at,
            "step": event.step,
            "kind": step and step.kind,
            "by_model": not (step and step.code),
            "ended_at": None,
            "error": "",
            "result": None,
        }

    def on_step_ended(self, event: Event, data: Fields) -> None:
        self.rows["attempts"][data["attempt"]] |= {"ended_at": event.at, "error": data["error"]}

    def on_result_stored(self, event: Event, data: Fields) -> None:
        attempt = self.rows["attempts"][data["attempt"]]
        attempt |= {"ended_at": event.at, "result": data["result"]}
        made = _pick(attempt, "step", "key", "code", "by_model", "needs")
        self.rows["results"][data["result"]] = (made | _pick(data, "attempt", "content")) | {
            "at": event.at,
            "row_count": data["rows"],
            "state": "new",
            "decided_by": None,
            "reason": "",
        }

    def on_result_inherited(self, event: Event, data: Fields) -> None:
        result = data["result"]
        made = _pick(data, "attempt", "key", "generation", "content", "needs", "code", "by_model")
        self.rows["results"][result] = (made | _pick(data, "decided_by", "reason")) | {
            "step": event.step,
            "row_count": data["rows"],
            "state": "new" if data["state"] == "checked" else data["state"],
        }
        for verdict in data["verdicts"]:
            self.on_verdict(event, verdict | {"result": result})
            if (by := verdict["overridden_by"]) is not None:
                self.overrides[result, verdict["label"], by, verdict["reason"]] += 1

    def on_result_accepted(self, event: Event, data: Fields) -> None:
        self.rows["results"][data["result"]] |= _pick(data, "content", "reason") | {
            "state": event.kind.removeprefix("result_"),
            "decided_by": None if event.actor == SYSTEM else event.actor,
        }

    on_result_rejected = on_result_accepted

    def on_verdict(self, event: Event, data: Fields) -> None:
        told = _pick(data, "source", "label", "passed", "evidence")
        self.rows["verdicts"][data["result"], data["check"]] = told

    def on_check_overridden(self, event: Event, data: Fields) -> None:
        self.overrides[data["result"], data["label"], event.actor, data["reason"]] += 1

    def on_change_asked(self, event: Event, data: Fields) -> None:
        asked_by = event.actor if event.kind == "change_asked" else None
        asked = {"asked_by": asked_by, "text": data["text"], "state": "wanted", "proposal": None}
        self.rows["changes"][data["change"]] = asked

    on_replan_wanted = on_change_asked

    def on_change_proposed(self, event: Event, data: Fields) -> None:
        proposed = {"proposal": data["plan"], "reason": data["reason"]}
        self.rows["changes"][data["change"]] |= proposed

    def on_change_closed(self, event: Event, data: Fields) -> None:
        self.rows["changes"][data["change"]] |= _pick(data, "state", "reason")

    def on_model_call(self, event: Event, data: Fields) -> None:
        tokens = data["input_tokens"] + data["output_tokens"]
        bill = _pick(data, "cost", "seconds") | {"step": event.step, "tokens": tokens}
        self.rows["usage"][event.number] = bill
        self.run["calls"] += 1
        self.run["tokens"] += tokens
        if data["cost"] is not None:
            self.run["cost"] = (self.run["cost"] or 0) + data["cost"]

    def on_report_change_asked(self, event: Event, data: Fields) -> None:
        self.run["report_wishes"] = [*self.run["report_wishes"], data["text"]]

    def on_report_restored(self, event: Event, data: Fields) -> None:
        self.run["report_wishes"] = data["wishes"]

    def on_report_made(self, event: Event, data: Fields) -> None:
        self.run |= {"previous_report": self.run["report"], "report": data["report"]}
        told = _pick(data, "revision", "text", "results", "unverified", "criteria")
        # Undo can bring an earlier report back; its row stays as it was first made.
        self.rows["reports"].setdefault(data["report"], told | {"at": event.at})


def _pick(fields: Fields, *names: str) -> Fields:
    return {name: fields[name] for name in names if name in fields}
