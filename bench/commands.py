"""Time the commands that only look, beside importing Streamlit, LangGraph and langchain-openai.

Usage: python -m bench.commands [--runs 7]
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.harness import Command, environment

IMPORTS = "import streamlit, langgraph.graph, langchain_openai"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as name:
        folder, variables = Path(name), environment(Path(name) / "home")
        planexec, python = Command(folder, variables), Command(folder, variables, [sys.executable])
        run = planexec.json("run", "--example", "regions", "--yes")[1]["run"]
        cases = {
            "the imports": (python, "-c", IMPORTS),
            "--help": (planexec, "--help"),
            "list": (planexec, "list"),
            "show": (planexec, "show", run),
            "show --json": (planexec, "show", run, "--json"),
        }
        seconds = {case: [] for case in cases}
        for _ in range(runs):
            for case, (command, *arguments) in cases.items():
                started = time.perf_counter()
                assert command(*arguments)[0] == 0
                seconds[case].append(time.perf_counter() - started)
    medians = {case: statistics.median(taken) for case, taken in seconds.items()}
    for case, median in medians.items():
        print(f"{case:<14}{median:6.2f} s{median / medians['the imports']:6.2f}")


if __name__ == "__main__":
    main()
