"""Entities that have an identity apart from their names, and the records that describe them.

RDF, property graphs and nested JSON are all read into a `Network`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from g2t_fairseq.core import limits
from g2t_fairseq.core.names import entity_name, is_link, predicate_name
from g2t_fairseq.core.record import Record, Triple, has_name
from g2t_fairseq.core.values.columns import MISSING, value_of
from g2t_fairseq.english.qualifiers import NAMED, qualifier_of
from g2t_fairseq.graphs.reading import Reading, literal

ONE_GRAPH = 20  # an input of more facts than this is taken subject by subject
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
BLANK = "_:"  # starts the id of a node that is known only within its input
_MAIN = ("price", "value", "amount", "text")  # the fact of a small node that its others qualify


class Literal(NamedTuple):
    """A literal. Its text is a `Value` if its type is known."""

    text: str
    language: str = ""
    datatype: str = ""


Node = str  # an IRI, or an id that starts with BLANK
Term = Node | Literal
Link = tuple[str, Term]  # a predicate and its object
Fact = tuple[Node, str, Term]


class Network:
    """Nodes with labels and links. A blank node without a label lends its facts to its owner."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.links: dict[Node, list[Link]] = defaultdict(list)
        self.labels: dict[Node, str] = {}

    def stated(self, node: Node) -> Iterable[Link]:
        """The links of a node that are worth saying."""
        return dict.fromkeys(self.links.get(node, ()))

    def label(self, node: Node) -> str | None:
        """The name that the input gives a node or a predicate."""
        return self.labels.get(node)

    def summary(self, node: Node) -> str:
        """What the input says of the node in prose."""
        return ""

    def order(self, nodes: list[Node]) -> list[Node]:
        """Subjects in the order in which to describe them."""
        return nodes

    def about(self, node: Node) -> list[Fact]:
        """The facts that `--entity` means."""
        return self.facts(node)

    def is_nameless(self, term: Term) -> bool:
        """Whether this is a blank node without a label."""
        return isinstance(term, str) and term.startswith(BLANK) and not self.label(term)

    def name(self, term: Term) -> str:
        """What stands for the term in a triple."""
        if isinstance(term, Literal):
            return literal(term.text)
        if label := self.label(term):
            return literal(label)
        return (self._kind(term) or "something") if term.startswith(BLANK) else term

    def qualified(self, predicate: str, obj: Term, pairs: Iterable[tuple[str, str]]) -> Term:
        """The object with these qualifiers, whose keys are names."""
        found: dict[str, str] = {}
        for name, term in self.reading.selection.kept(pairs):
            if (text := entity_name(term)) not in MISSING:
                key = qualifier_of(name, text)
                found[key] = f"{found[key]} and {text}" if key in found else text
        if not found:
            return obj
        text = obj.text if isinstance(obj, Literal) else entity_name(self.name(obj))
        value = value_of(predicate_name(predicate), text)
        return Literal(value.having(qualifiers=(*value.meaning.qualifiers, *found.items())))

    def where(self, node: Node) -> str:
        """What a message calls the node's place in the input."""
        return f"{self.reading.name}, subject {self.name(node):.80}"

    def _kind(self, node: Node) -> str:
        kinds = (kind for p, kind in self.links.get(node, ()) if p == TYPE)
        named = (predicate_name(self.name(kind)) for kind in kinds if not self.is_nameless(kind))
        return min(named, default="")

    def facts(self, node: Node) -> list[Fact]:
        """The wanted and usable facts whose subject is the node."""
        where, facts = self.where(node), []
        for path, obj in self._flattened(node, (node,), where):
            names = [self.name(predicate) for predicate in path]
            predicate = names[0] if len(names) == 1 else _joined(names)
            if not self.reading.selection.allows(predicate, *path, *names):
                continue
            if not has_name(predicate, "predicate"):
                self.reading.leave_out("without a predicate", where)
            elif self.reading.is_usable(self.name(obj), where):
                facts.append((node, predicate, obj))
        return facts

    def _flattened(
        self, node: Node, path: tuple[Node, ...], where: str
    ) -> Iterator[tuple[tuple[str, ...], Term]]:
        """Each value with the predicates that lead to it through nameless nodes."""
        limits.require_at_most(limits.NESTING, len(path) - 1, "nested blank nodes", where)
        lent, stated = 0, list(self.stated(node))
        shared = Counter(predicate for predicate, obj in stated if self.is_nameless(obj))
        for predicate, obj in stated:
            if predicate == TYPE and self.is_nameless(node):
                continue  # the type is such a node's name
            inner = []
            if isinstance(obj, str) and self.is_nameless(obj) and obj not in path:
                for link in self._flattened(obj, (*path, obj), where):
                    lent += 1  # nodes that are shared can multiply without end
                    limits.require_at_most(limits.TRIPLES, lent, "facts in blank nodes", where)
                    inner.append(link)
            if shared[predicate] > 1 and len(inner) > 1:
                inner = self._together(predicate, inner)
            yield from [((predicate, *names), value) for names, value in inner] or [
                ((predicate,), obj)
            ]

    def _together(
        self, owner: str, links: list[tuple[tuple[str, ...], Term]]
    ) -> list[tuple[tuple[str, ...], Term]]:
        """One of several offers is a price that its other facts qualify, and so stays apart."""
        named = [(_joined([self.name(p) for p in path]), path, obj) for path, obj in links]
        allows = self.reading.selection.allows
        wanted = [link for link in named if allows(_joined([owner, link[0]]), link[0], *link[1])]
        times = [link for link in named if qualifier_of(link[0], self.name(link[2])) in NAMED]
        wanted = sorted((w for w in wanted if w not in times), key=lambda w: w[0] not in _MAIN)
        if not wanted:
            return links
        (name, path, obj), *rest = wanted + times
        return [(path, self.qualified(name, obj, ((key, self.name(o)) for key, _, o in rest)))]

    def triples(self, facts: list[Fact]) -> list[Triple]:
        """The facts with names for their terms. Namesakes are told apart by a bracket."""
        facts = [(subject, p, self._object(subject, p, obj)) for subject, p, obj in facts]
        nodes = dict.fromkeys(n for s, _, o in facts for n in (s, o) if isinstance(n, str))
        names = {node: self.name(node) for node in nodes}
        namesakes = defaultdict(list)
        for node, name in names.items():
            if not self.is_nameless(node):
                namesakes[entity_name(name)].append(node)
        for name, group in namesakes.items():
            if len(group) > 1:
                notes = self._distinctions(name, group)
                names |= {
                    n: literal(f"{name} ({note})") for n, note in zip(group, notes, strict=True)
                }
        named = (
            (names[s], p, names[o] if isinstance(o, str) else self.name(o)) for s, p, o in facts
        )
        return list(dict.fromkeys(named))

    def _object(self, subject: Node, predicate: str, obj: Term) -> Term:
        """An IRI is an entity unless its predicate makes it a web address. That is settled here,
        since a triple whose other terms are labels no longer looks like RDF."""
        if isinstance(obj, Literal) or obj.startswith(BLANK) or self.label(obj):
            return obj
        if is_link(obj, predicate, obj):
            return Literal(obj)
        if is_link(self.name(subject), predicate, obj):
            self.labels[obj] = entity_name(obj)
        return obj

    def _distinctions(self, name: str, namesakes: list[Node]) -> list[str]:
        """Their types, or else their IRIs' last parts, or else numbers."""
        local_names = ["" if node.startswith(BLANK) else entity_name(node) for node in namesakes]
        for notes in (list(map(self._kind, namesakes)), local_names):
            if len(set(notes) - {"", name}) == len(notes):
                return notes
        return [f"no. {number}" for number in range(1, len(namesakes) + 1)]

    def _subjects(self) -> list[Node]:
        """Every node that has links, less the nameless ones that another node owns."""
        owned = {
            o for s, links in self.links.items() for _, o in links if o != s and o[:2] == BLANK
        }
        return [node for node in self.links if node not in owned or self.label(node)]

    def _wanted(self) -> list[list[Node]]:
        """For each name that was asked for, the nodes that have it."""
        selection = self.reading.selection
        sieve, found = selection.sieve(), defaultdict(list)
        for node in self.links:
            label = self.labels.get(node, "")
            if sieve.search(f"{node} {label}".casefold()):
                names = (node.removeprefix(BLANK), literal(label))
                if (position := selection.position(*names)) is not None:
                    found[position].append(node)
        return [self.order(found[position]) for position in sorted(found)]

    def records(self, one_graph: float = ONE_GRAPH) -> Iterator[Record]:
        """One record if there are at most `one_graph` facts, and else one for each subject."""
        if self.reading.selection.entities:
            for namesakes in self._wanted():
                records = [r for node in namesakes for r in self._record(node, self.about(node))]
                if not records:
                    self.reading.warn(f"{self.where(namesakes[0])}: there are no facts to describe")
                yield from records
            return
        groups = ((n, facts) for n in self.order(self._subjects()) if (facts := self.facts(n)))
        first, count = [], 0
        while count <= one_graph and (group := list(islice(groups, 1))):
            first += group
            count += len(group[0][1])
        if count > one_graph:
            for some in (first, groups):
                for node, facts in some:
                    yield from self._record(node, facts)
        elif first:
            triples = self.triples([fact for _, facts in first for fact in facts])
            summary = " ".join(self.summary(node) for node, _ in first)
            yield from self.reading.record({}, triples, self.whole_place(), summary)

    def whole_place(self) -> str:
        """What a message calls a record of the whole network."""
        return self.reading.name

    def _record(self, node: Node, facts: list[Fact]) -> Iterator[Record]:
        fields = {"id": entity_name(self.name(node)) if node.startswith(BLANK) else node}
        summary = self.summary(node) if self.reading.selection.max_facts else ""
        return self.reading.record(fields, self.triples(facts), self.where(node), summary)


def _joined(predicates: list[str]) -> str:
    """`address` and `city` are "address city", and so are `address` and `addressCity`."""
    joined = ""
    for words in map(predicate_name, predicates):
        is_whole = f"{words} ".startswith(f"{joined} ") or joined == "offers"
        joined = words if is_whole else f"{joined} {words}".strip()
    return joined
