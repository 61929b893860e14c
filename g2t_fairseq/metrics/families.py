"""How each family of metrics is computed, and what it adds to the signature."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from importlib.metadata import version
from itertools import accumulate, pairwise
from statistics import fmean
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from sacrebleu.metrics import TER

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH, guess_language, language_code
from g2t_fairseq.faithfulness.verdict import is_read
from g2t_fairseq.metrics import bertscore, diversity, parent
from g2t_fairseq.metrics.multi_score import best_matching
from g2t_fairseq.metrics.setting import Setting, Statistics, ratios
from g2t_fairseq.metrics.statistics import Sets, scores_of, statistics

# From each graph's outputs to its matrix of sentence scores, outputs by references.
PairScorer = Callable[[Sets, Setting], Iterable[np.ndarray]]


class Family(NamedTuple):
    """`measure` takes all systems at once, so that work on the references is done only once."""

    measure: Callable[[Sequence[Sets], Setting], list[Statistics]]
    signature: Callable[[Setting], str] | None = None
    additive: bool = True  # the rows of some graphs give those graphs' scores


def _one_by_one(
    measure: Callable[[Sets, Setting], Statistics], systems: Sequence[Sets], setting: Setting
) -> list[Statistics]:
    return [measure(outputs, setting) for outputs in systems]


def _overlap(outputs: Sets, setting: Setting) -> Statistics:
    rows = statistics(outputs, setting.references, setting.protocol)
    return Statistics(rows, partial(scores_of, protocol=setting.protocol))


def _faithfulness(systems: Sequence[Sets], setting: Setting) -> list[Statistics]:
    from g2t_fairseq.faithfulness.checker import Checker  # slow to load

    graphs, checker = (
        [Graph.of(triples) for triples in setting.triples],
        Checker(language=setting.lang),
    )
    found = []
    for verdicts in setting.verdicts or (checker(graphs, outputs) for outputs in systems):
        if not is_read([verdicts]):
            raise InputError("Faithfulness reads English only; choose other --metrics")
        # Among English texts, one that cannot be read as English is garbled.
        means = [100 * fmean(verdict.faithfulness or 0 for verdict in texts) for texts in verdicts]
        found.append(ratios({"faithfulness": (means, 1)}))
    return found


def _checker_signature(setting: Setting) -> str:
    return setting.checker or "model"


def _matrices(
    label: str, scorer: PairScorer, systems: Sequence[Sets], setting: Setting
) -> list[list[np.ndarray]]:
    """For each system and graph, its rows of the scorer's matrix."""
    from tqdm import tqdm

    together = [[text for texts in row for text in texts] for row in zip(*systems, strict=True)]
    for number, texts in enumerate(together, 1):
        longest, what = max(map(len, texts)), f"characters in an output for {label}"
        limits.require_at_most(limits.TEXT_CHARACTERS, longest, what, f"graph {number}")
    scored = scorer(together, setting)
    matrices = list(tqdm(scored, label, len(together), False, unit="graph", disable=None))
    bounds = pairwise(accumulate((len(outputs[0]) for outputs in systems), initial=0))
    return [[matrix[start:end] for matrix in matrices] for start, end in bounds]


def _best_reference(
    key: str, scorer: PairScorer, systems: Sequence[Sets], setting: Setting
) -> list[Statistics]:
    """A sentence metric's mean against each output's best reference, and its Multi-Score."""
    return [
        ratios(
            {
                key: ([100 * matrix.max(1).mean() for matrix in matrices], 1),
                f"ms_{key}": ([100 * best_matching(matrix)[0] for matrix in matrices], 1),
            }
        )
        for matrices in _matrices(key, scorer, systems, setting)
    ]


def _ter_edits(outputs: Sets, setting: Setting) -> Iterator[np.ndarray]:
    ter, normal = TER(), setting.protocol.normalise
    for produced, given in zip(outputs, setting.references, strict=True):
        edits = {
            text: [ter.sentence_score(normal(text), [normal(other)]).num_edits for other in given]
            for text in set(produced)
        }
        yield np.array([edits[text] for text in produced], dtype=float)


def _ter(systems: Sequence[Sets], setting: Setting) -> list[Statistics]:
    """The corpus score is the fewest edits to any reference over the references' mean length."""
    normal = setting.protocol.normalise
    lengths = [np.array([len(normal(t).split()) for t in given]) for given in setting.references]
    mean_lengths, found = [words.mean() for words in lengths], []
    for matrices in _matrices("ter", _ter_edits, systems, setting):
        fewest = [100 * edits.min(1).mean() for edits in matrices]
        rates = (100 * edits / words for edits, words in zip(matrices, lengths, strict=True))
        multi = [best_matching(rate, maximize=False)[0] for rate in rates]
        found.append(ratios({"ter": (fewest, mean_lengths), "ms_ter": (multi, 1)}))
    return found


def _is_english(setting: Setting) -> bool:
    """As stated, or else as the references show."""
    texts = (given[0] for given in setting.references)
    return language_code(setting.lang or guess_language(texts)) == ENGLISH


def load_wordnet() -> Any:
    """NLTK's WordNet, or a message that says how to get it."""
    try:
        from nltk.corpus import wordnet

        wordnet.ensure_loaded()
    except (ImportError, LookupError):
        raise InputError(
            "METEOR needs NLTK and WordNet: run `pip install '.[metrics]'` in g2t_fairseq's folder,"
            " and then `python -m nltk.downloader wordnet`"
        ) from None
    return wordnet


def _meteor_pairs(outputs: Sets, setting: Setting) -> Iterator[np.ndarray]:
    if not _is_english(setting):
        raise InputError("METEOR knows the stems and synonyms of English only")
    wordnet, words = load_wordnet(), setting.protocol.words
    from nltk.stem.porter import PorterStemmer
    from nltk.translate.meteor_score import single_meteor_score

    # NLTK would look up every word anew for each pair of texts.
    stemmer = SimpleNamespace(stem=cache(PorterStemmer().stem))
    synonyms = SimpleNamespace(synsets=cache(wordnet.synsets))
    meteor = partial(single_meteor_score, stemmer=stemmer, wordnet=synonyms)
    for produced, given in zip(outputs, setting.references, strict=True):
        yield np.array([[meteor(words(b), words(a)) for b in given] for a in produced])


def _parent_pairs(outputs: Sets, setting: Setting) -> Iterator[np.ndarray]:
    def words(text: str) -> list[str]:
        return setting.protocol.words(text.lower())

    for produced, given, triples in zip(outputs, setting.references, setting.triples, strict=True):
        facts = [words(subject) + words(obj) for subject, _, obj in Graph.of(triples).facts]
        references = [words(text) for text in given]
        yield np.array([parent.parent(words(text), references, facts) for text in produced])


def _bertscore_model(setting: Setting) -> str:
    default = bertscore.ENGLISH if _is_english(setting) else bertscore.MULTILINGUAL
    return setting.bertscore_model or default


def _bertscore_pairs(outputs: Sets, setting: Setting) -> Iterator[np.ndarray]:
    return bertscore.BertScore(_bertscore_model(setting)).pairs(outputs, setting.references)


FAMILIES = {
    "overlap": Family(partial(_one_by_one, _overlap)),
    "self_bleu": Family(partial(_one_by_one, diversity.self_bleu)),
    "distinct": Family(partial(_one_by_one, diversity.distinct), additive=False),
    "faithfulness": Family(_faithfulness, _checker_signature),
    "meteor": Family(
        partial(_best_reference, "meteor", _meteor_pairs), lambda _: f"nltk-{version('nltk')}"
    ),
    "parent": Family(
        partial(_best_reference, "parent", _parent_pairs), lambda _: f"lambda-{parent.GRAPH_WEIGHT}"
    ),
    "bertscore": Family(partial(_best_reference, "bertscore", _bertscore_pairs), _bertscore_model),
    "ter": Family(_ter, lambda _: f"sacrebleu-{version('sacrebleu')}-lc"),
}
