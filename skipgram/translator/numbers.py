"""Find numbers, dates, times and amounts, each of which is translated as one word."""

import re

_SPACE = "[ \u00a0\u2009\u202f]"
_SIGN = "[$¢£¤¥֏؋৳฿៛\u20a0-\u20c0]"
# Only symbols that are the same in every language, and are seldom words in any.
_CURRENCY = "USD|EUR|GBP|ETB|ERN|ZAR|BWP|KES|TZS|UGX|NGN|GHS|XOF|XAF|INR|KHR|CNY|JPY|BRL"
_UNIT = "km/h|km²?|cm|mm|m[²³]|kg|mg|ml|mph|[kMG]Wh?|[kMGT]B|°[CF]?"

_BEFORE = rf"(?:\b[A-Z]{{1,2}})?{_SIGN} | № | \b(?:{_CURRENCY}|[RP]|Rs|Ksh)\b"
_BETWEEN = rf"[.,:/'’፡٫٬] | {_SPACE}?[-–×]{_SPACE}? | {_SPACE}"
_AFTER = rf"[%‰٪] | {_SIGN}(?!\d) | [ap]\.m\b\.? | (?:{_CURRENCY}|{_UNIT}|[AP]M|pm)(?!\w)"
_DAY_AND_YEAR = rf"\d\d?,?{_SPACE}\d{{4}}"

NUMBER = re.compile(
    rf"""(?x)
    (?: (?<![^\s(]) [-+−±~\#] )?
    (?: (?:{_BEFORE}) {_SPACE}? )?
    (?: \(\d+\){_SPACE}?(?=\d) )?                             # a dialling code
    (?: {_DAY_AND_YEAR} | \d+ ) (?: (?:{_BETWEEN}) \d+ )*
    (?: {_SPACE}? (?:{_AFTER}) | (?<=[:.]\d\d) {_SPACE}?am\b )?
    """
)
# A month by its name: 12 March 2024, or March 12, 2024.
DATE = re.compile(rf"[0-3]?\d [^\d ]+ [12]\d{{3}}|[^\d ]+ (?=[0-3]?\d\D){_DAY_AND_YEAR}")

digits = re.compile(r"\d+").findall


def word_class(word: str) -> str:
    """The word, or "0" for any number: which words go with a number does not depend on its value.

    >>> word_class("$4.50"), word_class("cats")
    ('0', 'cats')
    """
    return word if word.isalpha() or not digits(word) else "0"
