"""Nodes that carry properties, joined by typed relationships."""

from collections.abc import Iterable, Mapping
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import is_missing, text_of
from g2t_fairseq.graphs.entities.network import BLANK, TYPE, Fact, Network, Node, Term, Value
from g2t_fairseq.graphs.formats.tables import NAME_KEYS
from g2t_fairseq.graphs.reading import Reading

_RELATION_KEYS = ("predicate", "relation", "relationship", "type", "label", "name", "key")


def _text_under(properties: Mapping[Any, Any], wanted: Iterable[str]) -> tuple[Any, str] | None:
    keys = {str(key).strip().lower(): key for key in properties}
    for name in wanted:
        text = text_of(properties[keys[name]]) if name in keys else None
        if text and text.strip():
            return keys[name], text
    return None


def relation_of(properties: Mapping[Any, Any]) -> str:
    """The predicate that an edge's attributes give it."""
    words = {key: value for key, value in properties.items() if isinstance(value, str)}
    found = _text_under(words, _RELATION_KEYS)
    return found[1] if found else "linked to"


def name_in(properties: Mapping[Any, Any], reading: Reading) -> tuple[Any, str] | None:
    """The key that holds an entity's name, and that name."""
    chosen = [reading.subject_column.strip().lower()] if reading.subject_column else []
    return _text_under(properties, (*chosen, *NAME_KEYS))


class PropertyGraph(Network):
    """Facts keep the order in which they were added. `place` is where the graph stands."""

    def __init__(self, reading: Reading, place: str = "") -> None:
        super().__init__(reading)
        self.place = place or reading.name
        self._incoming: dict[Node, list[tuple[Node, str]]] = {}
        self._nested = 0

    def add_node(
        self, key: object, properties: Mapping[Any, Any], name: str = "", kinds: Iterable[str] = ()
    ) -> None:
        """A node, which is called `name` unless one of its properties names it."""
        node = f"{BLANK}{key}"
        self.links[node] += [(TYPE, Value(kind)) for kind in kinds]
        self._describe(node, properties, name, 0)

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
        return [Value(text)] if text else []

    def add_edge(self, start: object, predicate: str, end: object, where: str) -> None:
        """A relationship between two nodes that were added before."""
        subject, obj = f"{BLANK}{start}", f"{BLANK}{end}"
        for key, node in ((start, subject), (end, obj)):
            if node not in self.links:
                raise InputError(f"the relationship's node {key} is not among the nodes", where)
        self.links[subject].append((predicate, obj))
        self._incoming.setdefault(obj, []).append((subject, predicate))

    def about(self, node: Node) -> list[Fact]:
        """Relationships are stored in one direction only, so those that point here count too."""
        allows, incoming = self.reading.selection.allows, self._incoming.get(node, ())
        return self.facts(node) + [(s, p, node) for s, p in incoming if allows(p)]

    def whole_place(self) -> str:
        return self.place
