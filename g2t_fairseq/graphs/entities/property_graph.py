"""Nodes that carry properties, joined by typed relationships."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.record import is_missing, text_of
from g2t_fairseq.core.values.columns import MISSING
from g2t_fairseq.graphs.entities.network import BLANK, TYPE, Fact, Literal, Network, Node, Term
from g2t_fairseq.graphs.entities.subjects import NAME_KEYS
from g2t_fairseq.graphs.reading import Reading

_RELATION_KEYS = ("predicate", "relation", "relationship", "type", "label", "name", "key")
_OF_AN_EDGE = ("id", "key", "source", "target")


def _text_under(properties: Mapping[Any, Any], wanted: Iterable[str]) -> tuple[Any, str] | None:
    keys = {str(key).strip().lower(): key for key in properties}
    for name in wanted:
        text = text_of(properties[keys[name]]) if name in keys else None
        if text and text.strip() not in MISSING:
            return keys[name], text
    return None


def relation_of(properties: Mapping[Any, Any]) -> tuple[str, dict[Any, Any]]:
    """The predicate that an edge's attributes give it, and its other attributes."""
    words = {key: value for key, value in properties.items() if isinstance(value, str)}
    key, predicate = _text_under(words, _RELATION_KEYS) or (None, "linked to")
    return predicate, {k: v for k, v in properties.items() if k != key and k not in _OF_AN_EDGE}


def name_in(properties: Mapping[Any, Any], reading: Reading) -> tuple[Any, str] | None:
    """The key that holds an entity's name, and that name."""
    chosen = [reading.subject_column.strip().lower()] if reading.subject_column else []
    return _text_under(properties, (*chosen, *NAME_KEYS))


class PropertyGraph(Network):
    """Facts keep the order in which they were added. `place` is where the graph stands."""

    def __init__(self, reading: Reading, place: str = "") -> None:
        super().__init__(reading)
        self.place = place or reading.name
        self._incoming: dict[Node, list[Fact]] = {}
        self._nested = 0

    def add_node(
        self, key: object, properties: Mapping[Any, Any], name: str = "", kinds: Iterable[str] = ()
    ) -> None:
        """A node, which is called `name` unless one of its properties names it."""
        node = f"{BLANK}{key}"
        self.links[node] += [(TYPE, Literal(kind)) for kind in kinds]
        self._describe(node, properties, name, 0)

    def add_nodes(self, nodes: Iterable[tuple[object, Mapping[Any, Any], str]]) -> None:
        """Nodes that are known by their keys. A label that several of them share is their kind."""
        nodes = list(nodes)
        labels = Counter(str(properties.get("label")) for _, properties, _ in nodes)
        are_kinds = any(count > 1 for label, count in labels.items() if label != "None")
        for key, properties, name in nodes:
            is_kind = are_kinds and properties.get("label") and not re.fullmatch(r"\w?\d+", name)
            rest = {k: v for k, v in properties.items() if k != "label" or not is_kind}
            self.add_node(key, rest, name, [str(properties["label"])] if is_kind else [])

    def _describe(self, node: Node, properties: Mapping[Any, Any], name: str, depth: int) -> None:
        name_key, name = name_in(properties, self.reading) or (None, name)
        if name:
            self.labels[node] = name
        links = self.links[node]
        for key, value in properties.items():
            if key != name_key and str(key).lower() not in ("id", "_id"):
                links += [(str(key), term) for term in self._terms(value, depth + 1)]

    def _terms(self, value: object, depth: int) -> list[Term]:
        """A list gives several values, and a mapping a node of its own."""
        limits.require_at_most(limits.NESTING, depth, "levels of nesting", self.place)
        if isinstance(value, list | tuple):
            return [term for item in value for term in self._terms(item, depth + 1)]
        if isinstance(value, Mapping):
            self._nested += 1
            node = f"{BLANK}\n{self._nested}"  # no input has such a key
            self._describe(node, value, "", depth)
            return [node] if self.links[node] or node in self.labels else []
        text = text_of(value)
        if text is None and not is_missing(value):
            self.reading.leave_out("whose value is no text, number or date", self.place)
        return [Literal(text)] if text else []

    def add_edge(
        self, start: object, predicate: str, end: object, where: str, properties: Mapping[Any, Any]
    ) -> None:
        """A relationship between two nodes that were added before. Its properties qualify it."""
        subject, obj = f"{BLANK}{start}", f"{BLANK}{end}"
        for key, node in ((start, subject), (end, obj)):
            if node not in self.links:
                raise InputError(f"the relationship's node {key} is not among the nodes", where)
        pairs = [
            (predicate_name(str(key)), self.name(term))
            for key, value in properties.items()
            for term in self._terms(value, 1)
        ]
        link = predicate, self.qualified(predicate, obj, pairs)
        self.links[subject].append(link)
        self._incoming.setdefault(obj, []).append((subject, *link))

    def about(self, node: Node) -> list[Fact]:
        """Relationships are stored in one direction only, so those that point here count too."""
        allows, incoming = self.reading.selection.allows, self._incoming.get(node, ())
        return self.facts(node) + [fact for fact in incoming if allows(fact[1])]

    def whole_place(self) -> str:
        return self.place
