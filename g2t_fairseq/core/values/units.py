"""Units and currencies, in the ways that they are written."""

import unicodedata
from functools import cache
from typing import NamedTuple

# A line has what is measured, and then units, each with its spellings. All names may be plural.
_TABLE = """
length: mm millimetre | cm centimetre | m metre | km kilometre | in inch inches | ft foot feet
length: yd yard | mi mile | nm nanometre | µm micrometre
area: m2 m² sqm sq_m square_metre | km2 km² sq_km square_kilometre
area: sq_ft sqft square_foot square_feet
area: sq_mi square_mile | ha hectare | acre
mass: mg milligram | g gram | kg kilogram kilo | t tonne ton | lb lbs pound | oz ounce
volume: ml mL millilitre | l L litre | m3 m³ cubic_metre | cc | gal gallon
time: ms millisecond | s sec second | min minute | h hr hrs hour | day | week | month | year
speed: km/h kmh kph | mph | m/s | knot kt kn | rpm
power: W watt | kW kilowatt | MW megawatt | GW gigawatt | hp horsepower | V volt | dB decibel
energy: kWh | MWh | GWh | mAh | kcal | kJ
data: kB KB kilobyte | MB megabyte | GB gigabyte | TB terabyte | px pixel
frequency: Hz hertz | kHz | MHz | GHz
pressure: kPa | MPa | psi
temperature: °C degrees_Celsius Celsius | °F degrees_Fahrenheit Fahrenheit
angle: ° deg degree
share: % percent pct per_cent
"""
_CURRENCIES = {
    "USD": "$ US$ dollar US_dollar",
    "EUR": "€ euro",
    "GBP": "£ pound_sterling pounds_sterling",
    "JPY": "¥ yen",
    "CNY": "¥ yuan",
    "INR": "₹ rupee",
    "CHF": "franc Swiss_franc",
    **dict.fromkeys(("CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), "$ dollar"),
    **dict.fromkeys(("SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "BRL", "ZAR", "KRW", "RUB"), ""),
}


class Unit(NamedTuple):
    """One unit, whichever way it is spelled."""

    symbol: str
    measures: str  # such as length, or money


@cache
def _spellings() -> dict[str, list[Unit]]:
    rows = [line.split(": ") for line in _TABLE.strip().split("\n")]
    units = [(kind, names) for kind, line in rows for names in line.split(" | ")]
    units += [("money", f"{code} {names}") for code, names in _CURRENCIES.items()]
    found: dict[str, list[Unit]] = {}
    for kind, line in units:
        names = [name.replace("_", " ") for name in line.split()]
        long = [name for name in names if len(name) > 2 and name[-3:].islower()]
        long += [name.replace("tre", "ter") for name in long]
        for name in dict.fromkeys([*names, *long, *(f"{name}s" for name in long)]):
            found.setdefault(name, []).append(Unit(names[0], kind))
    return found


def units_of(spelling: str) -> list[Unit]:
    """The units that this may mean: `$` is many. Letter case counts only where it could mislead."""
    spelling, known = spelling.strip("()"), _spellings()
    if spelling in known:
        return known[spelling]
    if len(spelling) == 1 and unicodedata.category(spelling) == "Sc":
        return [Unit(spelling, "money")]
    is_careless = len(spelling) > 1 and (
        spelling.islower() or spelling[1:].islower() or spelling.isupper()
    )
    return _folded().get(spelling.lower(), []) if is_careless else []


@cache
def _folded() -> dict[str, list[Unit]]:
    return {name.lower(): units for name, units in _spellings().items()}


def units_in_header(word: str) -> list[Unit]:
    """A header may have a single letter in either case, and C for °C."""
    return units_of(word) or units_of(word.swapcase()) or units_of(f"°{word.upper()}")


def is_currency(spelling: str) -> bool:
    """Whether it is a currency's sign, code or name."""
    return any(unit.measures == "money" for unit in units_of(spelling))
