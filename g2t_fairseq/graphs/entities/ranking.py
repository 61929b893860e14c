"""Which facts tell most about an entity: those that open an encyclopedia article.

The lists of predicates are model-written, after the names that Wikidata, DBpedia and schema.org
use. A predicate that is in no list is judged by its value alone.
"""

import re
from collections import Counter
from collections.abc import Sequence

from g2t_fairseq.core.graph import named
from g2t_fairseq.core.names import entity_name, predicate_name
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.graphs.entities.selection import predicate_key

# A line is one topic: its weight, how many of its facts may be said before they repeat each
# other, and its predicates. Chosen facts are said in the order of the lines.
_TOPICS = """
9 1 type, instance of, is a, kind, taxon rank
9 2 occupation, profession, job title
7 1 nationality, country of citizenship, citizenship
8 1 located in the administrative territorial entity, location, city, address locality, region
8 1 country, country of origin, address country
6 1 subclass of, parent taxon, part of, is part of, state, continent
8 2 author, director, creator, architect, performer, artist, developer, manufacturer, composer
8 1 birth date, date of birth, born, birth year
7 1 birth place, place of birth, born in
8 1 inception, founding date, founded, founding year, established, formation date, opening date
8 1 publication date, release date, date published, released
7 2 founder, founded by, discoverer or inventor, discoverer
8 1 capital, capital of
7 1 headquarters location, headquarters, headquarter, location city
8 1 population, population total
6 1 genre, industry, sport, field of work, field, movement, architectural style
8 2 known for, notable work, notable works
6 1 position held, office, member of sports team, team, league
6 2 cast member, starring, actor, product or material produced, product, products
6 1 official language
6 1 mouth of the watercourse, mouth, river mouth, located in or next to body of water
5 1 area, area total, length, elevation above sea level, elevation
5 1 educated at, alma mater, alumni of, education
5 1 award received, award, awards
5 1 employer, works for, publisher, operator, owner, owned by, parent organization
5 1 head of government, head of state, leader, leader name, chief executive officer, currency
4.5 1 spouse
7.5 1 death date, date of death, died, death year, dissolved abolished or demolished date
5.5 1 death place, place of death, died in
"""
_OF_PREDICATE = {
    predicate_key(name): (topic, float(weight), int(room))
    for topic, (weight, room, names) in enumerate(
        line.split(" ", 2) for line in _TOPICS.strip().split("\n")
    )
    for name in names.split(", ")
}
_ORDINARY, _LAST = 3.0, len(_OF_PREDICATE)
_CLERICAL = re.compile(
    r"\b(ids?|identifier|code|uu?id|isbn|url|uri|links?|website|homepage|image|logo|file|caption"
    r"|same as|see also|names?|alt|label|comment|abstract|description|lat|long|latitude|longitude"
    r"|sex|gender|category|template|modified|updated|signature)\b",
    re.IGNORECASE,
)
# Everyone knows this much of a subject once it has a birth date or a population.
_VAGUE = {"human", "person", "agent", "thing", "place", "location", "populated place", "work"}
_LONG = 100  # characters: such a value is prose already


def _merit(fact: Triple, summary: str) -> tuple[float, int, int, int]:
    """The fact's weight, topic and room, and where the summary first mentions its value."""
    predicate, value = predicate_name(fact[1]), entity_name(fact[2]).casefold()
    unknown = (_LAST, 1.0 if _CLERICAL.search(predicate) else _ORDINARY, 1)
    topic, weight, room = _OF_PREDICATE.get(predicate_key(fact[1]), unknown)
    if value in _VAGUE or len(value) > _LONG or "://" in value or value == "false":
        weight = min(weight, 1.0) if value != "false" else weight - 1
    bare = value.partition(" (")[0]
    mention = re.search(rf"\b{re.escape(bare)}\b", summary) if bare in summary else None
    if mention and weight > 1 and not bare.isdigit():
        return weight + 1.5, topic, room, mention.start()
    return weight, topic, room, len(summary)


def most_telling(facts: Sequence[Triple], count: int, summary: str = "") -> list[Triple]:
    """At most `count` of the facts, in the order in which to say them.

    `summary` is what the source says of the entity in prose, if anything: values that it mentions
    come first. A fact loses weight if its topic or its value has been said already, and if it is
    not about the graph's main subject.
    """
    if len(facts) <= count:
        return list(facts)
    summary = summary.casefold()
    main = Counter(subject for subject, _, _ in facts).most_common(1)[0][0]
    merits = [_merit(fact, summary) for fact in facts]
    said: Counter[tuple[str, object]] = Counter()
    weights = {}
    for index in sorted(range(len(facts)), key=lambda i: (-merits[i][0], merits[i][3])):
        (subject, predicate, obj), (weight, topic, room, _) = facts[index], merits[index]
        theme = subject, predicate_key(predicate) if topic == _LAST else topic
        value = subject, ("value", entity_name(obj).casefold())
        weight /= 1 + 2 * max(said[theme] + 1 - room, 0)
        weight -= 1.5 * min(said[theme], 1) + 2 * bool(said[value]) + 4 * (subject != main)
        weights[index] = weight
        said.update([theme, value])
    chosen = sorted(weights, key=lambda index: -weights[index])[:count]
    chosen.sort(key=lambda i: (facts[i][0] != main, merits[i][1], merits[i][3], i))
    cut = {facts[index][:2] for index in weights.keys() - chosen}
    # That someone is a novelist does not say that they are nothing else.
    return [
        _as_a_part(facts[at]) if facts[at][:2] in cut and merits[at][1] > 1 else facts[at]
        for at in chosen
    ]


def _as_a_part(fact: Triple) -> Triple:
    """Marked as one of more values than are said."""
    meaning = value_of(*named([fact])[0][1:]).meaning
    return fact[0], fact[1], Value(fact[2], meaning).having(partial=True)
