"""What schema.org's small nodes mean: a quantity, a price, a rating or a feature is one value."""

import re
from collections.abc import Iterator

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.graphs.entities.measures import with_unit
from g2t_fairseq.graphs.entities.network import BLANK, TYPE, Link, Literal, Network, Node, Term

_TERM = re.compile(r"https?://schema\.org/(\w+)")
_UNIT_CODES = dict(  # of UN/CEFACT
    pair.split(":")
    for pair in """KGM:kg GRM:g MGM:mg LBR:lb ONZ:oz MTR:m CMT:cm MMT:mm KMT:km INH:inches FOT:ft
    SMI:miles LTR:litres MLT:ml MTK:m² FTK:sq_ft HUR:hours MIN:minutes SEC:seconds DAY:days
    MON:months ANN:years KWT:kW WTT:W KMH:km/h CEL:°C C62:""".split()  # noqa: SIM905
)
_RATINGS = {
    "ratingValue": "rating",
    "reviewCount": "number of reviews",
    "ratingCount": "number of ratings",
}
_STEPS = ("recipeInstructions", "step")  # RDF does not keep their order


def _local(term: Term) -> str:
    found = _TERM.fullmatch(term if isinstance(term, str) else term.text)
    return found[1] if found else ""


def prose_links(network: Network, node: Node, links: list[Link]) -> Iterator[Link]:
    """The node's links, with each such node as its value. Other data is left as it is."""
    if not any(_local(p) or (p == TYPE and _local(obj)) for p, obj in links):
        yield from links
        return
    if node.startswith(BLANK) and all(p == TYPE for p, _ in links):
        return  # that an author is a person, or a brand a brand
    if (
        node.startswith(BLANK)
        and network.label(node)
        and any(_local(p) == "value" for p, _ in links)
    ):
        return  # it is said as a fact of its owner
    money = [network.name(obj) for p, obj in links if _local(p) == "priceCurrency"]
    has_price = len(money) == 1 and any(_local(p).lower().endswith("price") for p, _ in links)
    for predicate, obj in links:
        name = _local(predicate)
        inner = (
            {_local(p): o for p, o in network.links.get(obj, ())} if isinstance(obj, str) else {}
        )
        texts = {key: o.text for key, o in inner.items() if isinstance(o, Literal)}
        if name in _STEPS:
            network.reading.leave_out("that are steps", network.where(node))
        elif has_price and name.lower().endswith("price") and isinstance(obj, Literal):
            yield predicate, Literal(with_unit(value_of("price", obj.text), money[0]))
        elif "value" in texts and texts.keys().isdisjoint(("minValue", "maxValue")):
            yield _feature(network.label(str(obj)), predicate, texts)
        elif name == "aggregateRating" and "ratingValue" in texts:
            scale = f" out of {texts['bestRating']}" if "bestRating" in texts else ""
            texts["ratingValue"] += scale
            yield from ((_RATINGS[key], Literal(texts[key])) for key in _RATINGS if key in texts)
        elif predicate != TYPE and _local(obj):  # a member such as InStock
            yield predicate, Literal(predicate_name(_local(obj)))
        elif not (has_price and name == "priceCurrency"):
            yield predicate, obj


def _feature(name: str | None, predicate: str, texts: dict[str, str]) -> Link:
    """A value with its unit. One that has a name is a property of that name."""
    code = texts.get("unitCode", "")
    unit = texts.get("unitText") or texts.get("currency") or _UNIT_CODES.get(code, code)
    value = value_of(predicate_name(name or predicate), texts["value"])
    if name and value.meaning.type == "truth" and _local(predicate) == "amenityFeature":
        name = f"has {name.lower() if name.istitle() else name}"
    return name or predicate, Literal(with_unit(value, unit.replace("_", " ")))
