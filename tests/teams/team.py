"""A team on one home, each member signed in."""

import copy
from io import BytesIO

from planexec import runs
from planexec.plan.model import Plan
from planexec.runs import people
from tests.harness import SALES, step

ROLES = {
    "ann": ["analyst", "approver"],
    "bob": ["analyst", "approver"],
    "cat": ["analyst", "approver"],
    "aud": ["auditor"],
    "adm": ["admin"],
    "new": [],
}
TOTAL = step("total", "SELECT sum(net_sales) AS net FROM sales", ["sales"], title="Net total")
FAILING = TOTAL | {"checks": ["SELECT net > 1000 FROM result"]}


def claims(name, /, **more):
    told = {"name": name.title(), "email": f"{name}@example.com", "email_verified": True}
    return {"iss": "https://id.example.com", "sub": name} | told | more


class Team:
    """Each member is an `Analyst`. `host` holds the home."""

    def __init__(self, host):
        self.host = host
        for name, roles in ROLES.items():
            member = copy.copy(host)
            member.who = people.signed_in(host.who.workspace, claims(name))
            member.name = member.who.name
            member.load = lambda steps, own=member, **fields: self._load(own, steps, **fields)
            people.change_roles(host.who, member.name, roles)
            setattr(self, name, member)

    def require(self, **rules):
        people.set_policy(self.adm.who, **rules)

    def upload(self, member, name, text):
        return runs.add_file(member.who, name, BytesIO(text.encode()))

    def look_at(self, run):
        for name in ("host", *ROLES):
            getattr(self, name).run = run

    def _load(self, member, steps, **fields):
        inputs = runs.tables_in(member.who, [self.upload(member, "sales.csv", SALES)])
        return Plan.model_validate({"goal": "Sales", "inputs": inputs, "steps": steps} | fields)
