import json
import math
import sys
from itertools import pairwise, permutations, product
from random import Random

import numpy as np
import pytest
from support import (
    DATA,
    assert_refused,
    g2t,
    needs_data,
    parse_records,
    read_records,
    write_records,
)

from g2t_fairseq import Coherence
from g2t_fairseq.coherence import parsing
from g2t_fairseq.coherence.content_model import ContentModel
from g2t_fairseq.coherence.evaluation import PUBLISHED, published_figures
from g2t_fairseq.coherence.lsa import Lsa
from g2t_fairseq.coherence.ordering import best_order
from g2t_fairseq.coherence.rankings import Ranking
from g2t_fairseq.coherence.sentences import Sentence

ESSAY = [
    "The council approved a new bridge on Monday.",
    "The bridge will cross the river near the harbour.",
    "The harbour handles most of the grain.",
    "Penguins enjoy cold fish.",
]
NOUNS = ["farmer", "horse", "barn", "doctor", "child", "river", "boat", "teacher", "book", "fox"]


def stories(seed, count):
    """Each sentence's object is the next one's subject."""
    random = Random(seed)
    verbs = ["saw", "followed", "found", "passed"]
    return [
        {
            "sentences": [
                f"The {a} {verb} the {b}."
                for verb, (a, b) in zip(verbs, pairwise(nouns), strict=True)
            ]
        }
        for nouns in (random.sample(NOUNS, 5) for _ in range(count))
    ]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stories")
    return [write_records(folder / f"{seed}.jsonl", stories(seed, 10)) for seed in (1, 2)]


def test_score_gives_paragraphs_the_whole_and_the_weakest_link(tmp_path):
    text = "\ufeff" + "\r\n".join(ESSAY) + "\r\n\r\n\r\nOnly one sentence."
    (tmp_path / "essay.txt").write_bytes(text.encode())
    first, second = parse_records(
        g2t("coherence", "score", tmp_path / "essay.txt", "--json").stdout
    )
    assert (first["sentences"], first["weakest_link"]) == (ESSAY, 2)
    assert first["score"] == Coherence().score(ESSAY).score
    assert second["score"] is None
    assert second["whole_text_score"] == Coherence().score([*ESSAY, "Only one sentence."]).score
    printed = g2t("coherence", "score", tmp_path / "essay.txt").stdout
    for phrase in ("between sentences 3 and 4", "line 7\n  no score", "The whole text"):
        assert phrase in printed


def test_records_keep_their_keys_and_grids_are_printed(tmp_path):
    records = [
        {"id": 1, "sentences": []},
        {"id": 2, "descriptions": ["The dog slept. The cat bit the dog.", "Hm."]},
    ]
    file = write_records(tmp_path / "a.jsonl", records)
    empty, several = parse_records(g2t("coherence", "score", file, "--json").stdout)
    assert (empty["id"], empty["score"]) == (1, None)
    assert [type(score) for score in several["score"]] == [float, type(None)]
    assert (
        "       dog  cat\n    1  S    -\n    2  O    S\n" in g2t("coherence", "grid", file).stdout
    )


def test_a_very_long_text():
    found = Coherence().score(ESSAY * 1000)
    assert len(found.sentences) == 4000
    assert math.isfinite(found.score)


@pytest.mark.parametrize("flags", [[], ["--combined"]])
def test_train_evaluate_and_order(corpus, tmp_path, flags):
    model = tmp_path / "model.json"
    assert g2t("coherence", "train", corpus[0], "--out", model, *flags).returncode == 0
    assert ("content" in json.loads(model.read_text())) == bool(flags)
    (row,) = parse_records(
        g2t("coherence", "evaluate", corpus[1], "--model", model, "--json").stdout
    )
    assert row["accuracy"] == 100

    true = stories(3, 1)[0]["sentences"]
    file = write_records(tmp_path / "a.jsonl", [{"sentences": [true[n] for n in (2, 0, 3, 1)]}])
    (found,) = parse_records(g2t("coherence", "order", file, "--model", model, "--json").stdout)
    assert found["order"] == [1, 3, 0, 2]


def test_the_table(corpus, tmp_path):
    records = [story | {"id": f"ntsb{n}.txt"} for n, story in enumerate(stories(2, 10))]
    test = write_records(tmp_path / "earthquakes.jsonl", records)
    done = g2t("coherence", "evaluate", test, "--train", corpus[0], "--json")
    rows = {row["model"]: row for row in parse_records(done.stdout)}
    assert len(rows) == 13
    assert rows["Coreference+Syntax+Salience+"]["accuracy"] == 100
    # The ids are those of the accidents corpus, whatever the file is called.
    assert rows["Coreference+Syntax+Salience+"]["published"] == 90.4
    assert rows["HMM content model"]["accuracy"] > 60
    ties = rows["Shortcut: more sentences wins"]
    assert (ties["accuracy"], ties["high"], ties["p"] < 0.01) == (0, 0, True)


@needs_data
@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_corpora_are_known_by_their_ids(name):
    records = read_records(DATA / "coherence" / f"{name}.test.jsonl")
    rankings = [Ranking([], [], "", True, record["id"]) for record in records]
    assert published_figures(rankings) == PUBLISHED[name]
    assert published_figures([*rankings, Ranking([], [], "", True, None)]) == ()


def test_training_never_writes_over_its_texts(corpus):
    assert_refused(g2t("coherence", "train", *corpus, "--out", corpus[1]), "is also the input")
    assert read_records(corpus[1]) == stories(2, 10)


@needs_data
def test_the_english_model_on_earthquakes():
    assert Coherence().evaluate(DATA / "coherence" / "earthquakes.test.jsonl").accuracy >= 80


def sentence(text):
    return Sentence(text, tuple(text.split()), tuple(text.split()), ())


def test_content_model_equals_a_sum_over_all_paths():
    counts = [
        [("<s>", "a", 3), ("a", "</s>", 3)],
        [("<s>", "b", 2), ("b", "a", 1), ("b", "</s>", 1)],
    ]
    model = ContentModel(counts, [[0, 2, 1], [1, 0, 0], [0, 0, 1], [3, 0, 0]], 0.5)
    assert model.emissions(("a",))[0] == pytest.approx(2 * math.log(3.5 / (3 + 0.5 * 5)))
    following = [
        model._log_probs[model._pairs.get(("b", w), 5 + model._words["b"])]
        for w in ("<s>", "a", "b", "</s>", "?")
    ]
    assert np.exp(following).sum(0) == pytest.approx([1, 1, 1])

    text = [sentence(item) for item in ("a", "b a", "z")]
    emissions = [model.emissions(item.words) for item in text]
    paths = {
        path: math.prod(model.transitions[step] for step in pairwise((-1, *path)))
        * math.exp(sum(row[state] for row, state in zip(emissions, path, strict=True)))
        for path in product(range(3), repeat=3)
    }
    found = 3 * model.features(text)[0] + sum(row.max() for row in emissions)
    assert found == pytest.approx(math.log(sum(paths.values())))
    assert [state % 3 for state in model.viterbi([s.words for s in text])] == list(
        max(paths, key=paths.get)
    )


def test_lsa_finds_words_alike_that_share_contexts():
    lsa = Lsa.fit([[sentence("cat purr")], [sentence("ship sail")]])
    assert lsa.features([sentence("cat"), sentence("purr"), sentence("sail")]) == pytest.approx(
        [0.5, 0], abs=1e-3
    )


def test_order_search():
    def chain(order):
        return sum(b == (a + 4) % 9 for a, b in pairwise(order))

    assert chain(best_order(9, chain)) == 8
    scores = {order: Random(str(order)).random() for order in permutations(range(5))}
    assert best_order(5, scores.get) == max(scores, key=scores.get)


def test_score_has_a_coherence_column(tmp_path):
    text = " ".join(ESSAY[:3])
    file = write_records(
        tmp_path / "a.jsonl", [{"descriptions": [text, "One."], "references": ["x"]}]
    )
    found = json.loads(g2t("score", "--hyp", file, "--ref", file, "--coherence", "--json").stdout)
    assert (found["coherence"], found["coherence_texts"]) == (
        Coherence().score(text).shuffles_beaten,
        1,
    )


@pytest.mark.parametrize(
    ("action", "content", "phrases"),
    [
        ("score", "\n", ["holds no text"]),
        ("score", '{"sentences": "One."}', ["line 1", "list of strings"]),
        ("score", '{"id": 1}', ["line 1", "neither"]),
        ("score", "word " * 2500, ["line 1", "characters in a sentence"]),
        ("order", "Dogs bark. " * 31, ["line 1", "limit is 30"]),
        ("evaluate", "One.", ["nothing can be ranked"]),
        (
            "evaluate",
            '{"sentences": ["A.", "B."], "permutations": [[1, 2]]}',
            ["line 1", "permutation"],
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(tmp_path, action, content, phrases):
    (tmp_path / "file").write_text(content)
    assert_refused(g2t("coherence", action, tmp_path / "file"), "file", *phrases)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "broken JSON"),
        ('{"format": 2}', "newer"),
        ('{"format": 1, "grid": {}, "weights": [1]}', "damaged"),
    ],
)
def test_bad_model(corpus, tmp_path, content, cause):
    (tmp_path / "m.json").write_text(content)
    assert_refused(
        g2t("coherence", "score", corpus[0], "--model", tmp_path / "m.json"), "m.json", cause
    )


def test_without_the_parser(corpus, monkeypatch):
    parsing.parser_for.cache_clear()
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert_refused(g2t("coherence", "grid", corpus[0]), "pip install", "spacy download")
