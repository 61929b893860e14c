"""The metrics beyond the default five, each against a value from elsewhere."""

import json
import sys
from itertools import permutations
from random import Random
from statistics import fmean, stdev
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import corpus_ter, sentence_bleu, sentence_ter
from support import assert_refused, g2t, write_records

from g2t_fairseq import InputError, compare, score
from g2t_fairseq.metrics import families
from g2t_fairseq.metrics.parent import parent

TEXTS = st.lists(st.sampled_from(["a", "b", "The", "the", "café,", "."]), max_size=7).map(" ".join)
PAIRS = st.lists(TEXTS, min_size=2, max_size=2)
REFERENCES = st.lists(TEXTS.filter(bool), min_size=2, max_size=2)
BORN = [[["Zed", "birthPlace", "Quenby"], ["Zed", "employer", "Velmora"]]]


@given(st.lists(st.tuples(PAIRS, REFERENCES), min_size=1, max_size=3))
def test_ter_equals_sacrebleus(graphs):
    outputs, references = zip(*graphs, strict=True)
    found = score(outputs, references, "cased", metrics=["ter", "ms_ter"])
    columns = list(zip(*references, strict=True))
    assert found.ter == pytest.approx(
        fmean(corpus_ter(slot, columns).score for slot in zip(*outputs, strict=True))
    )
    fewest = [
        min(
            (sentence_ter(a, [x]).score + sentence_ter(b, [y]).score) / 2
            for x, y in permutations(given)
        )
        for (a, b), given in graphs
    ]
    assert found.ms_ter == pytest.approx(fmean(fewest))


@pytest.mark.parametrize(
    ("ending", "expected"),
    [("in the norland choir grey gulls .", 0.688), (".", 0.746), ("from quenby , vessen .", 0.786)],
)
def test_parent_gives_the_values_of_its_authors_test(ending, expected):
    """Their example with each word replaced by another, which cannot change PARENT."""
    start = "ines varga ( march 11 , 1951 -- may 2 , 2010 ) was a singer "
    reference = start + "in the quenby choir lanterns ."
    values = (
        "ines varga|march 11 , 1951|quenby , vessen|may 2 , 2010|holt , dunmere|female|singer|voice"
    )
    facts = [value.split() for value in values.split("|")]
    (found,) = parent((start + ending).split(), [reference.split()], facts, graph_weight=0.9)
    assert found == pytest.approx(expected, abs=0.0005)


def test_parent_takes_the_best_reference_and_the_graphs_names():
    text, other = "Zed of Quenby works for Velmora.", "Velmora pays Zed, from Quenby."
    found = score([[text, ""]], [[other, text]], metrics=["parent", "ms_parent"], triples=BORN)
    assert (found.parent, found.ms_parent) == pytest.approx((50, 50))


def test_meteor_matches_stems_and_synonyms(monkeypatch):
    """WordNet is a separate download, so one set of synonyms stands in for it."""
    lemmas = [SimpleNamespace(name=lambda word=word: word) for word in ("big", "vast")]
    synset = SimpleNamespace(lemmas=lambda: lemmas)
    wordnet = SimpleNamespace(synsets=lambda word: [synset] if word in ("big", "vast") else [])
    monkeypatch.setattr(families, "load_wordnet", lambda: wordnet)
    found = score([["Big ships sail north"]], [["vast ship sails far north"]], metrics=["meteor"])
    # All 4 words match, in 2 runs, and the reference has 5.
    mean = 1 * 0.8 / (0.9 * 1 + 0.1 * 0.8)
    assert found.meteor == pytest.approx(100 * mean * (1 - 0.5 * (2 / 4) ** 3))
    with pytest.raises(InputError, match="English only"):
        score([["Дом"]], [["Дом"]], metrics=["meteor"])


def test_meteor_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk.corpus", None)
    with pytest.raises(InputError, match=r"nltk\.downloader wordnet"):
        score([["a"]], [["a"]], metrics=["meteor"])


def test_bertscore_equals_its_authors_package():
    """bert_score 0.3.13 gives these pairs 0.81930, 0.86220, 0.74344 and 0.73534."""
    first, second = "Zed was born in Quenby.", "Quenby is where the poet Zed comes from."
    references = ["The birthplace of Zed is Quenby.", "Zed, a poet, was born in Quenby."]
    model = "sentence-transformers/all-MiniLM-L6-v2:3"
    found = compare(
        {"one": [[second]], "twice": [[first, first]], "empty": [[" "]]},
        [references],
        metrics=["bertscore", "ms_bertscore"],
        bertscore_model=model,
    )
    values = [row[key] for row in found["systems"].values() for key in found["best"]]
    assert values == pytest.approx([74.344, 74.344, 86.220, 84.075, 0, 0], abs=0.002)
    assert f"|bertscore:{model}|" in found["signature"]
    with pytest.raises(InputError, match="a model and a layer"):
        score([["a"]], [["a"]], metrics=["bertscore"], bertscore_model="roberta")


@given(st.lists(st.lists(TEXTS, min_size=3, max_size=3), min_size=1, max_size=3))
def test_self_bleu_needs_no_references(outputs):
    found = score(outputs, None, "cased", metrics=["self_bleu", "self_bleu_others"])
    pairs = [pair for texts in outputs for pair in permutations(texts, 2)]
    assert found.self_bleu_others == pytest.approx(
        fmean(sentence_bleu(a, [b]).score for a, b in pairs)
    )
    assert found.self_bleu == pytest.approx(
        score(outputs, [["x"]] * len(outputs), "cased").self_bleu
    )


def test_distinct_counts_over_all_outputs():
    outputs = [["A b a", "a b"], ["b c", ""]]
    found = score(outputs, None, "cased", metrics=["Distinct-1,distinct_2", "distinct_4"])
    assert (found.distinct_1, found.distinct_2, found.distinct_4) == pytest.approx((300 / 7, 75, 0))


def test_distincts_interval_is_as_wide_as_its_spread_over_test_sets():
    random = Random(1)

    def test_set():
        return [[" ".join(str(random.randrange(900)) for _ in range(6))] for _ in range(60)]

    spread = stdev(score(test_set(), None, metrics=["distinct_1"]).distinct_1 for _ in range(60))
    row = compare({"a": test_set()}, None, metrics=["distinct_1"])["systems"]["a"]
    low, high = row["intervals"]["distinct_1"]
    assert low < row["distinct_1"] < high
    assert 0.8 < (high - low) / (2 * 1.96 * spread) < 1.8  # the jackknife errs on the wide side


def test_without_references_the_command_gives_faithfulness_and_diversity(tmp_path):
    texts = ["Zed was born in Quenby and works for Velmora.", "Zed was born in Quenby."]
    file = write_records(tmp_path / "a.jsonl", [{"triples": BORN[0], "descriptions": texts}])
    done = g2t("score", "--hyp", file, "--json")
    found = json.loads(done.stdout)
    assert list(found) == ["faithfulness", "self_bleu", "distinct_1", "distinct_2", "signature"]
    assert found["faithfulness"] == pytest.approx((100 + 50) / 2, abs=2)
    assert "no references" in done.stderr


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        ("bleu", "BLEU needs references"),
        ("faithfulness", "needs the triples"),
        ("self_bleu_others", "two outputs"),
        ("rouge", "no metric rouge; there are bleu"),
    ],
)
def test_a_metric_says_what_it_lacks(tmp_path, metric, cause):
    (tmp_path / "a.txt").write_text("Zed sings.\n")
    assert_refused(g2t("score", "--hyp", tmp_path / "a.txt", "--metrics", metric), cause)
