"""Comparing a text's numbers with typed values: signs, bounds, currencies, units and times."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import SENTENCE_GAP
from g2t_fairseq.core.values.cells import BOUND, BOUNDS
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.headers import header_of, rejoined
from g2t_fairseq.core.values.units import Unit, is_currency, units_in_header, units_of
from g2t_fairseq.english.forms import MONTHS
from g2t_fairseq.english.mentions import keys_of
from g2t_fairseq.english.qualifiers import qualified, qualifiers_of, tense_of
from g2t_fairseq.faithfulness.verdict import Finding

_NUMBER = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?(?![\d]|[.,]\d)")
_BEFORE = re.compile(
    rf"(?:((?<!\w)(?i:{BOUND})) ?(?:in )?)?((?<!\w)[-−]|minus |negative )?"
    r"((?:US)?[$€£¥₹]|\b[A-Z]{3} )?([-−](?<!\w-))?$"
)
_AFTER = re.compile(
    r"[ -]?((?:sq|square|cubic|US|per|degrees) [A-Za-z]+|[%°$€£¥]\w?|[A-Za-z/]+[23²³]?)"
)
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DATE = re.compile(rf"\b(?:{_DAY} (?:of )?)?({'|'.join(MONTHS)})(?: {_DAY}| of)?,? (\d{{4}})\b")
_BELOW = re.compile(
    r"\b(?:below|under|south|west|loss|lost|deficit|down|fell|behind|BC|BCE|[SW])\b"
)
_YEARS, _AGED = re.compile(r"[ -]years?\b"), re.compile(r"\b[Aa]ge(?:d| of)? $")
_OR = {"or less": "at most", "or fewer": "at most", "or more": "at least", "or so": "about"}
_LIMIT = re.compile(
    r"\b(?:max\w*|min\w*|limit|up to|at least|capacity|over|under|above|below|than)\b"
)
# After a number these are mostly other words than units.
_NO_UNITS = ("in", "s", "t", "second", "degree", "degrees", "°")
_PAST = re.compile(
    r"\b(?:was|were|had|did|former(?:ly)?|once|previously|until|ex|used to|\w{2,}ed)\b"
)
_PRESENT = re.compile(r"\b(?:is|are|has|have|currently|now)\b")


class Amounts:
    """The typed values of one graph, filed by their digits."""

    def __init__(self, facts: Sequence[Triple]) -> None:
        self._by_digits: dict[str, list[Triple]] = defaultdict(list)
        self._elsewhere: set[str] = set()  # numbers that names hold, which may stand anywhere
        self._loose: set[Unit] = set()  # units that a fact of their own gives
        dates = (value_of(*fact[1:]).meaning for fact in facts)
        self._dates = {meaning.value[:10] for meaning in dates if meaning.type == "date"}
        self._spelled: set[str] = set()  # the dates in names and qualifiers
        self._vague: dict[str, Triple] = {}  # the dates of a year or a month
        self._timed = [fact for fact in facts if tense_of(fact[2]) == "past"]
        for fact in facts:
            meaning = value_of(*fact[1:]).meaning
            if meaning.precision in ("year", "month"):
                self._vague.setdefault(meaning.value, fact)
            self._spelled |= {
                d[0] for d in _DATE.finditer(f"{fact[0]} | {fact[2]}{qualified(fact[2])}")
            }
            others = [*fact[:2], *(text for _, text in meaning.qualifiers)]
            if meaning.type == "number" or meaning.precision == "year":
                self._by_digits["".join(keys_of(meaning.value))].append(fact)
            else:
                others.append(fact[2])
                self._loose.update(units_of(fact[2]))
            self._elsewhere.update(keys_of(" ".join(others)))

    def is_span_of_years(self, text: str, start: int, end: int) -> bool:
        """Whether this number is an age or a duration that two of the graph's dates give."""
        is_years = _YEARS.match(text, end) or _AGED.search(text, max(start - 12, 0), start)
        if not (is_years and text[start:end].isdecimal() and end - start < 5):
            return False
        years = {int(date[:4]): date[4:] for date in sorted(self._dates) if date[:4].isdecimal()}
        count = int(text[start:end])

        def spans(first: int, last: int) -> tuple[int, ...]:
            if years[first] and len(years[first]) == len(years[last]):
                return (last - first - (years[last] < years[first]),)
            return last - first, last - first - 1

        pairs = ((y, y + count + more) for y in years for more in (0, 1))
        return any(last in years and last > y and count in spans(y, last) for y, last in pairs)

    def findings(self, text: str) -> Iterator[Finding]:
        """A misstatement for each fact whose number the text has, but with another meaning."""
        wrong: dict[Triple, None] = {}
        for found in _NUMBER.finditer(text) if self._by_digits else ():
            key = keys_of(found[0])[0]
            before, after = (
                text[max(found.start() - 30, 0) : found.start()],
                text[found.end() :][:40],
            )
            facts = () if key in self._elsewhere else self._by_digits.get(key, ())
            if facts and not any(self._agrees(fact, before, after) for fact in facts[:20]):
                wrong[facts[0]] = None
        wrong |= dict.fromkeys([*self._said_as_present(text), *self._made_precise(text)])
        return ({"kind": "misstatement", "triple": list(f), "probability": 1.0} for f in wrong)

    def _agrees(self, fact: Triple, before: str, after: str) -> bool:
        meaning, predicate = value_of(*fact[1:]).meaning, rejoined(fact[1])
        bound, minus, money, late = _BEFORE.search(before).groups("")  # type: ignore[union-attr]
        said = BOUNDS.get(bound.lower()) or next((b for w, b in _OR.items() if w in after[:25]), "")
        if meaning.type == "date":
            return meaning.bound != "about" or said == "about"
        if meaning.bound:
            is_bounded = said == meaning.bound
        else:  # "over 5 years" and "about 5" can be true of exactly 5
            is_strict = said in ("less than", "more than") and ("than" in bound or len(bound) == 1)
            is_bounded = not is_strict or bool(_LIMIT.search(predicate.lower()))
        is_signed = bool(minus or late) == meaning.value.startswith("-")
        is_signed |= not (minus or late) and bool(_BELOW.search(f"{before} {after}"))
        given = {unit for name in (meaning.unit, meaning.currency) for unit in units_of(name)}
        if not given:
            words = re.findall(r"(?:sq|square|cubic) \w+|[A-Za-z][\w/]*|\S", predicate)
            is_money = "money" in header_of(fact[1]).measures  # the m of "revenue m" is no metre
            words = [word for word in words if not (is_money and word.lower() == "m")]
            given = self._loose | {unit for word in words for unit in units_in_header(word)}
            given |= {*units_of("year")} if re.search(r"\bage|\bold", predicate.lower()) else set()
            given |= {*units_of("%")} if "percent" in predicate.lower() else set()
        unit = found[1] if (found := _AFTER.match(after)) and found[1] not in _NO_UNITS else ""
        is_in_header = {unit.lower(), f"{unit.removesuffix('s')}age"} & {*keys_of(predicate)}
        if (len(unit) > 1 and is_in_header) or unit == meaning.unit:  # as yards are in a yardage
            unit = ""
        written = [units_of(name) for name in (money.strip() * is_currency(money.strip()), unit)]
        if unit in ("pound", "pounds"):
            written[1] = [*written[1], *units_of("GBP")]
        is_unknown = meaning.unit and not units_of(meaning.unit)
        has_unit = is_unknown or all(not units or not given.isdisjoint(units) for units in written)
        return bool(is_bounded and is_signed and has_unit)

    def _made_precise(self, text: str) -> Iterator[Triple]:
        """A year that has got a month, or a month a day."""
        for found in _DATE.finditer(text) if self._vague else ():
            month, day = f"{found[4]}-{MONTHS.index(found[2]) + 1:02}", found[1] or found[3]
            date = f"{month}-{int(day):02}" if day else month
            is_given = found[0] in self._spelled or any(d.startswith(date) for d in self._dates)
            if not is_given and (fact := self._vague.get(month) or self._vague.get(found[4])):
                yield fact

    def _said_as_present(self, text: str) -> Iterator[Triple]:
        """A fact that has ended needs its year or the past tense, in a sentence with its value."""
        sentences = SENTENCE_GAP.split(text) if self._timed else []
        places = defaultdict(set)
        for at, sentence in enumerate(sentences):
            for word in keys_of(sentence):
                places[word].add(at)
        for fact in self._timed:
            given = dict(qualifiers_of(fact[2]))
            year = (given.get("until") or given["at"])[:4]
            for at in min((places[w] for w in keys_of(fact[2]) if places[w]), key=len, default=()):
                is_past = _PAST.search(sentences[at]) and not _PRESENT.search(sentences[at])
                if not (is_past or year in sentences[at] or "former" in sentences[at].lower()):
                    yield fact
