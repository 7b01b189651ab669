"""Units as people write them, converted to the SI units that Wikidata normalises to."""

import re
from decimal import Decimal

from kbqa.linking.languages import UNSPACED

# A closed list: a general unit library reads "in", "a", "people" and "us" as units too.
_LENGTHS = {
    "m|meter[sn]?|m[eè]tres?|metr(?:os?|i)|м|метр(?:а|ов)?|米|メートル": "1",
    "kms?|kilometer[sn]?|kilom[eè]tres?|(?:kil[oó]|quilô|chilo)metr(?:os?|i)|км|километр(?:а|ов)?"
    "|公里|キロメートル": "1000",
    "cm|centimeters?|centimetres?": "0.01",
    "mm|millimeters?|millimetres?": "0.001",
    "mi|miles?": "1609.344",
    "ft|foot|feet": "0.3048",
    "inch|inches": "0.0254",
    "yards?": "0.9144",
    "au|astronomical units?": "149597870700",
    "light[ -]years?": "9460730472580800",
}
_OTHERS = {
    "ha|hectares?": "10000",
    "acres?": "4046.8564224",
    "kgs?|kilos?|kilograms?": "1",
    "g|grams?": "0.001",
    "tonnes?|metric tons?": "1000",
    "lbs?|pounds?": "0.45359237",
    "km/h|kph|kilomet(?:er|re)s per hour": "0.27777777777777778",
    "mph|miles per hour": "0.44704",
    "seconds?": "1",
    "mins?|minutes?": "60",
    "hours?": "3600",
    "days?": "86400",
    "years?": "31557600",
}
_SQUARE = r"square|sq\.?|quadrat|vierkante|квадратных|кв\.?|平方"
_SQUARED = r"\^?[2²]| (?:cuadrados|carrés|quadrati|quadrados)"
_FACTORS = [
    (re.compile(rf"[ -]*(?:{pattern})(?![^\W{UNSPACED}])"), factor)
    for pattern, factor in (
        *((pattern, Decimal(factor)) for pattern, factor in _OTHERS.items()),
        *(
            (
                rf"(?:{_SQUARE}) *(?:{pattern})|(?:{pattern})(?:{_SQUARED})",
                Decimal(factor) ** 2,
            )
            for pattern, factor in _LENGTHS.items()
        ),
        *((pattern, Decimal(factor)) for pattern, factor in _LENGTHS.items()),
    )
]
_INCHES = re.compile(r"(?: *(?:ft|foot|feet) +|' *)(\d\d?)(?!\d)(?: *(?:inch(?:es)?\b|in\b|\"))?")


def to_si(amount: Decimal, following: str) -> tuple[Decimal, int] | None:
    """If `following` starts with a unit: the amount in SI, and the unit's length in characters."""
    if inches := _INCHES.match(following):
        return (12 * amount + int(inches[1])) * Decimal("0.0254"), inches.end()
    for pattern, factor in _FACTORS:
        if unit := pattern.match(following):
            return amount * factor, unit.end()
    return None
