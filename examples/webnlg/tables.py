"""Scores the study's results, and prints the tables of docs/results.md.

`run.sh --tables` calls this.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from rows import HERE, LANGUAGES, METRICS, PUBLISHED, PUBLISHED_MISTAKES, ROWS

from g2t_fairseq import InputError, check
from g2t_fairseq.core.record import Record
from g2t_fairseq.metrics.bootstrap import estimates
from g2t_fairseq.metrics.catalogue import METRICS as CATALOGUE
from g2t_fairseq.metrics.protocols import PAPER
from g2t_fairseq.metrics.statistics import scores_of, statistics
from g2t_fairseq.storage.files import ENCODING
from g2t_fairseq.testsets.corpus import read_corpus, seen_and_unseen
from g2t_fairseq.testsets.text_files import Column, Entry, read_column
from g2t_fairseq.testsets.text_sets import align

# Each tests a claim of the paper's, or of ours.
PAIRS = (
    ("sample", "beam"),
    ("top-k", "beam"),
    ("stochastic", "beam"),
    ("stochastic-ensemble", "beam"),
    ("stochastic-ensemble", "ensemble"),
    ("plan-latent", "stochastic"),
    ("codes-latent", "plan-latent"),
    ("codes-latent", "codes-beam"),
    ("codes-latent", "beam"),
    ("select-cge", "ensemble"),
    ("select-vae", "stochastic-ensemble"),
)
KINDS = ("spelling", "omission", "repetition", "addition")
_LABELS = [CATALOGUE[metric].label for metric in METRICS]
_SCORER = partial(scores_of, protocol=PAPER)


class Results:
    """One language's rows, on the test graphs whose categories training has."""

    def __init__(self, folder: Path, corpus: Path, lang: str) -> None:
        self.lang = lang
        splits = read_corpus(corpus, lang, ENCODING)
        self.records = seen_and_unseen(splits).get("test_seen", splits["test"])
        files = {name: folder / f"{name}.jsonl.gz" for name in ROWS}
        self.texts = {n: _texts(file, self.records) for n, file in files.items() if file.exists()}
        references = [record.references for record in self.records]
        self.statistics = {n: statistics(sets, references, PAPER) for n, sets in self.texts.items()}
        found = estimates(list(self.statistics.values()), _SCORER)
        self.estimates = dict(zip(self.statistics, found, strict=True))

    def scores(self) -> str:
        """The table of every row's scores, with the published ones in brackets."""
        rows = []
        for name, row in ROWS.items():
            published = [f" ({value:.2f})" for value in PUBLISHED[self.lang].get(name, ())]
            cells = ["not run"] * len(METRICS)
            if name in self.estimates:
                found = [self.estimates[name][metric] for metric in METRICS]
                cells = [f"{e.value:.2f} ±{(e.high - e.low) / 2:.1f}" for e in found]
            if published:
                cells = [ours + theirs for ours, theirs in zip(cells, published, strict=True)]
            rows.append([row.title, *cells])
        return _table([LANGUAGES[self.lang], *_LABELS], rows)

    def differences(self) -> str:
        """The table of the differences between PAIRS, with their p-values."""
        rows = []
        for name, other in PAIRS:
            if {name, other} <= self.statistics.keys():
                base, found = estimates([self.statistics[other], self.statistics[name]], _SCORER)
                cells = [
                    f"{found[m].value - base[m].value:+.2f} (p {found[m].p:.3f})" for m in METRICS
                ]
                rows.append([f"`{name}` less `{other}`", *cells])
        return _table([LANGUAGES[self.lang], *_LABELS], rows)

    def mistakes(self) -> str:
        """The table of how many texts have each kind of finding."""
        rows = []
        titles = {ROWS[name].title: (name, sets) for name, sets in self.texts.items()}
        titles["The references"] = ("", [record.references for record in self.records])
        kinds_of = []  # by graph and text, since rows share many of their texts
        for index, record in enumerate(self.records):
            distinct = list({text for _, sets in titles.values() for text in sets[index]})
            checked = zip(
                distinct, check(record.triples, distinct, checker="rules", lang="en"), strict=True
            )
            kinds_of.append({text: {f["kind"] for f in findings} for text, findings in checked})
        for title, (name, sets) in titles.items():
            found = [kinds_of[index][text] for index, texts in enumerate(sets) for text in texts]
            cells = [f"{100 * fmean(kind in kinds for kinds in found):.1f}%" for kind in KINDS]
            for place, rate in enumerate(PUBLISHED_MISTAKES.get(name, ())):
                cells[place] += f" ({rate:.0%})"
            rows.append([title, *cells])
        return _table(["Texts with a finding", *(kind.capitalize() for kind in KINDS)], rows)


def _texts(file: Path, records: list[Record]) -> list[list[str]]:
    graphs = Column("the test set", [Entry(r.id, [], r.where) for r in records], plain=False)
    _, entries = align([graphs, read_column(file, "descriptions", ENCODING)])
    return [entry.texts for entry in entries]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]]) if lines[1:] else ""


def main() -> None:
    """Print the tables of each language that has results."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="WebNLG, as a folder or zip")
    parser.add_argument("--results", type=Path, default=HERE / "results")
    parser.add_argument("--lang", choices=LANGUAGES, help="default: both")
    parser.add_argument("--plot", type=Path, help="an .svg or .png of quality against diversity")
    args = parser.parse_args()
    languages = [args.lang] if args.lang else list(LANGUAGES)
    languages = [lang for lang in languages if any(args.results.glob(f"{lang}/*.jsonl.gz"))]
    if not languages:
        raise InputError("holds no results", args.results)
    studies = [Results(args.results / lang, args.data, lang) for lang in languages]
    tables = [study.scores() for study in studies] + [study.differences() for study in studies]
    # The check knows English only.
    tables += [study.mistakes() for study in studies if study.lang == "en"]
    print("\n\n".join(filter(None, tables)))
    if args.plot:
        from plot import plot

        plot({study.lang: study.estimates for study in studies}, args.plot)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(f"tables: {error}", file=sys.stderr)
        sys.exit(2)
