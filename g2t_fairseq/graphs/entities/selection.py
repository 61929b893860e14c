"""Which entities and which of their facts a user wants described."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import OSA

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name, predicate_name
from g2t_fairseq.core.values.value import Qualifiers
from g2t_fairseq.english.articles import GRAMMAR
from g2t_fairseq.english.qualifiers import UNKNOWN, qualifier_of
from g2t_fairseq.storage.spool import Item, spooled

Names = str | Iterable[str] | None
CHOICES = ("entity", "max_facts", "include", "exclude")  # the options' names in Python
_PREFIX = re.compile(r"^[a-z][a-z0-9]*:(?=\w)")


@lru_cache(maxsize=1 << 12)
def _entity_key(term: str) -> str:
    return entity_name(term).replace("_", " ").casefold()


@lru_cache(maxsize=1 << 12)
def predicate_key(term: str) -> str:
    """What `dbo:birthPlace`, `birth_place` and the predicate's full IRI have in common."""
    return re.sub(r"[ _-]", "", predicate_name(term)).casefold()


def _is_near(asked: str, found: str) -> bool:
    """Whether a predicate that is not there may be a slip for one that is, or a part of it."""
    one, other = predicate_key(asked), predicate_key(found)
    words = [
        {GRAMMAR.singular_noun(word) or word for word in re.findall(r"\w+", name.casefold())}
        for name in (predicate_name(asked), predicate_name(found))
    ]
    return OSA.distance(one, other) <= min(len(one) // 3, 2) or set() < words[0] <= words[1]


def _listed(names: Names, option: str) -> list[str]:
    if names is None:
        return []
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if not all(isinstance(name, str) and name.strip() for name in listed):
        raise InputError(f"--{option} takes names, not {names!r:.60}")
    for name in listed:
        limits.require_at_most(limits.NAME_CHARACTERS, len(name), f"characters in --{option}")
    return list(dict.fromkeys(name.strip() for name in listed))


class Selection:
    """`--entity`, `--max-facts`, `--include` and `--exclude` for one input. It notes which names
    were met, so that a misspelt one can be reported at the end."""

    def __init__(
        self,
        entity: Names = (),
        max_facts: int | None = None,
        include: Names = (),
        exclude: Names = (),
    ) -> None:
        if max_facts is not None and not 1 <= max_facts <= limits.TRIPLES:
            raise InputError(f"--max-facts must be from 1 to {limits.TRIPLES:,}, not {max_facts}")
        self.entities, self.max_facts = _listed(entity, "entity"), max_facts
        self._include = {predicate_key(name): name for name in _listed(include, "include")}
        self._exclude = {predicate_key(name): name for name in _listed(exclude, "exclude")}
        self._asked: dict[str, list[int]] = {}
        for index, name in enumerate(self.entities):
            is_iri = "://" in name  # a full IRI means that entity, and none of its namesakes
            keys = {name.strip("<>")} if is_iri else {name, _PREFIX.sub("", name)}
            for key in keys if is_iri else map(_entity_key, keys):
                self._asked.setdefault(key, []).append(index)
        self._met_entities: set[int] = set()
        self._met_predicates: set[str] = set()
        self._near: dict[
            str, str
        ] = {}  # for an excluded key, a like predicate that was let through

    @property
    def narrows(self) -> bool:
        """Whether a graph above the limit of triples may yet come under it."""
        return bool(self.entities or self.max_facts)

    @property
    def excludes(self) -> bool:
        """Whether any predicate is excluded."""
        return bool(self._exclude)

    def position(self, *spellings: str) -> int | None:
        """Where among the wanted entities the one with these names or ids stands, if it does."""
        keys = [key for term in spellings for key in (term.strip("<>"), _entity_key(term))]
        found = [index for key in keys for index in self._asked.get(key, ())]
        self._met_entities.update(found)
        return min(found, default=None)

    def sieve(self) -> re.Pattern[str]:
        """A quick first test: a wanted entity has this pattern in its casefolded name or id."""
        words = (max(re.findall("[a-z0-9]+", key.lower()) or [""], key=len) for key in self._asked)
        return re.compile("|".join(words))

    def allows(self, *spellings: str) -> bool:
        """Whether facts are wanted of the predicate that has these names."""
        if not self._include and not self._exclude:
            return True
        keys = set(map(predicate_key, spellings))
        is_included = not self._include or not keys.isdisjoint(self._include)
        is_wanted = is_included and keys.isdisjoint(self._exclude)
        if is_wanted and not keys <= self._met_predicates:
            for (key, asked), found in product(self._exclude.items(), spellings):
                if _is_near(asked, found):
                    self._near.setdefault(key, found)
        self._met_predicates |= keys
        return is_wanted

    def kept(self, qualifiers: Iterable[tuple[str, str]]) -> Qualifiers:
        """Less those that are excluded. `--include` takes none away, since a fact needs them."""
        found = []
        for name, text in qualifiers:
            self.allows(name)
            if predicate_key(name) not in self._exclude:
                found.append((name, text))
            elif qualifier_of(name, text) == "until":  # it has ended all the same
                found.append(("until", UNKNOWN))
        return tuple(found)

    def vetted(self, graphs: Iterable[Item], where: str = "") -> Iterator[Item]:
        """The graphs, but none that a misspelt `--exclude` may have left a private fact in. From
        the first such graph on they wait, since a later one may show that the name is right."""
        rest = iter(graphs)

        def slips() -> list[str]:
            return [key for key in self._near if key not in self._met_predicates]

        def while_in_doubt(first: Item) -> Iterator[Item]:
            yield first
            for graph in rest:
                yield graph
                if not slips():
                    return
            for key in slips():
                cause = f"--exclude {self._exclude[key]} matches no predicate"
                raise InputError(f"{cause}; did you mean {self._near[key]}?", where)

        for graph in rest:
            yield from spooled(while_in_doubt(graph)) if slips() else [graph]

    def unmet_entities(self) -> list[str]:
        """The wanted entities that the input did not have."""
        return [name for n, name in enumerate(self.entities) if n not in self._met_entities]

    def unmet_predicates(self) -> list[str]:
        """The included and excluded predicates that no fact had."""
        named = self._include | self._exclude
        return [name for key, name in named.items() if key not in self._met_predicates]
