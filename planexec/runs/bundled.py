"""What ships beside the package: the app's pages and the examples."""

from pathlib import Path

from planexec.plan.file import parse_plan

_PACKAGE = Path(__file__).resolve().parent.parent
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""Inside the package when installed from a wheel; the checkout otherwise."""

EXAMPLES = {name: APP_FOLDER / "examples" / f"{name}.yaml" for name in ("regions", "growth")}


def example_goal(name: str) -> str:
    return parse_plan(EXAMPLES[name].read_bytes()).goal
