"""Time from a click to the updated page, beside a bare Streamlit page.

Usage: python -m bench.pages [--steps 5 100] [--runs 5] [--browsers 20]

Times are medians, taken inside Chromium from the click to the first frame that holds the change.
Every page is used once before it is timed. The bare page has one button and one line of text, and
is clicked before each of the others. An edit at the gate is timed until the new gate shows.
With --browsers, that many more pages stay open meanwhile, each on a running 30-step plan, whose
model takes four seconds a call.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from planexec import runs
from tests.browser.driving import NO_CHROMIUM, PATIENCE_MS, edit, find_chromium, retype, shows
from tests.harness import Analyst, Command, Script, Server, drafted, environment, step, until
from tests.model_server import ModelServer

BARE = """import streamlit as st
clicks = st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Go", "go")
st.container(key=f"went-{clicks}").write("Done")
"""
CLICK_AND_WAIT = """([target, change, patience]) => new Promise((done, fail) => {
    const start = performance.now();
    setTimeout(() => fail(new Error(`No ${change} after a click on ${target}`)), patience);
    document.querySelector(target).click();
    const look = () =>
        document.querySelector(change)
            ? done(performance.now() - start)
            : requestAnimationFrame(look);
    look();
})"""
APPROVE = "[class*='-do-approve'] button:enabled"
CLICKS = {
    "select a step": (".st-key-select-s3 button", ".st-key-step-title h3#s3"),
    "open the editor": (".st-key-edit-s3 button", ".st-key-editor textarea"),
    "apply at the gate": (".st-key-apply button", f"body:not(:has(.st-key-editor)) {APPROVE}"),
    "approve": (APPROVE, ".st-key-card-1 .stMarkdownBadge"),
    "apply, approved": (".st-key-apply button", "body:not(:has(.st-key-editor))"),
    "history": ("a[href$='/history']", ".st-key-runs a"),
}
QUERY = "SELECT sum(net_sales) AS amount FROM sales"
CALL_SECONDS = 4
CHAIN = 30


def timed(page: Page, target: str, change: str) -> float:
    page.wait_for_selector(target)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(300)
    return page.evaluate(CLICK_AND_WAIT, [target, change, PATIENCE_MS])


def slowly(script: Script):
    def answer(body):
        time.sleep(CALL_SECONDS)
        return script(body)

    return answer


def open_running(browser: Browser, url: str, analyst: Analyst, count: int) -> dict[str, Page]:
    """Open a page on each of `count` new runs, and then approve them all."""
    chain = [
        drafted(f"t{n}", f"Consider point {n}.", [f"t{n - 1}"] * bool(n), "think")
        for n in range(CHAIN)
    ]
    context, gates, pages = browser.new_context(), {}, {}
    for _ in range(count):
        analyst.start(chain)
        gates[analyst.run] = analyst.gate().id
        page = pages[analyst.run] = context.new_page()
        page.goto(f"{url}/run?id={analyst.run}")
        page.wait_for_selector(".st-key-gate", timeout=PATIENCE_MS)
    for run, gate in gates.items():
        runs.answer(analyst.who, run, gate, "approve")
    return pages


def steps_behind(analyst: Analyst, run: str, page: Page) -> int:
    progress = runs.view(analyst.who, run).progress
    assert not progress.complete, "A watched run ended too soon. Use fewer --runs."
    shown = re.search(r"(\d+) of \d+ steps", page.inner_text("body"))
    return sum(now.finished for now in progress.steps.values()) - int(shown[1] if shown else 0)


def measure(page: Page, bare: Page, url: str, analyst: Analyst, options) -> dict:
    times, clicks = defaultdict(list), 0
    for _ in range(options.runs + 1):
        for count in options.steps:
            analyst.start([step(f"s{n}", QUERY, ["sales"]) for n in range(count)], report="Done.")
            page.goto(f"{url}/run?id={analyst.run}")
            for click, (target, change) in CLICKS.items():
                clicks += 1
                times["bare"].append(timed(bare, ".st-key-go button", f".st-key-went-{clicks}"))
                if click == "apply at the gate":
                    retype(page, "Title", "The total")
                elif click == "apply, approved":
                    shows(page, "Done.")
                    edit(page, "s3", "Code", f"{QUERY} WHERE net_sales > 0")
                times[click, count].append(timed(page, target, change))
                if click in ("approve", "apply, approved"):
                    until(lambda: runs.view(analyst.who, analyst.run).status == "done", 300)
    return {key: statistics.median(values[1:]) for key, values in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, nargs="+", default=[5, 100])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--browsers", type=int, default=0)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        sync_playwright() as playwright,
        ModelServer(slowly(Script(think="It seems so."))) as model,
    ):
        folder = Path(name)
        (folder / "bare.py").write_text(BARE)
        variables = environment(folder / "home", model.url)
        analyst = Analyst(folder, variables)
        chromium = find_chromium(playwright) or sys.exit(NO_CHROMIUM)
        browser = playwright.chromium.launch(executable_path=chromium)
        with Server(Command(folder, variables)) as app, Server(Bare(folder, {})) as other:
            page, bare = browser.new_page(), browser.new_page()
            page.set_default_timeout(PATIENCE_MS)
            bare.goto(other.url)
            crowd = playwright.chromium.launch(executable_path=chromium)
            watched = open_running(crowd, app.url, analyst, options.browsers)
            server = psutil.Process(app.process.pid)
            server.cpu_percent()
            medians = measure(page, bare, app.url, analyst, options)
            busy = server.cpu_percent()
            lags = [steps_behind(analyst, run, tab) for run, tab in watched.items()]
        analyst.close()
    print(f"{'bare page':18}{medians['bare']:9.0f} ms\n")
    print(" " * 18 + "".join(f"{count:14} steps" for count in options.steps))
    for click in CLICKS:
        times = (medians[click, count] for count in options.steps)
        print(f"{click:18}" + "".join(f"{t:9.0f} ms {t / medians['bare']:6.1f}x" for t in times))
    print()
    if lags:
        print(f"The {len(lags)} other pages were at most {max(lags)} steps behind their runs.")
    print(f"The server used {busy:.0f}% of a core. Load average: {os.getloadavg()[0]:.1f}.")


class Bare(Command):
    def start(self, _, port, **options):
        self.program = (sys.executable, "-m", "streamlit", "run", "bare.py")
        private = ("--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false")
        return super().start("--server.port", port, *private, **options)


if __name__ == "__main__":
    main()
