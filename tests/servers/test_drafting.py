"""A worker keeps a run that waits for approval for as long as it is drafting the code."""

import threading

import pytest

from planexec import runs
from planexec.plan import edits
from planexec.runs import deleting
from tests.harness import drafted, sql, until

NET, GROSS = (sql(f"SELECT sum({c}_sales) AS total FROM sales") for c in ("net", "gross"))
STEERING = {"sql": "SELECT true AS use_the_gross"}


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    return request.param


@pytest.fixture
def release(helped, script):
    """The run waits at its plan, and the model holds back its draft until this is set."""
    event = threading.Event()
    script.replies["code"] = lambda text: (
        event.wait(60) and (GROSS if "use_the_gross" in text else NET)
    )
    helped.serve()
    assert helped.start([drafted("total", "Sum them", checks=[STEERING])]) == "waiting"
    until(lambda: script.calls["code"])
    yield event
    event.set()


def test_it_can_be_deleted_without_waiting_for_the_model(helped, release, monkeypatch):
    monkeypatch.setattr(deleting, "STOPPING_SECONDS", 10)
    assert deleting.delete(helped.who, helped.run).cleared
    until(lambda: not helped.who.workspace.worker.busy)
    assert not runs.history(helped.who)


def test_an_approval_outlasts_the_worker_that_was_drafting(helped, release):
    helped.answer("approve", wait=False)
    helped.restart()
    release.set()
    assert helped.settle() == "done"
    assert [len(helped.events(kind)) for kind in ("plan_approved", "result_stored")] == [1, 1]


def test_words_that_were_edited_out_before_approval_do_not_shape_the_code(helped, script, release):
    helped.edit(edits.change_step(helped.plan, "total", checks=()))
    helped.answer("approve", wait=False)
    until(lambda: script.calls["code"] == 2, 10)
    release.set()
    assert helped.settle() == "done" and helped.value("total") == 240
