"""What a checker says of one text."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.signature import after_writing, signature

Finding = dict[str, Any]
KINDS = ("omission", "repetition", "addition", "spelling", "misstatement", "unsupported")


class Case(NamedTuple):
    """A text to be judged."""

    graph: Graph
    text: str
    findings: list[Finding]  # of the rules


class Verdict(NamedTuple):
    """What is wrong with one text, and how faithful it is."""

    findings: list[Finding]
    faithfulness: float | None  # from 0 to 1; None for a text that the checker cannot read
    stated: Sequence[float] = ()  # for each fact, the probability that the text states it
    says_more: float = 0.0  # the probability that it says something else too
    # Where words start that may be false, each with that probability, even if it makes no finding.
    suspects: Sequence[tuple[int, float]] = ()

    @classmethod
    def of(cls, findings: list[Finding], stated: Sequence[float], says_more: float) -> "Verdict":
        """Faithfulness is the expected share of right claims. Each fact is a claim, and so are
        what the text says besides and each of its other faults."""
        others = sum(found["kind"] in ("repetition", "addition", "spelling") for found in findings)
        claims = len(stated) + max(others, says_more)
        return cls(findings, sum(stated) / claims if claims else 1.0, stated, says_more)

    def without(self, kinds: Collection[str]) -> "Verdict":
        """Less the findings of these kinds, which then cost no faithfulness either."""
        if not kinds:
            return self
        kept = [found for found in self.findings if found["kind"] not in kinds]
        excused = sum("span" not in found for found in self.findings if found not in kept)
        says_more = self.says_more * ("unsupported" not in kinds)
        rated = Verdict.of(kept, sorted(self.stated)[excused:], says_more)
        return self._replace(findings=kept, faithfulness=rated.faithfulness)


UNREAD = Verdict([], None)
UNCHECKED: Finding = {"kind": "unchecked"}  # what Python's `check` says of such a text


def is_read(systems: Sequence[Sequence[Sequence[Verdict]]]) -> bool:
    """Whether the checker could read each system's texts for most of the graphs."""
    return all(
        2 * sum(texts.count(UNREAD) < len(texts) for texts in graphs) > len(graphs)
        for graphs in systems
    )


def unread_note(unread: int, texts: int) -> str:
    """What to tell the user of texts that got no verdict."""
    return f"{unread:,} of {texts:,} texts are not checked, because the check reads English only"


def rounded(faithfulness: float | None) -> float | None:
    """As it is printed. Further digits would depend on the other texts of a batch."""
    return None if faithfulness is None else round(faithfulness, 3)


def record_fields(
    verdicts: Sequence[Verdict], signed: object, about: dict[str, str]
) -> dict[str, Any]:
    """What `check` adds to a record that has the signature `signed`, or none."""
    return {
        "findings": [verdict.findings for verdict in verdicts],
        "faithfulness": [rounded(verdict.faithfulness) for verdict in verdicts],
        "signature": after_writing(signed, signature(**about)),
    }


def explain(finding: Finding) -> str:
    """A finding in words, on one line."""
    kind, fact = finding["kind"], " | ".join(finding.get("triple", ()))
    if kind == "omission":
        return f"omission: {fact} (no mention of {finding['name']})"
    if kind == "misstatement":
        return f"misstatement: {fact} (the names are there, but not this meaning)"
    if kind == "repetition":
        return f"repetition: {fact} (“{finding['text']}” again)"
    if kind == "spelling":
        return f"spelling: “{finding['text']}”, in {finding['name']}"
    if kind == "unsupported":
        return f"unsupported: “{finding['text']}” does not follow from the graph"
    return f"addition: “{finding['text']}” is not in the graph"
