import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan.file import parse_plan
from planexec.runs import (
    bundled,
    deleting,
    exporting,
    finding,
    forking,
    lending,
    library,
    notes,
    overview,
    recipes,
    sharing,
    tasks,
    verifying,
)
from tests.harness import SALES, drafted, sql
from tests.teams.team import TOTAL

RULES = "# Bonus rules\n\nThe bonus is twelve per cent of salary."


def ask(team, member, script):
    script.replies |= {"plan": {"step": drafted("total", "Sum")}, "code": sql(TOTAL["code"])}
    inputs = runs.tables_in(member.who, [team.upload(member, "sales.csv", SALES)])
    member.run = runs.start_task(member.who, "Net sales?", inputs, runs.Options())
    return member.settle()


def test_a_shared_run_can_be_read_until_it_is_unshared(team):
    ann, bob = team.ann, team.bob
    ann.execute([TOTAL])
    team.look_at(ann.run)
    contents = [
        ann.view.progress.sources["sales"].content,
        ann.view.progress.results["total"].content,
    ]
    sharing.share(ann.who, ann.run, "bob@example.com")
    assert all(runs.table_rows(bob.who, content, 1) for content in contents)
    assert finding.search(bob.who, finding.Filter("sales")) and ann.view.status == "done"
    with pytest.raises(Refused, match="owner"):
        sharing.share(bob.who, ann.run, team.cat.name)

    sharing.unshare(ann.who, ann.run, bob.name)
    for content in contents:
        with pytest.raises(Refused, match="not shared"):
            runs.table_rows(bob.who, content, 1)
    assert not finding.search(bob.who, finding.Filter("sales")) and not finding.people(bob.who)
    assert not overview.overview(bob.who).total.runs and team.aud.value("total") == 240
    assert verifying.verify(ann.who, ann.run).ok
    deleting.delete(ann.who, ann.run, "Private reason")
    assert finding.deletion_of(team.aud.who, ann.run) and not finding.deletion_of(bob.who, ann.run)


def test_an_editor_steers_the_run_and_its_gates_are_in_their_inbox(team):
    team.ann.start([TOTAL])
    team.look_at(team.ann.run)
    sharing.share(team.ann.who, team.ann.run, team.bob.name, "view")
    assert [runs.inbox_count(m.who) for m in (team.ann, team.bob, team.aud)] == [1, 0, 0]
    sharing.share(team.ann.who, team.ann.run, team.bob.name, "edit")
    assert runs.inbox_count(team.bob.who) == 1 and team.bob.answer("approve") == "done"


def test_sharing_a_run_does_not_share_the_library_that_it_took(team, script):
    ann, bob = team.ann, team.bob
    library.add(ann.who, team.upload(ann, "rules.md", RULES))
    notes.add(ann.who, "Ann counts in dozens.")
    ask(team, ann, script)
    ann.answer("approve")
    sharing.share(ann.who, ann.run, bob.name)
    content = ann.view.progress.sources["library"].content
    assert exporting.download(bob.who, ann.run, ".md")
    with pytest.raises(Refused, match="not shared"):
        runs.table_rows(bob.who, content, 1)
    with pytest.raises(Refused, match="whole library"):
        exporting.download(bob.who, ann.run, ".zip")

    for start in (forking.fork, lambda who, run: tasks.follow_up(who, run, "And by region?")):
        script.prompts.clear()
        bob.run = start(bob.who, ann.run)
        assert bob.settle() == "waiting" and list(bob.view.progress.sources) == ["sales"]
        assert "dozens" not in str((script.prompts, bob.view.run.notes))


def test_what_is_lent_informs_no_run_until_a_copy_is_taken(team, script):
    ann, bob = team.ann, team.bob
    (document,) = library.add(ann.who, team.upload(ann, "rules.md", RULES))
    recipe = recipes.save(ann.who, "One", "steps: [{id: one, kind: sql, code: SELECT 1}]")
    kept = {"note": notes.add(ann.who, "Count in dozens."), "document": document, "recipe": recipe}
    for kind, name in kept.items():
        assert not lending.received(bob.who, kind) and lending.received(team.aud.who, kind)
        lending.share(ann.who, kind, name, bob.name)
    (lent,) = lending.received(bob.who, "document")
    assert "twelve" in str(runs.table_rows(bob.who, lent.source.content, 5))
    ask(team, bob, script)
    assert "dozens" not in str(script.prompts) and "library" not in bob.view.progress.sources

    for kind, name in kept.items():
        lending.take(bob.who, kind, "ann@example.com", name)
        lending.unshare(ann.who, kind, name, bob.name)
        with pytest.raises(Refused, match="not shared"):
            lending.take(bob.who, kind, ann.name, name)
    ask(team, bob, script)
    assert "dozens" in script.asked("plan")[-1] and library.search(bob.who, "bonus")


def test_a_share_ends_with_the_thing_and_does_not_pass_to_the_next_of_its_name(team):
    library.add(team.ann.who, team.upload(team.ann, "rules.md", RULES))
    lending.share(team.ann.who, "document", "rules.md", team.bob.name)
    library.remove(team.ann.who, "rules.md")
    library.add(team.ann.who, team.upload(team.ann, "rules.md", "# Private\n\nNew rules."))
    assert not lending.received(team.bob.who, "document")


def test_a_recipe_cannot_name_a_stored_table_or_a_file_on_the_server(team, tmp_path):
    team.ann.start([TOTAL])
    source, cat = team.ann.plan.inputs["sales"].source, team.cat.who
    steps = "steps: [{id: all, kind: sql, needs: [x], code: FROM x}]"
    with pytest.raises(Refused, match="not shared"):
        plan = parse_plan(f"inputs: {{x: {{file: library, source: '{source}'}}}}\n{steps}")
        recipes.with_files(cat, plan, {})
    (tmp_path / "own.csv").write_text(SALES)
    for pattern in (str(tmp_path / "own.csv"), "../pyproject.toml", "*/../../*.toml"):
        with pytest.raises(Refused, match="server's own files"):
            recipes.files_at(cat, bundled.FOLDER, pattern)
    assert runs.load_plan(cat, bundled.EXAMPLES["regions"]).inputs


def test_a_follow_up_that_waits_cannot_read_its_origin_once_the_share_has_ended(team, script):
    ann, bob = team.ann, team.bob
    ann.execute([TOTAL])
    sharing.share(ann.who, ann.run, bob.name)
    script.replies["plan"] = {"step": drafted("more", "Again", ["total"])}
    bob.run = tasks.follow_up(bob.who, ann.run, "And then?", "plan")
    assert bob.do(runs.pause) == "paused"
    sharing.unshare(ann.who, ann.run, bob.name)
    with pytest.raises(Refused, match="no longer shared"):
        bob.do(runs.resume)
    assert not script.calls["plan"] and bob.do(runs.cancel) == "cancelled"
