"""What ships beside the package: the app's pages and the examples."""

from pathlib import Path
from typing import NamedTuple

from planexec.errors import Refused
from planexec.language import LANGUAGES, catalog
from planexec.plan.file import parse_plan
from planexec.runs.access import require
from planexec.runs.paths import APP_FOLDER as APP_FOLDER
from planexec.runs.paths import EXAMPLES_FOLDER
from planexec.runs.privacy import has_model
from planexec.runs.starting import NO_MODEL
from planexec.runs.workspace import Person
from planexec.sources.web import provider_name

FOLDER = EXAMPLES_FOLDER


class Task(NamedTuple):
    title: str
    text: str
    files: tuple[Path, ...] = ()
    playbook: str = ""
    searches: bool = False


_HOLDINGS = (FOLDER / "portfolio/holdings.csv", FOLDER / "portfolio/client_profile.md")

EXAMPLES = {name: FOLDER / f"{name}.yaml" for name in ("regions", "growth")} | {
    name: FOLDER / name / "plan.yaml" for name in ("portfolio", "fund_rules", "income_tax", "news")
}
"""Plan files, which need no model."""

TASKS = {
    "bond_share": Task("Share in bonds", "What share of this portfolio is in bonds?", _HOLDINGS),
    "portfolio": Task(
        "Rebalance a portfolio",
        "Rebalance this 1.5 million portfolio for a recession. Keep to the client's profile, and "
        "check that the new amounts add up.",
        _HOLDINGS,
    ),
    "fund_rules": Task(
        "基金规则问答", "净资产800万元的机构是合格投资者吗？", (FOLDER / "fund_rules/rules.md",)
    ),
    "income_tax": Task(
        "北京个税筹划",
        "请做一份北京个人所得税筹划方案：从政策文件中查出税率和扣除标准，"
        "算出三个案例的应纳税额，再给出建议和风险提示。",
        (FOLDER / "income_tax/policy.md", FOLDER / "income_tax/cases.csv"),
    ),
    "industry_study": Task(
        "Industry study",
        "Study the cold storage industry. Should our warehouse company enter it, and how?",
        (FOLDER / "industry_study/company_notes.md",),
        "deliberate_research",
        searches=True,
    ),
    "news": Task(
        "Today's news",
        "Brief me on today's news in three areas: shipping, energy and currencies.",
        playbook="web_brief",
        searches=True,
    ),
}


def example_goal(name: str) -> str:
    return parse_plan(EXAMPLES[name].read_bytes()).goal


def example(who: Person, name: str, as_plan: bool = False) -> Task | Path:
    """The task if there is a model to plan it; otherwise the plan file."""
    require(who)
    if name not in (known := EXAMPLES | TASKS):
        raise Refused(f"There is no example {name!r}. There are: {', '.join(known)}.")
    if lacks_search(who, name):
        raise Refused(
            "This example searches the web, and web search is switched off. Switch it on on the "
            f"Settings page, or use invented pages: python {FOLDER / 'sample_web.py'} run "
            f"--example {name}"
        )
    if name in TASKS and has_model(who) and not as_plan:
        return TASKS[name]
    if name not in EXAMPLES:
        why = "it has no plan file to change." if as_plan else NO_MODEL
        raise Refused(f"This example is planned by a model, and {why}")
    return EXAMPLES[name]


def lacks_search(who: Person, name: str) -> bool:
    require(who)
    return name in TASKS and TASKS[name].searches and not provider_name(who.workspace.settings)


def is_example(task: str) -> bool:
    texts = [sample.text for sample in TASKS.values()]
    return any(task == catalog(tag, "messages").get(t, t) for tag in LANGUAGES for t in texts)
