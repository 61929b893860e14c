"""Writing an English text for a graph out of its facts' frames.

No sentence needs to know a gender, and "who", "which" and "it" wait for a predicate that shows
whether their entity is a person.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from random import Random

from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.forms import DEFAULT, forms_of
from g2t_fairseq.english.frames import Frame
from g2t_fairseq.english.plain import listed

_PERSONAL = re.compile(
    r"birth|death|nationality|occupation|alma mater|retirement|club$|child|residence|hometown"
    r"|doctoral|crew member of|selected by|time in space|notable work|significant|awarded|served as"
)
_EITHER = re.compile(r"genre|country|language|affiliation|status|award|title|religion|name|influ")
_OWNED = re.compile(r"the (.+) (?:of|for) \{s\} ((?:is|was|are|include) .+)|\{s\}'s (.+ \{o\})")
_HERE = "\0"  # follows a fact's object, where a clause about that object could go


class Composer:
    """Joins clauses into sentences at random, for training texts."""

    def __init__(
        self,
        frames: Mapping[Triple, Sequence[Frame]],
        readable: Collection[str],
        with_article: Collection[str],
        random: Random,
    ) -> None:
        """`frames` has the facts, the main subject's first. A model can read only the `readable`
        predicates. Names in `with_article` take "the"."""
        self.frames, self.with_article, self.random = frames, with_article, random
        self.left = list(frames)
        shown = [(s, p) for s, p, _ in frames if p in readable]
        self.relative = {s: "which" for s, p in shown if not _EITHER.search(p)}
        self.relative |= {s: "who" for s, p in shown if _PERSONAL.search(p)}

    def text(self) -> str:
        """One description that says every fact once."""
        sentences, topic = [], ""
        while self.left:
            subject = next((s for s, _, _ in self.left if s == topic), self.left[0][0])
            others = len(self._others(subject))
            sentence = self._sentence(subject, subject == topic).replace(_HERE, "")
            sentences.append(sentence[0].upper() + sentence[1:] + ".")
            # After a clause about something else, "it" would be unclear.
            topic = subject if others == len(self._others(subject)) else ""
        return " ".join(sentences)

    def _others(self, subject: str) -> list[Triple]:
        return [fact for fact in self.left if fact[0] != subject]

    def _sentence(self, subject: str, continues: bool) -> str:
        draw, name = self.random.random, self._named(subject)
        is_thing = self.relative.get(subject) == "which"
        if continues and is_thing and draw() < 0.8:
            opening = self._take(subject, "verb", "it ") or self._take(subject, "owned", "its ")
        else:
            opening = ""
        if not opening and draw() < 0.6:
            opening = self._take(subject, "verb", f"{name} ")
            if opening and draw() < 0.2 and (aside := self._aside(subject)):
                opening = f"{name}{aside.replace(_HERE, '')},{opening.removeprefix(name)}"
        if opening.startswith(("it ", name)):
            verbs = [opening]
            while len(verbs) < 3 and draw() < 0.8 and (verb := self._take(subject, "verb")):
                _add_verb(verbs, verb)
            opening = verbs[0]
            if len(verbs) > 1:
                return self._extended(listed(verbs))
        opening = opening or self._take(subject, "any")
        if opening.endswith(name) and draw() < 0.6:
            return self._extended(opening + self._aside(subject))
        if (longer := self._extended(opening)) != opening:
            return longer
        if is_thing and opening.startswith(("the ", "it", name)) and draw() < 0.6:
            opening += self._take(subject, "owned", " and its ")
        elif opening.startswith("the ") and f" of {name} is " in opening and draw() < 0.6:
            opening += self._take(subject, "owned", " and the ")
        return self._extended(opening)

    def _aside(self, subject: str) -> str:
        relative = self.relative.get(subject)
        verb = self._take(subject, "verb", f", {relative} ") if relative else ""
        return verb or self._take(subject, "owned", ", whose ")

    def _extended(self, clause: str) -> str:
        """With a clause about the object that ends it, if there is something to say."""
        for subject in dict.fromkeys(s for s, _, _ in self.left):
            if clause.endswith(f" {forms_of(subject)[DEFAULT]}{_HERE}"):
                return clause + self._aside(subject) if self.random.random() < 0.7 else clause
        return clause

    def _take(self, subject: str, shape: str, before: str = "") -> str:
        """Says a fact of `subject`: as a verb phrase, as in "owner is X", or as any clause."""
        for fact in self.left:
            usable = [
                (text, frame)
                for frame in self.frames[fact]
                if fact[0] == subject
                and (text := _shaped(frame.text, shape))
                and (not frame.alone or len(self.frames) == 1)
            ]
            if usable:
                ((text, frame),) = self.random.choices(usable, [f.weight for _, f in usable])
                return before + self._filled(text, frame, fact)
        return ""

    def _filled(self, text: str, frame: Frame, fact: Triple) -> str:
        alike = [other for other in self.left if other[:2] == fact[:2]]
        facts = alike if text.endswith("{o}") else [fact]
        self.left = [other for other in self.left if other not in facts]
        form, bare = self.random.choice(frame.forms), re.search(r"\b(?:an?|the) \{o\}", text)
        objects = listed([self._named(obj, form, bool(bare)) for _, _, obj in facts])
        objects += _HERE * (len(facts) == 1)
        return text.format(s=self._named(fact[0]), o=objects)

    def _named(self, name: str, form: str = DEFAULT, bare: bool = False) -> str:
        forms = forms_of(name)
        return "the " * (name in self.with_article and not bare) + forms.get(form, forms[DEFAULT])


def _add_verb(verbs: list[str], verb: str) -> None:
    """Says "was born in X on Y" rather than "was born" twice."""
    if alike := re.match(r"(was \w+ )(in|on) ", verb):
        other = alike[1] + ("on " if alike[2] == "in" else "in ")
        for index, earlier in enumerate(verbs):
            if other in earlier and alike[0] not in earlier:
                verbs[index] += " " + verb.removeprefix(alike[1])
                return
    verbs.append(verb)


def _shaped(frame: str, shape: str) -> str:
    if shape == "verb":
        return frame[4:] if frame.startswith("{s} ") else ""
    if shape == "owned":
        owned = _OWNED.fullmatch(frame)
        return " ".join(filter(None, owned.groups())) if owned else ""
    return frame
