"""Makes the checker's training examples, a JSON object a line.

An example has a `text`, its `claims`, whether each is `stated`, the spans of the text that are
`unsupported`, and the spans of which that is `unknown`.
"""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

from corruptions import Corrupter

from g2t_fairseq import InputError, read_graphs
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.record import Record, Triple, to_json
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.wording.patterns import claim
from g2t_fairseq.wording.phrasebook import EMPTY

HERE = Path(__file__).parent
WRITTEN = HERE.parent / "prose" / "data"
# For each stage, the share that it takes of each labelled file, and of each corpus of true pairs.
LABELLED = {
    1: {"errors": 1, "edits": 1},
    2: {"later_errors": 1, "later_edits": 1, "errors": 0.55, "edits": 0.35},
    3: {
        "chatty": 1,
        "real_errors": 1,
        "later_errors": 0.6,
        "later_edits": 0.4,
        "errors": 0.4,
        "edits": 0.15,
    },
}
VARIED = {1: (1, 0.45, 0.5, 0), 2: (0.1, 0.15, 0.1, 0), 3: (0.08, 0.06, 0.05, 0.16)}
Example = dict[str, Any]
Span = tuple[int, int]


def example(
    text: str,
    facts: Sequence[tuple[Triple, bool]],
    unsupported: Sequence[Span] = (),
    unknown: Sequence[Span] = (),
) -> Example:
    """Each fact comes with whether the text states it."""
    claims, stated = (
        [claim(EMPTY, fact) for fact, _ in facts],
        [truth for _, truth in facts],
    )
    spans = {"unsupported": unsupported, "unknown": unknown}
    return {"text": text, "claims": claims, "stated": stated, **spans}


def sentence_around(text: str, span: Span) -> Span:
    """The span widened to whole sentences."""
    ends = [0, *(found.end() for found in re.finditer(r"\. (?=[A-Z])", text)), len(text)]
    return max(at for at in ends if at <= span[0]), min(at for at in ends if at >= span[1])


def labelled(record: Record) -> Example:
    """A text whose faults a model has labelled. The rest of a false sentence is in doubt, unless
    all its `spans` were marked."""
    (text,), unstated = record.descriptions, record.get("unstated")
    facts = [(fact, at not in unstated) for at, fact in enumerate(named(record.triples))]
    if record.get("spans") is not None:
        return example(text, facts, record.get("spans"))
    spans = [(text.index(words), text.index(words) + len(words)) for words in record.get("false")]
    return example(text, facts, spans, [sentence_around(text, span) for span in spans])


def varied(facts: list[Triple], text: str, corrupter: Corrupter, random: Random) -> Example:
    """A true pair as it is, with a fact fewer, or with false facts beside or for its own."""
    true, draw = [(fact, True) for fact in facts], random.random()
    if draw < 0.2:
        return example(text, true)
    at = random.randrange(len(facts))
    value = plain_value(*facts[at][1:])
    rest = true[:at] + true[at + 1 :]
    is_elsewhere = any(value.lower() in claim(EMPTY, fact).lower() for fact, _ in rest)
    if draw < 0.4 and rest and len(value) > 3 and text.count(value) == 1 and not is_elsewhere:
        span = text.index(value), text.index(value) + len(value)
        return example(text, rest, [span], [(0, len(text))])
    changes = [corrupter(facts, text) for _ in range(1 + random.randrange(1 + len(facts) // 3))]
    false = {place: fact for change in changes for place, fact in change.items()}
    if draw < 0.55:
        return example(text, true + [(fact, False) for fact in false.values()])
    kept = [pair for place, pair in enumerate(true) if place not in false]
    unknown = [(0, len(text))] * (len(kept) < len(true))
    return example(text, kept + [(fact, False) for fact in false.values()], unknown=unknown)


def examples(stage: int, rel2text: Path, random: Random) -> Iterator[Example]:
    """Real errors count twice when they are new, since they are what the checker is for."""
    for name, share in LABELLED[stage].items():
        records = list(read_graphs(HERE / "data" / f"{name}.jsonl.gz"))
        for record in random.sample(records, round(share * len(records))):
            is_false = any(map(record.get, ("unstated", "false", "spans")))
            yield from [labelled(record)] * (
                2 if is_false and "errors" in name and share == 1 else 1
            )
    paths = (
        WRITTEN / "train.jsonl",
        WRITTEN / "planned.jsonl.gz",
        rel2text,
        WRITTEN / "real.jsonl.gz",
    )
    shares = dict(zip(paths, VARIED[stage], strict=True))
    corpora = {path: list(read_graphs(path)) for path in shares if shares[path]}
    facts = (fact for corpus in corpora.values() for r in corpus for fact in named(r.triples))
    corrupter = Corrupter(facts, random)
    for path, corpus in corpora.items():
        pairs = [(named(r.triples), text) for r in corpus for text in r.references]
        for graph, text in random.sample(pairs, round(shares[path] * len(pairs))):
            yield varied(graph, text, corrupter, random)


def main() -> None:
    """Write the stage's train.jsonl."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", type=int, choices=LABELLED)
    parser.add_argument("--data", type=Path, required=True, help="holds rel2text/")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    rows = examples(args.stage, args.data / "rel2text" / "train.jsonl", Random(args.stage))
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "train.jsonl").write_text("".join(to_json(row) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"corpus.py: {error}")
