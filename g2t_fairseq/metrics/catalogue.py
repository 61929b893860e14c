"""The table of metrics: what `--metrics` can name, and what each one needs."""

from collections.abc import Iterable
from typing import NamedTuple

from g2t_fairseq.core.errors import InputError


class Metric(NamedTuple):
    """A score on a scale of 100. Metrics of one `family` are computed together (families.py)."""

    label: str
    family: str
    meaning: str
    higher_is_better: bool = True
    of_sets: bool = False  # it compares only systems with the same number of outputs a graph
    needs_references: bool = True
    needs_triples: bool = False


def _with_multi_score(key: str, metric: Metric, label: str = "") -> dict[str, Metric]:
    meaning = f"{metric.label} with each output matched to a different reference"
    multi = metric._replace(label=label or f"MS-{metric.label}", meaning=meaning, of_sets=True)
    return {key: metric, f"ms_{key}": multi}


def _diversity(label: str, family: str, meaning: str, higher_is_better: bool) -> Metric:
    return Metric(label, family, meaning, higher_is_better, of_sets=True, needs_references=False)


METRICS = {
    **_with_multi_score("bleu", Metric("BLEU", "overlap", "words shared with the references")),
    **_with_multi_score(
        "chrf", Metric("chrF++", "overlap", "letters and words shared with a reference"), "MS-chrF"
    ),
    **_with_multi_score(
        "ter", Metric("TER", "ter", "edits needed to reach a reference", higher_is_better=False)
    ),
    **_with_multi_score(
        "meteor", Metric("METEOR", "meteor", "words, stems and synonyms shared with a reference")
    ),
    **_with_multi_score(
        "bertscore", Metric("BERTScore", "bertscore", "closeness in meaning to a reference")
    ),
    **_with_multi_score(
        "parent",
        Metric(
            "PARENT", "parent", "words shared with a reference or the graph", needs_triples=True
        ),
    ),
    "faithfulness": Metric(
        "Faithfulness",
        "faithfulness",
        "how little an automatic check finds left out, misstated, repeated, added or misspelt",
        needs_references=False,
        needs_triples=True,
    ),
    "self_bleu": _diversity("Self-BLEU", "self_bleu", "how alike a graph's outputs are", False),
    "self_bleu_others": _diversity(
        "Self-BLEU (others)", "self_bleu", "Self-BLEU without each text against itself", False
    ),
    **{
        f"distinct_{n}": _diversity(
            f"Distinct-{n}",
            "distinct",
            f"different {n}-grams among all the outputs' {n}-grams",
            True,
        )
        for n in (1, 2, 3, 4)
    },
}
DEFAULT = ("bleu", "chrf", "ms_bleu", "ms_chrf", "self_bleu")


def metric_keys(names: Iterable[str]) -> list[str]:
    """The keys for names as people type them, such as `chrF++`, `MS-BLEU` or `bleu,ter`."""
    words = ",".join([names] if isinstance(names, str) else names).replace(" ", ",").split(",")
    keys = [word.lower().replace("-", "_").removesuffix("++") for word in words if word]
    unknown = [key for key in keys if key not in METRICS]
    if unknown or not keys:
        raise InputError(f"no metric {', '.join(unknown)}; there are {', '.join(METRICS)}")
    return list(dict.fromkeys(keys))
