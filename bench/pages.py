"""Time from a click to the updated page, beside a bare Streamlit page.

Usage: python -m bench.pages [--steps 5 100] [--runs 5]

Times are medians, taken inside Chromium from the click to the first frame that holds the change.
Every page is used once before it is timed. The bare page has one button and one line of text.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from planexec import runs
from tests.browser.driving import NO_CHROMIUM, find_chromium
from tests.harness import Analyst, Command, Server, environment, step, until

BARE = """import streamlit as st
if st.button("Go", "go"):
    st.container(key="went").write("Done")
"""
CLICK_AND_WAIT = """([target, change]) => new Promise((done) => {
    const start = performance.now();
    document.querySelector(target).click();
    const look = () =>
        document.querySelector(change)
            ? done(performance.now() - start)
            : requestAnimationFrame(look);
    look();
})"""
CLICKS = {
    "select a step": (".st-key-select-s3 button", ".st-key-select-s3 button p span"),
    "open the editor": (".st-key-edit-s3 button", ".st-key-editor textarea"),
    "close the editor": (".st-key-discard button", ".st-key-answers button:enabled"),
    "approve": ("[class*='-do-approve'] button", ".st-key-card-s0 .stMarkdownBadge"),
    "history": ("a[href$='/history']", "[data-testid=stPageLink-NavLink]"),
}


def timed(page: Page, target: str, change: str) -> float:
    page.wait_for_selector(target)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(300)
    return page.evaluate(CLICK_AND_WAIT, [target, change])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, nargs="+", default=[5, 100])
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (folder / "bare.py").write_text(BARE)
        variables = environment(folder / "home")
        analyst = Analyst(folder, variables)
        chromium = find_chromium(playwright) or sys.exit(NO_CHROMIUM)
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        with Server(Command(folder, variables)) as app, Server(Bare(folder, {})) as bare:
            for _ in range(options.runs + 1):
                page.goto(bare.url)
                times["bare page", 0].append(timed(page, ".st-key-go button", ".st-key-went"))
                for count in options.steps:
                    query = "SELECT sum(net_sales) AS amount FROM sales"
                    analyst.start([step(f"s{n}", query, ["sales"]) for n in range(count)])
                    page.goto(f"{app.url}/run?id={analyst.run}")
                    for click, (target, change) in CLICKS.items():
                        times[click, count].append(timed(page, target, change))
                    until(lambda: runs.view(analyst.who, analyst.run).status == "done", 300)
        analyst.close()
    medians = {key: statistics.median(values[1:]) for key, values in times.items()}
    print(f"{'bare page':18}{medians['bare page', 0]:9.0f} ms\n")
    print(" " * 18 + "".join(f"{count:6} steps" for count in options.steps))
    for click in CLICKS:
        print(f"{click:18}" + "".join(f"{medians[click, n]:9.0f} ms" for n in options.steps))


class Bare(Command):
    def start(self, _, port, **options):
        self.program = (sys.executable, "-m", "streamlit", "run", "bare.py")
        private = ("--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false")
        return super().start("--server.port", port, *private, **options)


if __name__ == "__main__":
    main()
