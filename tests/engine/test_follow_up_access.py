import pytest

from planexec import runs
from planexec.runs import sharing, tasks
from tests.harness import drafted
from tests.teams.team import TOTAL, Team


@pytest.mark.parametrize("ends", ["while it is queued", "while it is planned"])
def test_a_follow_up_takes_nothing_from_a_run_whose_share_has_ended(helped, script, ends):
    team = Team(helped)
    ann, bob = team.ann, team.bob
    ann.execute([TOTAL])
    sharing.share(ann.who, ann.run, bob.name)
    plan = {"step": drafted("more", "Again", ["total"])}
    bob.run = tasks.follow_up(bob.who, ann.run, "And then?", "plan")

    def unshare(_=None):
        sharing.unshare(ann.who, ann.run, bob.name)
        return plan

    script.replies["plan"] = unshare if "planned" in ends else unshare()
    assert bob.settle() == "failed" and "no longer shared" in bob.view.error
    assert script.calls["plan"] == ("planned" in ends)
    assert not bob.view.progress.revision and not bob.events("result_inherited")

    script.replies["plan"] = plan
    sharing.share(ann.who, ann.run, bob.name)
    assert bob.do(runs.resume) == "waiting" and bob.events("result_inherited")
