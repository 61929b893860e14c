"""Telling DBpedia's facts from what it keeps of a Wikipedia page's layout and links."""

import re

from g2t_fairseq.core.names import unit_of
from g2t_fairseq.graphs.entities.network import TYPE, Link, Literal, Node, Term

_SITE = "http://dbpedia.org/"
_ONTOLOGY, _RAW, _DATATYPE = _SITE + "ontology/", _SITE + "property/", _SITE + "datatype/"
ABSTRACT = _ONTOLOGY + "abstract"
_OF_THE_PAGE = re.compile(
    r".*/(wikiPage\w*|abstract|thumbnail|depiction|isPrimaryTopicOf|primaryTopic|hypernym)"
    r"|.*(#comment|#sameAs|#seeAlso|#differentFrom|#wasDerivedFrom|/dc/terms/subject|/sameAs)"
    r"|.*/property/(name|\w*[Cc]aption|\w*[Ii]mage\w*|\w*[Aa]lt|align|width|signature|colwidth)"
    r"|.*/property/(pushpin|map)\w*"
)
# DBpedia's ontology puts every person under these.
_ABOVE_PERSON = {_ONTOLOGY + name for name in ("Agent", "Animal", "Eukaryote", "Species")}
_VAGUE = {_ONTOLOGY + name for name in ("Agent", "Place", "Location", "PopulatedPlace", "Work")}
_UNITS = {
    **dict.fromkeys(("runtime", "duration"), "second"),
    **dict.fromkeys(("height", "length", "width", "depth", "elevation"), "metre"),
    **dict.fromkeys(("area", "areaTotal", "areaLand", "areaWater"), "squareMetre"),
}
_TOPIC = "http://xmlns.com/foaf/0.1/primaryTopic"


def with_unit(predicate: str, obj: Term) -> Term:
    """The ontology gives some numbers in a unit of its own, which their datatype does not name."""
    unit = _UNITS.get(predicate.removeprefix(_ONTOLOGY)) if predicate.startswith(_ONTOLOGY) else ""
    if unit and isinstance(obj, Literal) and not unit_of(obj.datatype):
        return obj._replace(datatype=_DATATYPE + unit)
    return obj


def prose_links(node: Node, links: list[Link]) -> list[Link]:
    """The links that say something of a DBpedia resource itself. Other data is left as it is."""
    if not node.startswith(_SITE + "resource/"):
        return [] if ".wikipedia.org/" in node and any(p == _TOPIC for p, _ in links) else links
    # A property is given up to three times: as in the infobox, cleaned up, and with its unit.
    cleaned = [p.removeprefix(_ONTOLOGY) for p, _ in links if p.startswith(_ONTOLOGY)]
    repeats = {_RAW + name for name in cleaned}
    repeats |= {_ONTOLOGY + name.partition("/")[2] for name in cleaned if "/" in name}
    types = {obj for p, obj in links if p == TYPE and str(obj).startswith(_ONTOLOGY)}
    has_types = bool(types)  # then those of YAGO, Wikidata and others say the same again
    if _ONTOLOGY + "Person" in types:
        types -= _ABOVE_PERSON
    types = types - _VAGUE or types
    return [
        (predicate, with_unit(predicate, obj))
        for predicate, obj in links
        if predicate not in repeats
        and not _OF_THE_PAGE.fullmatch(predicate)
        and (predicate != TYPE or obj in types or not has_types)
    ]
