"""Units and currencies, in the ways that they are written."""

import unicodedata
from decimal import Decimal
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
# How many of a kind's base unit each is.
_SIZES = """mm:.001 cm:.01 m:1 km:1000 in:.0254 ft:.3048 yd:.9144 mi:1609.344 nm:1e-9 µm:1e-6
m2:1 km2:1e6 sq_ft:.09290304 sq_mi:2589988.11 ha:1e4 acre:4046.8564 mg:.001 g:1 kg:1000 t:1e6
lb:453.59237 oz:28.349523 ml:.001 l:1 m3:1000 cc:.001 ms:.001 s:1 min:60 h:3600 day:86400
week:604800 month:2629800 year:31557600 km/h:1 mph:1.609344 m/s:3.6 knot:1.852 W:1 kW:1e3 MW:1e6
GW:1e9 hp:745.7 kWh:1 MWh:1e3 GWh:1e6 kcal:.00116222 kJ:.00027778 kB:1e3 MB:1e6 GB:1e9 TB:1e12
Hz:1 kHz:1e3 MHz:1e6 GHz:1e9 kPa:1 MPa:1e3 psi:6.894757"""
_SIZE_OF = dict(pair.replace("_", " ").split(":") for pair in _SIZES.split())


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


def converted(amount: Decimal, given: str, wanted: str) -> Decimal | None:
    """The amount in another unit of its kind, or None if there is no such conversion."""
    for one, other in ((a, b) for a in units_of(given) for b in units_of(wanted)):
        symbols = one.symbol, other.symbol
        if symbols == ("°C", "°F"):
            return amount * 9 / 5 + 32
        if symbols == ("°F", "°C"):
            return (amount - 32) * 5 / 9
        if one.measures == other.measures and _SIZE_OF.keys() >= {*symbols}:
            return amount * Decimal(_SIZE_OF[one.symbol]) / Decimal(_SIZE_OF[other.symbol])
    return None


def is_currency(spelling: str) -> bool:
    """Whether it is a currency's sign, code or name."""
    return any(unit.measures == "money" for unit in units_of(spelling))
