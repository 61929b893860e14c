"""Product exports of Shopify and WooCommerce, as tables with one product in each row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Meaning, Value
from g2t_fairseq.graphs.formats.tables import Row, without_markup

# The columns that describe a product, with their predicates. The others run the shop.
_SHOPIFY = {
    **{"type": "type", "vendor": "vendor", "body (html)": "description", "tags": "tags"},
    **{"product category": "category"},
}
_VARIANT = {"variant grams": "weight (g)", "variant price": "price", "variant sku": "SKU"}
_WOO = re.compile(
    r"sku|(?:short )?description|in stock\?|backorders allowed\?"
    r"|(?:weight|length|width|height) \(\w+\)"
    r"|(?:regular|sale) price|categories|tags|brands?"
)
Product = tuple[str, str, list[tuple[str, str]]]  # its place, its name, and predicates with values


def is_shop(header: Sequence[str]) -> bool:
    """Whether this is the header of such an export."""
    names = {name.lower() for name in header}
    return {"handle", "title", "variant price"} <= names or {
        "name",
        "regular price",
        "in stock?",
    } <= names


def products(header: Sequence[str], rows: Iterable[Row]) -> Iterator[Product]:
    """Shopify's further rows for one handle are the product's variants and images."""
    names = [name.lower() for name in header]
    named = ((at, dict(zip(names, cells, strict=False))) for at, cells in rows)
    if "handle" not in names:
        yield from ((at, row.get("name", ""), list(_of_woocommerce(row))) for at, row in named)
        return
    for _, group in groupby(named, lambda placed: placed[1].get("handle")):
        places, variants = zip(*group, strict=True)
        yield places[0], variants[0].get("title", ""), list(_of_shopify(variants))


def _of_shopify(rows: Sequence[dict[str, str]]) -> Iterator[tuple[str, str]]:
    first = rows[0]
    yield from ((_SHOPIFY[key], without_markup(first[key])) for key in _SHOPIFY if first.get(key))
    options = [n for n in "123" if first.get(f"option{n} name", "") not in ("", "Title")]
    for row in rows:
        details = tuple((_VARIANT[key], row[key]) for key in _VARIANT if row.get(key))
        details = tuple(pair for pair in details if pair != ("weight (g)", "0"))  # never weighed
        choice = " / ".join(filter(None, (row.get(f"option{n} value") for n in options)))
        if choice:
            predicate = " and ".join(first[f"option{n} name"] for n in options)
            yield predicate, Value(choice, Meaning(qualifiers=details))
        else:
            yield from details


def _of_woocommerce(row: dict[str, str]) -> Iterator[tuple[str, str]]:
    for key, cell in row.items():
        if cell and key in ("categories", "tags"):
            paths = (", under ".join(path.split(" > ")[::-1]) for path in cell.split(", "))
            yield from (("category" if key == "categories" else "tag", path) for path in paths)
        elif cell and _WOO.fullmatch(key):
            predicate = key.upper() if key == "sku" else key
            yield predicate, value_of(predicate_name(predicate), without_markup(cell))
        elif cell and (attribute := re.fullmatch(r"(attribute \d+) name", key)):
            values = row.get(f"{attribute[1]} value(s)", "").split(", ")
            yield from ((cell, value) for value in values if value)
