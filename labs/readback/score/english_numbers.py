"""English numbers, times and units, spelt as they are said.

Whisper's normaliser turns number words into digits, and runs neighbours together ("seven thirty"
is 730) where it would leave digits apart. With both sides spelt out first, it treats them alike.
"""

import re

from num2words import num2words

_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_UNITS = {
    "mm": "millimeter", "cm": "centimeter", "km": "kilometer", "m": "meter", "ft": "foot",
    "mg": "milligram", "g": "gram", "kg": "kilogram", "lb": "pound", "lbs": "pound", "oz": "ounce",
    "ml": "milliliter", "l": "liter", "ms": "millisecond", "hz": "hertz",
    "mph": "mile per hour", "km/h": "kilometer per hour",
    "°": "degree", "°c": "degree celsius", "°f": "degree fahrenheit",
}  # fmt: skip
_IRREGULAR_PLURALS = {"foot": "feet", "hertz": "hertz"}
_LONGEST_CARDINAL = 15  # digits; longer strings are read one digit at a time

_ALONE = r"(?<![\w.:$€£])"
_HOUR, _MINUTE = r"([01]?\d|2[0-4])", r"([0-5]\d)"
_HALF_OF_DAY = r"\s*[ap]\.?\s?m\b"
_CLOCK = re.compile(rf"{_ALONE}{_HOUR}(?::|\.(?=\d\d{_HALF_OF_DAY})){_MINUTE}(?::{_MINUTE})?(?!\d)")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?!\d)")
_DAY = r"([12]\d|3[01]|0?[1-9])(?![\w%]|[.:]\d)"
_MONTH = "|".join(rf"{name}|{name[:3]}\.?" for name in _MONTHS) + r"|sept\.?"
_MONTH_DAY = re.compile(rf"\b({_MONTH}) {_DAY}")
_DAY_MONTH = re.compile(rf"{_ALONE}([12]\d|3[01]|0?[1-9]) (?!ma(?:y|rch)\b(?! \d))({_MONTH})(?!\w)")
_SAID_DATE = re.compile(rf"(?:\bthe )?\b(\d\d?(?:st|nd|rd|th)) (?:of )?({'|'.join(_MONTHS)})\b")
_RANGE = re.compile(r"(?<![\w.:-])(?!\d{3}-\d{4}\b)(\d{1,4})[-–](\d{1,4})(?![\d:-])")
_MINUS = re.compile(r"(?<![^\s(])[-−](?=\.?\d)")
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
# 5G and 10M are not grams and meters.
_MEASURE = re.compile(rf"{_ALONE}((?=\.?\d)\d*+(?:\.\d+)?) ?(?![GM]\b)((?ai:{_UNIT}))(?![\w'])")
_NUMBER = re.compile(r"(?<![\w.$€£])(?=\.?\d)(\d*+)(?:\.(\d++))?+(?!\w|\.\d)(%?)")
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\bo['’ ]?clock\b", ""),
        (rf"(?<=\d)(?={_HALF_OF_DAY})", " "),
        (r"\ba (?=(?:hundred|thousand|million|billion)\b)", "one "),
        (r"(?<=\d) 1[/⁄]2(?!\d)", " and a half"),
        (r"([$€£]\d+\.\d)(?!\d| ?[bmt]r?illion)", r"\g<1>0"),
        (r"\bpence\b", "cents"),
        (r"\bnought\b(?= point)", "zero"),
    )
]


def spell_numbers(text: str) -> str:
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    text = _MEASURE.sub(_measure, _RANGE.sub(_range, text)).lower()
    text = _CLOCK.sub(_clock, text)
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    text = _MONTH_DAY.sub(lambda date: f"{_month(date[1])} {_day(date[2])}", text)
    text = _DAY_MONTH.sub(lambda date: f"{_day(date[1])} {_month(date[2])}", text)
    return _NUMBER.sub(_number, _MINUS.sub("minus ", text))


def tidy_numbers(normalised: str) -> str:
    """Spellings that only differ once Whisper's normaliser has made digits of the words."""
    normalised = re.sub(r"(\d) ([ap]) m\b", r"\1 \2m", _SAID_DATE.sub(r"\1 \2", normalised))
    return re.sub(r"(?<!\S)\.(?=\d)", "0.", normalised)


def _clock(clock: re.Match[str]) -> str:
    hour, *rest = (int(part) for part in clock.groups() if part)
    while rest and not rest[-1]:
        rest.pop()
    return " ".join(
        [num2words(hour), *(("oh " if part < 10 else "") + num2words(part) for part in rest), ""]
    )


def _month(written: str) -> str:
    return next(name for name in _MONTHS if name.startswith(written[:3]))


def _day(written: str) -> str:
    return num2words(int(written), to="ordinal")


def _range(ends: re.Match[str]) -> str:
    return f"{ends[1]} to {ends[2]}" if int(ends[1]) < int(ends[2]) else ends[0]


def _measure(measure: re.Match[str]) -> str:
    unit, *rest = _UNITS[measure[2].casefold()].split()
    if measure[1] != "1":
        unit = _IRREGULAR_PLURALS.get(unit, f"{unit}s")
    return " ".join([measure[1], unit, *rest])


def _number(number: re.Match[str]) -> str:
    whole, fraction, percent = number[1] or "0", number[2], number[3]
    is_cardinal = len(whole) <= _LONGEST_CARDINAL and not whole.startswith("0")
    words = num2words(int(whole)) if is_cardinal else _digits(whole)
    return (
        words
        + (f" point {_digits(fraction)}" if fraction else "")
        + (" percent" if percent else "")
    )


def _digits(digits: str) -> str:
    return " ".join(num2words(int(digit)) for digit in digits)
