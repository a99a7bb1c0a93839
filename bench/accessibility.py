"""Scan every page with axe-core, light and dark, and list what is serious or critical.

Usage: python -m bench.accessibility [--pictures FOLDER] [--locale zh-CN] [--only WORD ...]

One person's pages come first, then a team's, with a sign-in provider on loopback. The label of a
disabled field is not held to the contrast rule, from which WCAG exempts it. The exit status is 1
if anything is found.
"""

import argparse
import getpass
import logging
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import Page, sync_playwright

from planexec import runs
from planexec.runs import access, bundled, forking, library, notes, people, recipes, sharing
from tests.browser.driving import NO_CHROMIUM, find_chromium, settled
from tests.examples import scripts
from tests.harness import Analyst, Command, Script, Server, drafted, environment, sql, step
from tests.model_server import ModelServer
from tests.research.test_tool_steps import BEST, PAY, TOOLS
from tests.teams.team import TOTAL, Team

VIEWS = {"light": (1280, 800), "dark": (1920, 1080)}
SLOW = "import time\ntime.sleep(600)\nresult = 1"
COUNTING = {
    "change": {"reason": "As asked.", "add": [drafted("count", "Count the rows")]},
    "code": sql("SELECT count(*) AS n FROM sales"),
}
IN_DISABLED_FIELD = """(target) =>
    !!document.querySelector(target)?.closest("label")?.parentElement.querySelector(":disabled")"""

Stop = tuple[str, str, tuple[str | Path, ...]]
"""A name, an address, and what to click or upload there."""


def alone(analyst: Analyst) -> Iterator[Stop]:
    """Each page while it is empty, and then with something in it."""
    with Server(Command(analyst.folder, analyst.variables)) as app:
        for title, address, moves in chain(examples(analyst), gates(analyst)):
            yield title, f"{app.url}/{address}", moves


def examples(analyst: Analyst) -> Iterator[Stop]:
    who = analyst.who
    lists = ("inbox", "history", "recipes", "library", "notes", "overview", "compare")

    def example(name: str) -> str:
        plan = runs.load_plan(who, bundled.EXAMPLES[name])
        analyst.run = runs.start_plan(who, plan, runs.Options())
        analyst.settle()
        return f"run?id={analyst.run}"

    yield "first page", "", ()
    yield "settings", "settings", ()
    yield from ((f"empty {name}", name, ()) for name in lists)
    gate, edit = example("growth"), ".st-key-edit-chart button"
    yield "plan gate", gate, ()
    yield "editor", gate, (edit,)
    yield "editor unfolded", gate, (edit, ".st-key-editor summary")
    analyst.answer(
        "approve", together={c.id: c.options[-1] for c in analyst.gate().question.together}
    )
    yield "changes", gate, ("button:has(span:text-is('undo'))",)
    done = example("regions")
    analyst.answer("approve")
    yield "report", done, ()
    yield "traced figure", done, ("article [data-id]:visible",)
    yield from ((tab, done, (f".st-key-tab-{tab} button",)) for tab in ("Step", "Files", "Record"))
    yield "event opened", done, (".st-key-tab-Record button", ".st-key-events summary >> nth=1")
    yield "past moment", f"{done}&at=8", ()
    yield "export", done, (".st-key-export button",)
    yield "more", done, (".st-key-header [data-testid=stPopoverButton] >> nth=-1",)
    first, task = analyst.run, bundled.TASKS["fund_rules"]
    name = recipes.save(who, "Quarterly regions", recipes.recipe_text(who, first))
    analyst.run = second = forking.fork(who, first)
    analyst.settle()
    analyst.answer("approve")
    files = [runs.add_path(who, path) for path in task.files]
    analyst.run = runs.start_task(who, task.text, runs.tables_in(who, files), runs.Options())
    analyst.settle()
    yield "quick answer", f"run?id={analyst.run}", ("article [data-id]:visible",)
    analyst.execute([step("total", "SELECT 1 AS n", checks=[{"sql": "SELECT false"}])])
    yield "failed check", f"run?id={analyst.run}", ()
    library.add(who, files)
    notes.add(who, "Our year starts in April.")
    yield from ((name, name, ()) for name in lists[:-1])
    yield "filtered history", "history?status=done", ()
    yield "recipe", f"recipes?name={name}", ()
    renamed = analyst.folder / "renamed.csv"
    renamed.write_text((bundled.FOLDER / "orders.csv").read_text().replace("revenue", "takings"))
    yield "column mapping", f"recipes?name={name}", (renamed,)
    yield "compare", f"compare?first={first}&second={second}", ()


def gates(analyst: Analyst) -> Iterator[Stop]:
    analyst.execute([BEST, step("send", PAY, ["best"], "tool")])
    yield "action gate", f"run?id={analyst.run}", ()
    analyst.execute([TOTAL], report="{{ total }}")
    analyst.do(runs.ask_for_change, "Count the rows too")
    yield "proposed change", f"run?id={analyst.run}", ()
    analyst.start([step("wait", SLOW, kind="python"), step("next", "FROM wait", ["wait"])])
    yield "running", f"run?id={analyst.run}", ("[class*='-do-approve'] button",)
    analyst.do(runs.cancel, wait=False)


def together(host: Analyst, page: Page) -> Iterator[Stop]:
    """Eve signs in, is given every role, and has Bob review her plan."""
    team, email = Team(host), "eve@example.com"
    user = User(sub="eve", claims={"name": "Eve", "email": email, "email_verified": True})
    with run_server_in_thread(user_claims=[user]) as provider:
        app = Server(Command(host.folder, host.variables))
        app.command.variables |= {
            "PLANEXEC_OIDC_ISSUER": f"http://localhost:{provider.server_port}",
            "PLANEXEC_OIDC_CLIENT_ID": "planexec",
            "PLANEXEC_OIDC_CLIENT_SECRET": "only-for-tests",
            "PLANEXEC_PUBLIC_URL": app.url,
        }
        with app:
            yield "welcome", app.url, ()
            page.goto(app.url)
            page.get_by_test_id("stBaseButton-primary").click()
            page.get_by_role("button", name="eve", exact=True).first.click()
            settled(page)
            yield "no role", app.url, ()
            people.change_roles(host.who, email, access.ROLES)
            team.require(plans=True)
            yield "people", f"{app.url}/people", ()
            yield "account", app.url, (".st-key-account button",)
            host.who = eve = people.named(host.who.workspace, email)
            host.start([TOTAL])
            address = f"{app.url}/run?id={host.run}"
            yield "second person wanted", address, ()
            sharing.share(eve, host.run, team.bob.name, "review")
            sharing.comment(team.bob.who, host.run, "total", "The sums look right.")
            yield "second person asked, comments", address, ()
            yield "share", address, (".st-key-share button",)
            team.ann.start([TOTAL])
            sharing.share(team.ann.who, team.ann.run, email, "review")
            yield "second person reviewing", f"{app.url}/run?id={team.ann.run}", ()


def visit(page: Page, stop: Stop, pictures: Path | None) -> Iterator[tuple[str, set[str]]]:
    """Each scan's name, and its faults."""
    title, address, moves = stop
    page.goto(address)
    for move in moves:
        settled(page)
        if isinstance(move, Path):
            page.locator("input[type=file]").first.set_input_files(move)
        else:
            page.locator(move).first.click()
    for scheme, (width, height) in VIEWS.items():
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": height})
        settled(page)
        if pictures:
            pictures.mkdir(exist_ok=True)
            page.screenshot(path=pictures / f"{scheme} {title}.png")
        yield f"{title} ({scheme})", set(faults(page))


def faults(page: Page) -> Iterator[str]:
    for violation in Axe().run(page).response["violations"]:
        for node in violation["nodes"]:
            exempt = violation["id"] == "color-contrast" and page.evaluate(
                IN_DISABLED_FIELD, node["target"][0]
            )
            if node["impact"] in ("serious", "critical") and not exempt:
                advice = node["failureSummary"].splitlines()[1].strip()
                yield f"{violation['id']}: {node['html'][:220]}\n    {advice}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path)
    parser.add_argument("--locale", default="en-GB")
    parser.add_argument("--only", nargs="+", default=[""])
    options = parser.parse_args()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    found, scans = defaultdict(list), 0
    script = Script(**scripts.fund_rules() | COUNTING)
    with (
        tempfile.TemporaryDirectory() as name,
        sync_playwright() as playwright,
        ModelServer(script) as model,
    ):
        folder = Path(name)
        (tools := folder / "own_tools.py").write_text(TOOLS)
        variables = environment(folder / "home", model.url, PLANEXEC_TOOLS=str(tools))
        analyst = Analyst(folder, variables, getpass.getuser())
        chromium = find_chromium(playwright) or sys.exit(NO_CHROMIUM)
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(locale=options.locale)
        for stop in chain(alone(analyst), together(analyst, page)):
            if any(word in stop[0] for word in options.only):
                for place, faulty in visit(page, stop, options.pictures):
                    scans += 1
                    for fault in faulty:
                        found[fault].append(place)
        analyst.close()
    for fault, places in sorted(found.items()):
        print(f"{fault}\n    on {', '.join(places[:3])}")
    print(f"{scans} scans, {len(found)} serious or critical faults")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
