import os
import time
from random import Random

import pytest

from planexec import runs
from tests.engine import random_runs

SEEDS = range(*map(int, os.environ.get("RANDOM_RUN_SEEDS", "0:3").split(":")))


@pytest.fixture
def script():
    return random_runs.scripted_model()


@pytest.mark.parametrize("seed", SEEDS)
def test_any_history_ends_as_a_clean_run_would_and_runs_nothing_unapproved(helped, seed):
    random, taken = Random(seed), []
    helped.start(random_runs.random_steps(random))
    helped.serve()
    for _ in range(25):
        taken.append(random_runs.act_at_random(random, helped))
        match random.choices(("settle", "meanwhile", "restart"), (8, 16, 1))[0]:
            case "settle":
                assert helped.settle() != "failed", helped.view.error
            case "meanwhile":
                time.sleep(random.random() * 0.06)
            case "restart":
                helped.restart()
                helped.serve()
    random_runs.see_through(helped)

    assert not helped.events("run_failed")
    assert random_runs.wrong_results(helped) == []
    assert random_runs.skipped_gates(helped) == []
    assert random_runs.lost_answers(helped, filter(None, taken)) == []
    steered = random_runs.values(helped), helped.report.document.text
    helped.run = runs.start_plan(helped.who, helped.plan, runs.Options())
    random_runs.see_through(helped)
    assert steered == (random_runs.values(helped), helped.report.document.text)
