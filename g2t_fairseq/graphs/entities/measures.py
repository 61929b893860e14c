"""Joining a table's numbers with the units and currencies in other columns."""

import re
from collections.abc import Sequence

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.values.columns import Column
from g2t_fairseq.core.values.units import is_currency, units_of
from g2t_fairseq.core.values.value import Value

_UNIT_COLUMN = re.compile(r"(?:(.+) )?(units?(?: of measure\w*)?|uom|currency(?: code)?|ccy)")


def is_unit_column(header: str) -> bool:
    """Whether a column of this name holds the unit or the currency of another."""
    return bool(_UNIT_COLUMN.fullmatch(predicate_name(header).lower()))


def unit_columns(header: Sequence[str], columns: Sequence[Column]) -> dict[int, int]:
    """For each column of numbers that has one, the column of its units."""
    names = [predicate_name(name).lower() for name in header]
    bare = [at for at, c in enumerate(columns) if c.is_number and not c.header.unit]
    joined: dict[int, int] = {}
    for at, name in enumerate(names):
        if not (found := _UNIT_COLUMN.fullmatch(name)) or columns[at].is_number:
            continue
        kinds = {unit.measures for cell in columns[at].sample for unit in units_of(cell)}
        kinds |= {"money"} if found[2][0] == "c" else set()
        if found[1]:  # "weight unit" serves "weight" and "net weight"
            joined |= {n: at for n in bare if f" {found[1]} " in f" {names[n]} "}
            continue
        fitting = [n for n in bare if kinds & columns[n].header.measures]
        values = [n for n in bare if names[n] in ("value", "amount", "quantity", "qty", "result")]
        is_sole = len(bare) == 1 and kinds - {"money"} and not columns[bare[0]].header.measures
        is_sole = is_sole and bare[0] == at - 1
        joined = dict.fromkeys(fitting or values or (bare if is_sole else []), at) | joined
    return joined


def with_unit(value: Value, unit: str) -> Value:
    """A number with the unit or currency that stands beside it, unless it has its own."""
    meaning = value.meaning
    if meaning.type != "number" or not unit or meaning.unit or meaning.currency:
        return value
    field = "currency" if is_currency(unit) else "unit"
    return Value(f"{value} {unit}", meaning).having(counts=True, **{field: unit})
