"""A scripted model for each scenario. It knows where to look, and takes every figure, citation and
limit from the prompt, so a scenario fails when evidence does not reach the model."""

import json
import re

from tests.harness import drafted, sql


def quoting(*cues):
    """Quotes each sentence or table row of the passages that holds a cue."""

    def reply(prompt):
        passages = [json.loads(p) for p in re.findall(r"^Passage \d+: (.*)$", prompt, re.M)]
        parts = [s for p in passages for s in re.split(r"\n|(?<=。)|(?<=\.) ", p["text"])]
        return {"facts": [{"quote": s, "fact": s} for s in parts if any(c in s for c in cues)]}

    return reply


def cited(prompt, pattern):
    """The number of the first fact that matches, then the pattern's groups; or None."""
    found = re.search(rf"^\[(\d+)\] .*?{pattern}", prompt, re.M)
    return found and found.groups()


def figure(prompt, pattern):
    return int(re.search(pattern, prompt)[1].replace(",", ""))


def weighed(prompt, claims):
    """`claims` gives each claim the words of the fact that would support it."""
    found = {claim: cited(prompt, cue) for claim, cue in claims.items()}
    return {
        "claims": [
            {"claim": claim, "facts": [int(fact[0])], "status": "supported"}
            for claim, fact in found.items()
            if fact
        ],
        "missing": [claims[claim] for claim, fact in found.items() if not fact],
    }


def all_met(prompt):
    listed = re.findall(r"^\d+\. ", prompt.partition("Success criteria:")[2], re.M)
    return {"criteria": [{"reason": "The results hold it.", "met": True} for _ in listed]}


def task_in(prompt):
    """A step that is the whole task is given in its place."""
    return (re.findall(r"task: (.*)", prompt) or re.findall(r"step: (.*)", prompt))[-1]


def python(code):
    return f"```python\n{code}\n```"


def fund_rules():
    threshold = r"净资产应当不低于(\d+)万元"

    def plan(prompt):
        task = task_in(prompt)
        if "万元" in task and re.search(threshold, prompt):
            return {"depth": "quick", "goal": task, "step": [], "reuse": ["found"]}
        query = "机构 合格投资者 净资产" if "净资产" in task else task
        lookup = drafted("found", task, ["rules"], "lookup", title="查找条文", queries=[query])
        return {"depth": "quick", "goal": task, "step": lookup}

    def report(prompt):
        number, least = cited(prompt, threshold)
        assets = figure(task_in(prompt), r"(\d+)万元")
        verdict = "是" if assets >= int(least) else "不是"
        return (
            f"**{verdict}。** 机构的净资产应当不低于{least}万元[{number}]，该机构为{assets}万元。"
        )

    return {
        "plan": plan,
        "facts": lambda p: quoting("净资产应当")(p) if "净资产" in task_in(p) else {"facts": []},
        "claims": lambda prompt: weighed(prompt, {"机构须达到净资产门槛。": threshold}),
        "report": report,
        "change": {"reason": "规则中没有其他可查的内容。"},
    }


def income_tax():
    queries = ["税率表 速算扣除数", "基本减除费用", "个人养老金 限额", "申报风险 虚报"]
    steps = [
        drafted("found", "查出税率表、扣除标准和风险", ["policy"], "lookup", queries=queries),
        drafted("tax", "按查到的税率表计算各案例的税额", ["found", "cases"], "python"),
        drafted("advice", "根据政策和各案例的税额给出建议", ["found", "tax"], "think"),
    ]
    titles = ("查找政策", "计算三个案例", "提出建议")

    def code(prompt):
        rows = re.findall(r"\| (\d+)% \| (\d+) \|", prompt)
        brackets = [(int(rate) / 100, int(less)) for rate, less in rows]
        allowance = figure(prompt, r"基本减除费用(\d+)元")
        return python(
            f"taxable = cases.全年收入 - {allowance} - cases.三险一金 - cases.专项附加扣除\n"
            f"due = [max(0, *(t * rate - less for rate, less in {brackets})) for t in taxable]\n"
            "result = cases[['案例']].assign(应纳税所得额=taxable, 应纳税额=np.round(due, 2))"
        )

    def advice(prompt):
        cases = re.findall(r'^"(\w+)", \S+, ([\d.]+)$', prompt, re.M)
        most, _ = max(cases, key=lambda case: float(case[1]))
        return f"{most}的税额最高，最值得缴满个人养老金。"

    def report(prompt):
        allowance_fact, allowance = cited(prompt, r"基本减除费用(\d+)元")
        pension_fact, pension = cited(prompt, r"每年在(\d+)元")
        return (
            f"## 政策\n\n基本减除费用为{allowance}元[{allowance_fact}]。\n\n"
            "## 案例\n\n{{ tax }}\n\n"
            f"## 建议\n\n个人养老金每年可扣除{pension}元[{pension_fact}]。\n\n{{{{ advice }}}}\n\n"
            f"## 风险\n\n虚报扣除须补缴税款和滞纳金[{cited(prompt, '虚报')[0]}]。"
        )

    return {
        "plan": {
            "goal": "北京个人所得税筹划",
            "step": [step | {"title": title} for step, title in zip(steps, titles, strict=True)],
            "criteria": ["三个案例都有税额"],
        },
        "facts": quoting("% |", "基本减除费用", "限额", "虚报"),
        "code": code,
        "think": advice,
        "claims": lambda prompt: weighed(prompt, {"个人养老金可以扣除。": "限额"}),
        "criteria": all_met,
        "report": report,
    }


def portfolio(careless=0):
    """The first `careless` attempts at rebalancing sell equities and buy no bonds."""
    cap, floor = r"no more than (\d+)%", r"At least ([\d,]+) must"
    slips = iter(range(careless))
    adds_up = {
        "title": "The new amounts add up to the portfolio's value",
        "sql": "SELECT abs(sum(after) - (SELECT sum(value) FROM holdings)) < 1 FROM result",
    }

    def plan(prompt):
        if "Rebalance" not in task_in(prompt):
            share = drafted("bonds", "The share of value in Bonds", ["holdings"])
            return {"depth": "quick", "goal": "Share in bonds", "step": share}
        find = ["client_profile"], "lookup"
        looked_up = [drafted("limits", "Find the client's limits", *find, queries=["limits"])]
        steps = [] if re.search(cap, prompt) else looked_up
        needs = ["holdings", *(step["id"] for step in steps)]
        how = "Cut equities to the client's limit, top up cash, and put the rest in bonds"
        steps.append(drafted("trades", how, needs, "python", checks=[adds_up]))
        return {"goal": "Rebalance for a recession", "step": steps}

    def code(prompt):
        if "The share of value" in prompt:
            return sql(
                "SELECT sum(value) FILTER (asset_class = 'Bonds') / sum(value) AS share\n"
                "FROM holdings"
            )
        careful = next(slips, None) is None
        return python(
            "now = holdings.groupby('asset_class')['value'].sum()\n"
            "after = now.astype(float)\n"
            f"after['Equities'] = now.sum() * {figure(prompt, cap) / 100}\n"
            f"after['Cash'] = {figure(prompt, floor)}\n"
            + "after['Bonds'] += now.sum() - after.sum()\n" * careful
            + "result = pd.DataFrame({'before': now, 'after': after.round(2)}).reset_index()"
        )

    def report(prompt):
        if "Rebalance" not in task_in(prompt):
            return "Bonds are {{ bonds.share:.0% }} of the portfolio."
        mark = f" [{fact[0]}]" if (fact := cited(prompt, cap)) else ""
        return (
            'Cut equities to {{ trades[asset_class="Equities"].after:,.0f }}, which is the '
            f"client's limit of {figure(prompt, cap)}%{mark}.\n\n{{{{ trades }}}}"
        )

    return {
        "plan": plan,
        "facts": quoting("no more than", "At least", "locked"),
        "code": code,
        "claims": lambda prompt: weighed(prompt, {"The client caps equities.": cap}),
        "report": report,
    }


def industry_study():
    payback = r"(new cold store|Converting a dry warehouse) costs .*? pays back in (\d+) years"
    needed = {"Demand is growing.": "grew", "Converting pays back soonest.": "Converting"}

    def think(prompt):
        years = dict(re.findall(payback, prompt))
        if "Describe the situation" in prompt:
            return f"Demand is growing, and payback is {'known' if years else 'unknown'}."
        if "Develop at least three" in prompt:
            board = figure(prompt, r"pay back within (\d+) years")
            ways = {"Build": "new cold store", "Convert": "Converting a dry warehouse"}
            fits = {way: int(years.get(words, 99)) <= board for way, words in ways.items()}
            lines = [
                f"- {w}: {'meets' if ok else 'may miss'} the board's rule."
                for w, ok in fits.items()
            ]
            return "\n".join((*lines, "- Lease: needs no capital."))
        best = re.search(r"(\w+): meets", prompt)
        weights = re.search(r"criteria = '(.*?)'", prompt)[1]
        return f"On {weights}, the choice is: {best[1] if best else 'Wait'}."

    def change(prompt):
        query = "cold store conversion cost payback" if "Converting" in prompt else "weather"
        more = drafted("costs", "Find costs and payback", [], "search", queries=[query])
        return {"reason": "Nothing found so far says what entering costs.", "add": [more]}

    def report(prompt):
        number, growth = cited(prompt, r"grew (\d+%)")
        text = f"The market grew {growth} last year [{number}]."
        if found := cited(prompt, r"Converting .*? pays back in (\d+) years"):
            text += f" Converting a warehouse pays back in {found[1]} years [{found[0]}]."
        return text + "\n\n## Options\n\n{{ options }}\n\n## Decision\n\n{{ decision }}"

    return {
        "plan": {
            "goal": "Whether and how to enter cold storage",
            "playbook": "deliberate_research",
            "queries": ["cold storage market growth", "cold storage operators"],
        },
        "code": "```text\nboard cold storage pay back\n```",
        "facts": quoting("grew", "three largest", "pay back within", "pays back"),
        "think": think,
        "claims": lambda prompt: weighed(prompt, needed),
        "criteria": all_met,
        "change": change,
        "report": report,
    }


def news():
    def plan(prompt):
        topics = re.split(", | and ", task_in(prompt).partition(": ")[2].rstrip("."))
        queries = ["recent: day", *(f"{topic} news" for topic in topics)]
        return {"goal": "Today's news", "playbook": "web_brief", "queries": queries}

    def report(prompt):
        facts = re.findall(r"^\[(\d+)\] .*?((?:Container|Wholesale)[^.]*)\.", prompt, re.M)
        return "\n".join(f"- {sentence} [{number}]." for number, sentence in facts)

    return {
        "plan": plan,
        "facts": quoting("Container freight rates", "Wholesale gas"),
        "claims": lambda prompt: weighed(prompt, {"Freight is cheaper.": "fell"}),
        "report": report,
    }
