"""Driving a run as far as it goes, with its progress on standard error."""

from concurrent.futures import ThreadPoolExecutor, wait

import click

from planexec import runs
from planexec.cli.output import print_run
from planexec.cli.terminal import safe
from planexec.runs import models
from planexec.runs.second_person import say_at
from planexec.runs.unattended import plan_to_approve

EXIT_STATUS = {"done": 0, "failed": 1, "cancelled": 1, "waiting": 3, "paused": 3, "running": 3}
QUIET = ("verdict", "result_stored", "gate_withdrawn")
POLL_SECONDS = 0.2


def follow(who: runs.Person, run_id: str, seen: int, yes: bool, as_json: bool) -> int:
    """Tell of the events after `seen`. With `yes`, approve plans on the way, and nothing else."""
    click.echo(f"Run {run_id}", err=True)
    models.start_local_model(who.workspace.settings)
    pool = ThreadPoolExecutor(1)
    try:
        while True:
            driving = pool.submit(who.workspace.worker.finish, run_id)
            while wait([driving], POLL_SECONDS).not_done:
                seen = _tell(who, run_id, seen)
            driving.result()
            seen = _tell(who, run_id, seen)
            view = runs.view(who, run_id)
            gate = plan_to_approve(view.progress) if yes else None
            if not gate or "approve" not in say_at(who, gate).actions:
                print_run(who, view, as_json)
                return EXIT_STATUS[view.status]
            runs.answer(who, run_id, gate.id, "approve", "with --yes")
    finally:
        who.workspace.worker.close()
        pool.shutdown()
        models.stop_local_model()


def _tell(who: runs.Person, run_id: str, seen: int) -> int:
    for event in runs.events_after(who, run_id, seen):
        if event.kind not in QUIET:
            line = f"  {event.actor} {runs.sentence(event, {})}"
            click.echo(safe(line.partition("\n")[0]), err=True)
        seen = event.number
    return seen
