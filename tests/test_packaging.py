import json
import subprocess
import sys
import zipfile

from tests.harness import ROOT, Command, environment


def test_a_wheel_holds_the_whole_app_and_runs_the_example_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    for folder in ("pages", ".streamlit", "examples"):
        wanted = {path.name for path in (ROOT / folder).glob("*.*")}
        assert wanted <= {path.name for path in (site / "planexec" / "_app" / folder).iterdir()}

    variables = environment(tmp_path / "home", PYTHONPATH=str(site))
    where = "from planexec.runs.bundled import APP_FOLDER; print(APP_FOLDER)"
    assert str(site) in Command(tmp_path, variables, (sys.executable, "-c", where))()[1]
    status, run = Command(tmp_path, variables).json("run", "--example", "regions", "--yes")
    assert (status, run["unverified"]) == (0, [])
    assert "**East** sold most" in run["report"]


def test_studio_is_pointed_at_graphs_that_can_be_drawn():
    for target in json.loads((ROOT / "langgraph.json").read_text())["graphs"].values():
        module, name = target.split(":")
        drawing = getattr(__import__(module, fromlist=[name]), name).get_graph()
        assert {edge.target for edge in drawing.edges} == set(drawing.nodes) - {"__start__"}
