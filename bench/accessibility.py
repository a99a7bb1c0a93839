"""Scan every page with axe-core, light and dark, and list what is serious or critical.

Usage: python -m bench.accessibility [--pictures FOLDER] [--locale zh-CN] [--only WORD ...]

The runs are the bundled examples. The label of a disabled field is not held to the contrast rule,
from which WCAG exempts it. The exit status is 1 if anything is found.
"""

import argparse
import getpass
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Page, sync_playwright

from planexec import runs
from planexec.runs import bundled, forking, library, notes, recipes
from tests.browser.driving import NO_CHROMIUM, find_chromium, settled
from tests.examples import scripts
from tests.harness import Analyst, Command, Script, Server, environment, step
from tests.model_server import ModelServer

VIEWS = {"light": (1280, 800), "dark": (1920, 1080)}
SLOW = "import time\ntime.sleep(600)\nresult = 1"
IN_DISABLED_FIELD = """(target) =>
    !!document.querySelector(target)?.closest("label")?.parentElement.querySelector(":disabled")"""

Stop = tuple[str, str, tuple[str, ...]]
"""A name, an address, and what to click there."""


def stops(analyst: Analyst) -> Iterator[Stop]:
    """Each page while it is empty, and then with something in it."""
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
    gate = example("growth")
    yield "plan gate", gate, ()
    yield "editor", gate, (".st-key-edit-chart button",)
    analyst.answer(
        "approve", together={c.id: c.options[0] for c in analyst.gate().question.together}
    )
    yield "changes", gate, ("button:has-text('Undo')",)
    done = example("regions")
    analyst.answer("approve")
    yield "report", done, ()
    yield "traced figure", done, ("article [data-id]:visible",)
    yield from ((tab, done, (f".st-key-tab-{tab} button",)) for tab in ("Step", "Files", "Record"))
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
    yield "recipe", f"recipes?name={name}", ()
    yield "compare", f"compare?first={first}&second={second}", ()
    analyst.start([step("wait", SLOW, kind="python"), step("next", "FROM wait", ["wait"])])
    yield "running", f"run?id={analyst.run}", ("[class*='-do-approve'] button",)
    analyst.do(runs.cancel, wait=False)


def faults(page: Page) -> Iterator[tuple[str, str]]:
    for violation in Axe().run(page).response["violations"]:
        for node in violation["nodes"]:
            exempt = violation["id"] == "color-contrast" and page.evaluate(
                IN_DISABLED_FIELD, node["target"][0]
            )
            if node["impact"] in ("serious", "critical") and not exempt:
                advice = node["failureSummary"].splitlines()[1].strip()
                yield violation["id"], f"{node['html'][:220]}\n    {advice}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path)
    parser.add_argument("--locale", default="en-GB")
    parser.add_argument("--only", nargs="+", default=[""])
    options = parser.parse_args()
    found, scans = defaultdict(set), 0
    with (
        tempfile.TemporaryDirectory() as name,
        sync_playwright() as playwright,
        ModelServer(Script(**scripts.fund_rules())) as model,
    ):
        folder = Path(name)
        variables = environment(folder / "home", model.url)
        analyst = Analyst(folder, variables, getpass.getuser())
        chromium = find_chromium(playwright) or sys.exit(NO_CHROMIUM)
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(locale=options.locale)
        with Server(Command(folder, variables)) as app:
            for title, address, clicks in stops(analyst):
                if not any(word in title for word in options.only):
                    continue
                page.goto(f"{app.url}/{address}")
                for target in clicks:
                    settled(page)
                    page.locator(target).first.click()
                for scheme, (width, height) in VIEWS.items():
                    page.emulate_media(color_scheme=scheme)
                    page.set_viewport_size({"width": width, "height": height})
                    settled(page)
                    if options.pictures:
                        page.screenshot(path=options.pictures / f"{scheme} {title}.png")
                    for fault in faults(page):
                        found[fault].add(f"{title} ({scheme})")
                    scans += 1
        analyst.close()
    for (rule, markup), places in sorted(found.items()):
        print(f"{rule} on {', '.join(sorted(places)[:3])}\n    {markup}")
    print(f"{scans} scans, {len(found)} serious or critical faults")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
