"""Processor seconds of the rule checker on each hard kind of input, as the input doubles."""

import argparse
import time
from collections.abc import Callable
from datetime import date, timedelta
from math import isqrt
from multiprocessing import Pool
from random import Random

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.faithfulness.rules import NameRules


def word(seed: object) -> str:
    """A made-up name of 6 to 11 letters, the same for the same seed."""
    random = Random(str(seed))
    return "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=random.randint(6, 11))).title()


def day(number: int) -> date:
    """Consecutive days, so that many share a year."""
    return date(1990, 1, 1) + timedelta(number)


def pair(number: int, size: int) -> str:
    """One of `size` names that are made of as few words as possible."""
    first, second = divmod(number, isqrt(size))
    return f"{word(first)} {word(-1 - second)}"


# From a fact's number and the count of facts: its predicate, its object, and what the text says.
KINDS: dict[str, Callable[[int, int], tuple[str, str, str]]] = {
    "faithful": lambda n, _: ("owns", word(n), word(n)),
    "foreign names": lambda n, _: ("owns", word(n), f"{word(n)} and {word(-1 - n)}"),
    "missing names": lambda n, _: ("owns", word(n), "something else"),
    "loose mentions": lambda n, _: ("owns", f"{word(n)} Hotel", f"{word(n)}s"),
    "misspellings": lambda n, _: ("owns", word(n), f"X{word(n)[1:]}"),
    "abbreviations": lambda n, _: ("owns", word(n), word(n)[:4]),
    "shared initials": lambda n, _: ("owns", f"A{word(n).lower()} Bank", "AB"),
    "shared words": lambda n, size: ("owns", pair(n, size), f"{pair(n, size)}, {pair(n, size)}"),
    "namesakes": lambda n, _: ("owns", f"Mercury ({word(n)})", "Mercury"),
    "one word repeated": lambda n, _: ("owns", f"Elm Elms ({word(n)})", "elm elm elm"),
    "repeated objects": lambda n, _: ("owns", word(n), f"{word(n)} and again {word(n)}"),
    "booleans": lambda n, _: (f"is{word(n)}", "true", word(-1 - n).lower()),
    "genders": lambda n, _: (f"gender{word(n)}", "female", "something else"),
    "wrong numbers": lambda n, _: ("costs", str(2 * n), str(2 * n + 1)),
    "rounded numbers": lambda n, _: ("costs", f"12.{n + 1:05}", f"12 or {n}.5 million"),
    "dates": lambda n, _: ("opened", str(day(n)), f"{day(n):%d %B %Y} or 1990"),
}


def example(kind: str, size: int) -> tuple[list[Triple], str]:
    """A graph of `size` triples, and a text with a sentence for each."""
    rows = [KINDS[kind](number, size) for number in range(size)]
    text = " ".join(f"Zed goes with {said}." for _, _, said in rows)
    return [("Zed", predicate, obj) for predicate, obj, _ in rows], text


def seconds(kind: str, size: int) -> float:
    """The processor time of one check."""
    triples, text = example(kind, size)
    start = time.process_time()
    NameRules(Graph.of(triples).facts).findings(text)
    return time.process_time() - start


def main() -> None:
    """Print a Markdown row for each kind of input."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1250, 2500, 5000, 10_000])
    sizes = parser.parse_args().sizes
    print(f"| Triples | {' | '.join(f'{size:,}' for size in sizes)} |")
    # A process for each check, or a size would find the names of the one before in the caches.
    with Pool(1, maxtasksperchild=1) as pool:
        for kind in KINDS:
            cells = [f"{pool.apply(seconds, (kind, size)):.2f} s" for size in sizes]
            print(f"| {kind} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
