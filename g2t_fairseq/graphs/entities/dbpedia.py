"""Telling DBpedia's facts from what it keeps of a Wikipedia page's layout and links."""

import re

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.graphs.entities.network import TYPE, Link, Node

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
_TOPIC = "http://xmlns.com/foaf/0.1/primaryTopic"


def unit_of(datatype: str) -> str:
    """The unit that a DBpedia datatype stands for, such as "square kilometre"."""
    return predicate_name(datatype) if datatype.startswith(_DATATYPE) else ""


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
        (predicate, obj)
        for predicate, obj in links
        if predicate not in repeats
        and not _OF_THE_PAGE.fullmatch(predicate)
        and (predicate != TYPE or obj in types or not has_types)
    ]
