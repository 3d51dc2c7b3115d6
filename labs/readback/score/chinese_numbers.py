"""Chinese numbers, times and units, spelt in one agreed reading."""

import re

from cn2an import an2cn

_UNITS = {
    "mm": "毫米", "cm": "厘米", "km": "公里", "m": "米", "m2": "平方米", "m3": "立方米",
    "mg": "毫克", "g": "克", "kg": "千克", "ml": "毫升", "mL": "毫升", "L": "升", "ms": "毫秒",
    "°C": "摄氏度", "°F": "华氏度", "°": "度",
}  # fmt: skip
_CURRENCIES = {"$": "美元", "€": "欧元", "£": "英镑", "¥": "元", "₩": "韩元"}
_LONGEST_CARDINAL = 16  # digits; longer strings are read one digit at a time

_AMOUNT = r"(?<![0-9])[0-9]++(?:\.[0-9]++)?+"
_THOUSANDS = re.compile(r"(?<![0-9])[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])")
_DATE = re.compile(r"(?<![0-9])([0-9]{4})([-/·.])([01]?[0-9])\2([0-3]?[0-9])(?![0-9])")
_CLOCK = re.compile(r"(?<![0-9])([01]?[0-9]|2[0-4]):([0-5][0-9])(?::([0-5][0-9]))?(?![0-9])")
_MONEY = re.compile(rf"([{''.join(_CURRENCIES)}])({_AMOUNT}[万亿]*)")
_MEASURE = re.compile(
    rf"(?<=[0-9]) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![A-Za-z0-9])"
)
_DIGIT_BY_DIGIT = re.compile(
    r"(?<![0-9.])(?:[0-9]{4}(?= ?年)|0[0-9](?=年)|1[3-9][0-9]{9}(?![0-9]))"
)
_NUMBER = re.compile(r"([0-9]+)((?:\.[0-9]+)*)")

_DIGIT = "[一二三四五六七八九]"
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<![0-9.])0(?=[0-9][月日号点时分秒])", ""),
        (r"(?<=[0-9]) ?[-–~](?=[0-9]++(?:\.[0-9]+)?[^-0-9\s,.。])", "到"),
        (r"(?<![A-Za-z0-9])[-−](?=[0-9])", "负"),
        (rf"({_AMOUNT}) ?%", r"百分之\1"),
        (r"(?<![0-9/])([0-9]+)/([0-9]+)(?![0-9/])", r"\2分之\1"),
    )
]
# Readings that one written form allows: 7:30 is 七点半, 七点三十 or 七点三十分.
_ONE_READING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("两", "二"),
        ("〇", "零"),
        ("(?<=零)一十", "十"),
        (f"(?<={_DIGIT}|[十零])点半", "点三十分"),
        (f"(?<={_DIGIT}|[十零])点零({_DIGIT}分)", r"点\1"),
        (f"(?<={_DIGIT}|[十零])点([二三四五]?十{_DIGIT}?+)(?!分)", r"点\1分"),
    )
]


def spell_numbers(text: str) -> str:
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    text = _CLOCK.sub(_clock, _DATE.sub(r"\1年\3月\4日", text))
    text = _MONEY.sub(lambda money: money[2] + _CURRENCIES[money[1]], text)
    text = _MEASURE.sub(lambda measure: _UNITS[measure[1]], text)
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    text = _NUMBER.sub(_number, _DIGIT_BY_DIGIT.sub(lambda digits: _digits(digits[0]), text))
    for pattern, replacement in _ONE_READING:
        text = pattern.sub(replacement, text)
    return text


def _clock(clock: re.Match[str]) -> str:
    if clock[3]:
        return f"{int(clock[1])}点{int(clock[2])}分{int(clock[3])}秒"
    return f"{int(clock[1])}点" + (f"{int(clock[2])}分" if int(clock[2]) else "")


def _number(number: re.Match[str]) -> str:
    whole, *fractions = number[0].split(".")
    is_cardinal = len(whole) <= _LONGEST_CARDINAL and not whole.startswith("0")
    return "点".join(
        [an2cn(whole, "low") if is_cardinal else _digits(whole), *map(_digits, fractions)]
    )


def _digits(digits: str) -> str:
    return an2cn(digits, "direct")
