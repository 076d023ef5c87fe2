"""Recognises opening hours, phone numbers, street addresses and prices in text."""

import re

_CLOCK = r"\d{1,2}(?:[:.h]\d\d)?\s?(?:[ap]\.?m\.?|h|uhr)?"
_UNTIL = r"\s?(?:[-–—]|to|bis|a|à|às|alle|tot|έως)\s?"
_DAY = (
    r"\b(?:mon|tue|wed|thu|fri|sat|sun|mo|di|mi|do|fr|sa|so|lun|mar|mié|jue|vie|sáb|sam|dom|dim"
    r"|\w+days?|\w+tags?|lunes|viernes|sábados?|domingos?|lundi|vendredi|samedi|daily|täglich"
    r"|open|δευτέρα|παρασκευή|σάββατο)\b"
)
_HOURS = (
    rf"\b\d{{1,2}}(?:[:h]\d\d|\s?[ap]m){_UNTIL}{_CLOCK}"
    rf"|\b{_CLOCK}{_UNTIL}\d{{1,2}}(?:[:.]\d\d)?\s?(?:[ap]m|h|uhr)\b"
    rf"|{_DAY}[\s.:,]+(?:from |von |de )?{_CLOCK}{_UNTIL}{_CLOCK}\b(?![-./])"
)
_PHONE = (
    r"(?<![\w+])\+\d{1,3}[\s(./-][\d\s()./-]{6,}\d|\(\d{3,5}\)\s?\d{3}[\s.-]?\d{3,4}"
    r"|\b\d{3}[.-]\d{3}[.-]\d{4}\b"
    r"|\b(?:t[eé]l\w*|phone|fon|call(?: us)?|whatsapp|τηλ\w*)\b\D{0,8}\d[\d\s()./-]{5,}\d"
)
_ADDRESS = (
    r"\b\d{1,5},? (?:[\w.]+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|drive|way|square|blvd)\b"
    r"|(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|straat) \d{1,4}\w?\W{1,3}\w?-?\d{4,5}\b"
    r"|\b(?:calle|avenida|avda\.|plaza|paseo|rua|piazza|οδός) [^\d\n]{3,30}\d"
    r"|\b\d{1,4},? (?:rue|avenue|boulevard|place|chemin) \w"
)
_PRICE = r"[$€£¥₹]\s?\d|\d\s?(?:[$€£¥₹]|(?:eur|usd|gbp|chf|kr|zł)\b)"

_FACT = re.compile("|".join((_HOURS, _PHONE, _ADDRESS, _PRICE)), re.IGNORECASE)
_DIGIT = re.compile(r"\d")


def states_fact(text: str) -> bool:
    """Whether the text gives opening hours, a phone number, a street address or a price."""
    return bool(_DIGIT.search(text) and _FACT.search(text))
