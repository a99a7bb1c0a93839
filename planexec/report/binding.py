"""Which of the rows that a sentence names each of its figures belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

Place = tuple[int, int]

_JOINT = r"[,，;:、]|\b(?:and|but|while|whereas|versus|vs|against|than|then|with|to)\b|[而和与]"
_NAMED_AFTER = re.compile(
    rf"(?:(?!{_JOINT})[^()]){{0,30}}?"
    r"(?:\b(?P<by>in|for|at|on|aged|during|from|by) (?:the )?|\(|来自|的)"
    r"| (?:\w+ )?(?:went|going) to ",
    re.IGNORECASE,
)
_COMPARED = re.compile(
    r"(?:\b(?:than|ahead of|behind|beat\w*|outs[eo]l\w+|outperform\w+|over|overtook|above|below"
    r"|versus|vs\.?|against|compared (?:with|to)|unlike|from|since|after|leads|led|trail\w+"
    r"|exceed\w+|(?:up|down|%) on)(?: in| the| that of)? |"
    r"(?:[比较]|[高低多少]于|超过|[领落][先后]于?|不及) ?)$",
    re.IGNORECASE,
)
_OWNS = re.compile(
    r"'s? (?:\w+ ){0,3}| ?\(| at |的[^,，]{0,6}|,? (?:which|where|when|whose) .*|: | ?"
)
_CHANGED = re.compile(r"\b(?:up|down|rose|fell|grew|by|(?:in|de)creased?(?: of)?) $", re.IGNORECASE)
_LISTED = re.compile(r"(?: \w+)?(?:, |,? and | & |,? then |/| vs\.? )(?:the )?|[、和与及，]|以及")
_IN_TURN = re.compile(r"respectively|in that order|分别|依次", re.IGNORECASE)
_CLAUSE = re.compile(r"[;，]|,(?!\d)|\b(?:and|but|while|whereas)\b")
_FRONTED = re.compile(r"(?:^|[,;] |\b(?:and|while) )(?:at|with) $|以 ?$", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """Words that name a label, or one part of a date."""

    start: int
    end: int
    key: str | int
    part: str = ""
    """Year, quarter, month or day; empty for a label."""
    exact: bool = True
    """False if it differs from the label in case, as "total" does from a row named "Total"."""


def bind(text: str, mentions: Sequence[Mention], figures: Sequence[Place]) -> list[Mention]:
    """The mention that each figure belongs to. All are rivals: values of one column."""
    if len({mention.key for mention in mentions}) == 1:
        return [min(mentions, key=lambda m: abs(m.start - start)) for start, _ in figures]
    owners = _in_turn(text, mentions, figures)
    spent: set[Mention] = set()
    for at, figure in enumerate(figures):
        if at in owners:
            continue
        stop = figures[at + 1][0] if at + 1 < len(figures) else len(text)
        earlier = [m for m in mentions if m.end <= figure[0]]
        later = next((m for m in mentions if m.start >= figure[1]), None)
        if later and later.start < stop and _is_named_after(text, figure, later, owners, earlier):
            owners[at] = later
            spent.add(later)
        elif earlier:
            owners[at] = _subject(text, figure, earlier, spent, set(owners.values()))
        else:
            owners[at] = later or mentions[0]
    return [owners[at] for at in range(len(figures))]


def clause(text: str, place: Place) -> Place:
    """The bounds of the clause around a place."""
    starts = [joint.end() for joint in _CLAUSE.finditer(text, 0, place[0])]
    end = _CLAUSE.search(text, place[1])
    return starts[-1] if starts else 0, end.start() if end else len(text)


def _in_turn(
    text: str, mentions: Sequence[Mention], figures: Sequence[Place]
) -> dict[int, Mention]:
    """Pairs lists: "North and South sold 10 and 20", or "10 and 20 in North and South"."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        if runs and not any(runs[-1][-1].end <= start < mention.start for start, _ in figures):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    owners: dict[int, Mention] = {}
    for number, run in enumerate(runs):
        stop = runs[number + 1][0].start if number + 1 < len(runs) else len(text)
        mine = [at for at, (start, _) in enumerate(figures) if run[-1].end <= start < stop]
        if not mine and len(runs) == 1:
            mine = list(range(len(figures)))[-len(run) :]
        if len(run) < 2 or len(mine) < len(run):
            continue
        gap = text[figures[mine[0]][1] : figures[mine[1]][0]]
        paired = re.fullmatch(
            r".{0,3}[、和与比对]|(?: ?\w+)?(?:,|,? and| to| vs\.?| against) ", gap
        )
        if _IN_TURN.search(text) or paired:
            if len(mine) % len(run):
                mine = mine[: len(run)]
            listed = _LISTED.fullmatch(text, run[-2].end, run[-1].start)
            if listed or len(mine) == len(run):
                size = 1 if paired else len(mine) // len(run)
                owners |= {at: run[turn // size % len(run)] for turn, at in enumerate(mine)}
    return owners


def _is_named_after(
    text: str, figure: Place, later: Mention, owners: dict[int, Mention], earlier: list[Mention]
) -> bool:
    """As in "100 in North", "100 (North)" and "at 100, North"; not "up 5% from March"."""
    before = text[max(0, figure[0] - 20) : figure[0]]
    if _FRONTED.search(before) and all(mention in owners.values() for mention in earlier):
        return True
    if before.endswith("the ") and re.fullmatch(
        r".?(?: \w+)? (?:of|that) ", text[figure[1] : later.start]
    ):
        return True
    match = _NAMED_AFTER.fullmatch(text, figure[1], later.start)
    if not match or re.match(r"'s|的? ?[:为是]? ?[$€£¥]?\d", text[later.end :]):
        return False
    return not (match["by"] in ("from", "on") and earlier and _CHANGED.search(before))


def _subject(
    text: str, figure: Place, earlier: list[Mention], spent: set[Mention], served: set[Mention]
) -> Mention:
    """The nearest mention, unless it is only there for comparison."""
    last = earlier[-1]
    gap = text[last.end : figure[0]]
    if last not in spent and _OWNS.fullmatch(gap) and last not in served:
        return last
    if last in spent and re.fullmatch(r" ?\(", gap):
        return last
    subjects = [
        mention
        for mention in earlier
        if mention not in spent
        and not _COMPARED.search(text[max(0, mention.start - 24) : mention.start])
    ]
    if not subjects or (subjects[-1] in served and re.fullmatch(r",? (?:with|on) ", gap)):
        return last
    return subjects[-1]
