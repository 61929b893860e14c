"""How often `g2t check` objects to people's references, and how many planted faults it finds.

Every objection to a reference counts as a false alarm, although some references are at fault.
Faults are planted in all references where there is a place for them, by plain string edits. One
counts as found only if the text gains a finding of its kind.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from random import Random

from benchmarks.data.corpora import shared_data
from g2t_fairseq import check
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.record import Record
from g2t_fairseq.testsets.corpus import read_corpus


def planted(
    record: Record, text: str, others: list[str], random: Random
) -> Iterator[tuple[str, str]]:
    """Pairs of a fault's kind and a text that has it. `others` are other graphs' objects."""
    facts = named(record.triples)
    subjects = {subject for subject, _, _ in facts}
    said = [
        (predicate, obj, found[0])
        for _, predicate, obj in facts
        if obj not in subjects
        and len(found := list(re.finditer(rf"(?<!\w){re.escape(obj)}(?!\w)", text))) == 1
    ]
    if said:
        predicate, obj, at = random.choice(said)
        yield "omission", text[: at.start()] + text[at.end() :]
        yield "repetition", f"{text} Its {predicate} is {obj}."
    new = random.choice([name for name in random.sample(others, 30) if name not in text])
    yield "addition", f"{text.rstrip('. ')}, along with {new}."
    names = " ".join(name for subject, _, obj in facts for name in (subject, obj))
    words = [m for m in re.finditer(r"\b[A-Z][a-z]{4,}\b", text) if m[0] in names.split()]
    if words:
        word = random.choice(words)
        at = random.randrange(word.start() + 1, word.end() - 1)
        slips = [text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at]]
        slip = random.choice([slip for slip in slips if slip != text[at : at + 2]])
        yield "spelling", text[:at] + slip + text[at + 2 :]


def measure(records: list[Record]) -> dict[str, tuple[int, int]]:
    """For false alarms and for each kind of fault: how many, of how many texts."""
    random = Random(1)
    objects = {obj for record in records for _, _, obj in named(record.triples)}
    others = sorted(name for name in objects if name[0].isupper() or name[0].isdigit())
    hits: Counter[str] = Counter()
    tries: Counter[str] = Counter()
    for record in records:
        for text in record.references:
            faults = dict(planted(record, text, others, random))
            before, *after = check(
                record.triples, [text, *faults.values()], checker="rules", lang="en"
            )
            tries.update(["false alarms", *faults])
            hits["false alarms"] += bool(before)
            for kind, findings in zip(faults, after, strict=True):
                counts = [sum(f["kind"] == kind for f in found) for found in (before, findings)]
                hits[kind] += counts[1] > counts[0]
    return {name: (hits[name], count) for name, count in tries.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "dev", "test"], default="dev")
    records = read_corpus(shared_data() / "webnlg", "en", "utf-8")[parser.parse_args().split]
    for name, (hits, tries) in measure(records).items():
        print(f"{name:<14}{100 * hits / tries:5.1f}%  ({hits} of {tries})")


if __name__ == "__main__":
    main()
