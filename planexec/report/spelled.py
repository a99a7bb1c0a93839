"""Numbers written in words."""

import re
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * at for at, word in enumerate(_TENS.split())
}
_GROUPS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_WORD = f"(?:{'|'.join(_WORDS)})\\b"
_BIG = f"(?:hundred|dozen|{'|'.join(_GROUPS)})\\b"
ENGLISH = (
    rf"\b(?:{_WORD}|(?:half )?a(?= {_BIG}))"
    rf"(?:[ -]{_WORD}| {_BIG}(?: and(?= {_WORD}))?| point(?= {_WORD})| and a half){{0,20}}"
)

_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "亿": 10**8}
CHINESE = (
    "[零一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,20}"
    "(?:点[零一二三四五六七八九]{1,6}[万亿]{0,2})?"
)


def english_number(text: str) -> tuple[Decimal, Decimal]:
    """The value, and the size of its last stated place."""
    total, current, place = Decimal(0), Decimal(0), Decimal(1)
    decimals = False
    for word in re.split(
        "[ -]", text.lower().replace("and a half", "half").replace("half a", "half")
    ):
        if word in _GROUPS:
            total, current, decimals = total + current * _GROUPS[word], Decimal(0), False
            place *= _GROUPS[word]
        elif word in ("hundred", "dozen"):
            current *= 100 if word == "hundred" else 12
            place = Decimal(100 if word == "hundred" else 1)
        elif word == "half":
            current, place = current + Decimal("0.5"), Decimal("0.1")
        elif word == "point":
            decimals = True
        elif word != "and":
            place = place / 10 if decimals else Decimal(1)
            current += _WORDS.get(word, 1) * place
    return total + current, place


def chinese_number(text: str) -> tuple[Decimal, Decimal]:
    """The value, and the size of its last stated place. Reads 3万5千 and 三万五 too."""
    if all(char in _DIGITS for char in text):
        return Decimal("".join(str(_DIGITS[char]) for char in text)), Decimal(1)
    total, section, digit, place = Decimal(0), Decimal(0), Decimal(0), Decimal(1)
    tokens = re.findall(r"\d+(?:\.\d+)?|点[零一二三四五六七八九]+|.", text)
    for token in tokens:
        if token in _PLACES:
            section, place = section + (digit or 1) * _PLACES[token], place * _PLACES[token]
            digit, place = Decimal(0), min(place, Decimal(_PLACES[token]))
        elif token in _MYRIADS:
            size = _MYRIADS[token]
            lower = total % size if total < size else 0
            total += (lower + section + digit) * size - lower
            section, digit, place = Decimal(0), Decimal(0), place * size
        elif token[0] == "点":
            place = Decimal(1).scaleb(1 - len(token))
            digit += chinese_number(token[1:])[0] * place
        else:
            digit = Decimal(_DIGITS.get(token, token))
            place = Decimal(1).scaleb(int(digit.as_tuple().exponent))
    if (
        len(tokens) > 2
        and len(tokens[-1]) == 1
        and (size := (_PLACES | _MYRIADS).get(tokens[-2], 0))
    ):
        place = Decimal(size // 10) if digit else place
        digit *= place
    return total + section + digit, place
