"""A model's list of the key claims, held by code to the facts that it was shown."""

import re
from collections.abc import Mapping

from pydantic import AliasChoices, BaseModel, Field

from planexec.llm.prompt import Model, prompt
from planexec.plan.document import Finding, Standing, Weighing

MAX_TOKENS = 900
MOST_CLAIMS = 6
MOST_MISSING = 3

_NOTHING = re.compile(r"\W*(?:none|nothing|null|n/?a|no missing\b.*|无|没有|暂无)?\W*", re.I)


class KeyClaim(BaseModel):
    claim: str = Field(validation_alias=AliasChoices("claim", "text"))
    facts: list[int] = Field([], validation_alias=AliasChoices("facts", "citations"))
    status: Standing


class KeyClaims(BaseModel):
    claims: list[KeyClaim]
    missing: list[str] = []


def list_claims(
    model: Model, facts: Mapping[int, tuple[str, int]], context: Mapping[str, object]
) -> Weighing:
    """`facts` gives the step and row behind each number. A claim that cites none is assumed."""
    shape = KeyClaims.model_json_schema()
    shape["required"] = ["claims", "missing"]
    shape["properties"]["claims"]["maxItems"] = MOST_CLAIMS
    shape["properties"]["missing"]["maxItems"] = MOST_MISSING
    shape["$defs"]["KeyClaim"]["required"] = ["claim", "facts", "status"]
    shape["$defs"]["KeyClaim"]["properties"]["facts"]["maxItems"] = 4
    messages = prompt("claims", **context)
    reply = model.structured("judge", messages, KeyClaims, MAX_TOKENS, json_schema=shape)
    findings = {}
    for claim in (claim for claim in reply.claims if claim.claim.strip()):
        places = [facts[number] for number in dict.fromkeys(claim.facts) if number in facts]
        status = claim.status if places else "assumed"
        findings[claim.claim] = Finding(text=claim.claim, status=status, facts=places)
    missing = [text for text in dict.fromkeys(reply.missing) if not _NOTHING.fullmatch(text)]
    return Weighing(findings=list(findings.values()), missing=missing)
