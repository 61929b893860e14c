"""What `describe` gives with its defaults for a file of graphs: scores, exact names, speed, memory.

A name counts as exact if the text has it letter for letter, in any case if it is a common word.
A date may be written out, and a number may gain thousands separators or be a word. Booleans,
constants and values in lower case are meant to be reworded, and are not counted.
"""

import argparse
import re
import resource
import time
from collections import Counter
from pathlib import Path
from typing import Any
from unittest import mock

from g2t_fairseq import Describer, read_graphs, score
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import to_json
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.core.values.columns import truth_of
from g2t_fairseq.describing.description import record_fields
from g2t_fairseq.english.forms import PARTIAL_FORMS, forms_of
from g2t_fairseq.english.lexicon import NUMBER_WORDS
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.faithfulness.checker import Checker


def exact(graph: Graph, text: str) -> dict[str, bool]:
    """For each name or number of the graph, whether the text has it."""
    found = {}
    for name in graph.entities:
        is_constant = re.fullmatch(r"[A-Z ]{5,}", name)
        if truth_of("", name) is None and not is_constant and re.search(r"\d|^[^a-z]", name):
            forms = {form for kind, form in forms_of(name).items() if kind not in PARTIAL_FORMS}
            forms |= {plain_value("", name), name.removeprefix("The ")}
            forms |= {word for word, number in NUMBER_WORDS.items() if number == name}
            either = "|".join(re.escape(form).replace(r"\ ", "[ -]") for form in forms)
            found[name] = bool(re.search(rf"(?<!\w)(?:{either})(?!\d)", text, re.IGNORECASE))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="graphs, with references for BLEU")
    parser.add_argument("--model", default="prose")
    parser.add_argument("-n", type=int, default=3)
    parser.add_argument("--out", type=Path, help="keep the records with their descriptions here")
    args = parser.parse_args()
    records, describer = list(read_graphs(args.file)), Describer(args.model)
    check, checking = Checker.__call__, []

    def timed(*given: Any) -> Any:
        began, verdicts = time.perf_counter(), check(*given)
        checking.append(time.perf_counter() - began)
        return verdicts

    start = time.perf_counter()
    with mock.patch.object(Checker, "__call__", timed):
        found = list(describer.describe_checked(records, args.n))
    sets = [[description.text for description in descriptions] for descriptions in found]
    rate = len(records) / (time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    share = sum(checking) * rate / len(records)
    print(f"{rate:.2f} graphs a second, {share:.0%} of the time checking; at most {peak:.2f} GB")
    if args.out:
        signature = describer.signature(Settings(n=args.n))
        rows = (
            r.with_fields(**record_fields(d, signature))
            for r, d in zip(records, found, strict=True)
        )
        args.out.write_text("".join(to_json(row) + "\n" for row in rows), "utf-8")

    for rank in range(args.n):
        counts: Counter[str] = Counter()
        for record, descriptions in zip(records, found, strict=True):
            text, _, plain = descriptions[rank]
            names = exact(Graph.of(record.triples), text)
            counts.update(names=len(names), exact=sum(names.values()), plain=plain)
        line = f"text {rank + 1}: {counts['exact']} of {counts['names']} names and numbers exact"
        line += f", {counts['plain']} of {len(records)} texts with a plain sentence"
        if all(record.references for record in records):
            references = [record.references for record in records]
            line += f", cased BLEU {score([[t[rank]] for t in sets], references, 'cased').bleu:.2f}"
        print(line)
    if args.n > 1:
        print(f"Self-BLEU {score(sets, sets).self_bleu:.2f}")


if __name__ == "__main__":
    main()
