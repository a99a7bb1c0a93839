from collections import Counter

from bench import triage
from tests.examples.scripts import task_in
from tests.harness import drafted
from tests.model_server import Reply


def test_the_requests_are_balanced_and_their_files_exist():
    requests = triage.requests()
    assert set(Counter((r.label, r.language) for r in requests).values()) == {10}
    assert len({r.task for r in requests}) == 60
    assert all(path.is_file() for request in requests for path in request.files)


def test_errors_are_counted_each_way_nothing_runs_and_a_pass_carries_on(helped, script, tmp_path):
    count = {"depth": "quick", "step": drafted("count", "Count them", ["orders"])}
    search = {"depth": "quick", "step": drafted("news", "Find it", [], "search", queries=["oil"])}
    replies = {
        "Good morning!": Reply("No.", status=400),
        "Hi there, how are you?": count,
        "How many orders are in this file?": count,
        "What happened in the oil market today?": search,
        "现在人民币兑美元的汇率是多少？": {"depth": "reply", "reply": "不知道。"},
    }
    script.replies["plan"] = lambda prompt: replies[task_in(prompt)]
    chosen = [request for request in triage.requests() if request.task in replies]

    def measure():
        return triage.measure(helped.who.workspace.settings, chosen, tmp_path / "out", 2)

    assert "All (5): 2 right, 1 too shallow, 1 too deep, 0 asked, 1 failed" in measure()
    assert set(script.calls) == {"plan"}
    script.prompts.clear()
    replies["Good morning!"] = {"depth": "reply", "reply": "Good morning."}
    assert "All (5): 3 right" in measure() and script.calls == {"plan": 1}
