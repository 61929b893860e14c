from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.choice import choose, reference_sets
from g2t_fairseq.decoding.select import best_set
from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.familiar import Familiar
from g2t_fairseq.models.cge.job import Text
from g2t_fairseq.models.cge.vocabulary import Vocabulary


def pool(seed, candidates):
    random = np.random.default_rng(seed)
    scores = random.uniform(0, 100, (candidates, 7))
    return scores, reference_sets(7, random)[:12], random.choice([0.0, 0.0, 10.0], candidates)


def value(members, scores, draws, costs):
    matrices = [scores[np.ix_(members, draw)] for draw in draws]
    weights = [each[linear_sum_assignment(each, maximize=True)].sum() for each in matrices]
    return np.mean(weights) - costs[list(members)].sum()


@pytest.mark.parametrize("count", [1, 2, 3, 5])
@pytest.mark.parametrize("seed", range(5))
def test_small_pools_equal_brute_force(seed, count):
    problem = pool(seed, 7)
    best = max(value(members, *problem) for members in combinations(range(7), count))
    assert value(choose(*problem, count), *problem) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(5))
def test_no_swap_improves_the_choice_from_a_large_pool(seed):
    problem = pool(seed, 14)
    chosen = choose(*problem, 3)
    assert len(set(chosen)) == 3
    swaps = [
        [*kept, new] for kept in combinations(chosen, 2) for new in range(14) if new not in kept
    ]
    assert max(value(each, *problem) for each in swaps) == pytest.approx(value(chosen, *problem))
    merit = (problem[0].mean(1) - problem[2])[chosen]
    assert merit.tolist() == sorted(merit, reverse=True)


def test_faithful_and_distinct_texts_win_over_frequent_ones(data):
    graph = levi.from_triples([("Zed", "birthPlace", "Quenby")], data.vocabulary)
    faithful = ["Zed was born in Quenby.", "Quenby is where Zed was born."]
    texts = ["Zed was born in Paris."] * 4 + faithful * 3 + ["Zed was born in quenby ."]
    samples = [Text(text, 0, []) for text in texts]
    assert [each.text for each in best_set(graph, samples, samples, Settings(n=2))] == faithful
    assert len(best_set(graph, samples, samples, Settings(n=5))) == 5


def test_an_unfamiliar_predicate_is_kept(data):
    graph = levi.from_triples([("Zed", "foundedIn", "Quenby")], data.vocabulary)
    good = "Zed was founded in Quenby."
    samples = [Text(text, 0, []) for text in ["Zed is from Quenby."] * 4 + [good] * 3]
    marked = Familiar(7, frozenset(), frozenset()).marked(graph)
    assert best_set(marked, samples, samples, Settings(n=1))[0].text == good
    assert best_set(graph, samples, samples, Settings(n=1))[0].text != good


def test_a_text_that_stops_short_loses(data):
    graph = levi.from_triples([("Zed", "birthPlace", "Quenby")], data.vocabulary)
    samples = [Text("Zed was born in Quenby.", 0, [])] * 3
    beams = [Text(text, 0, []) for text in ("Zed was born in Quenby and", "Quenby bore Zed.")]
    assert best_set(graph, samples, beams + samples, Settings(n=2))[1].text == "Quenby bore Zed."


def test_a_text_that_the_model_doubts_loses(data):
    graph = levi.from_triples([("Zed", "knows", "Quenby")], data.vocabulary)
    samples = [Text("Zed knows Quenby.", 0, [-0.1])] * 3
    beams = [Text("The Zed knows Quenby.", 0, [-12]), Text("It is Zed that knows Quenby.", 0, [-3])]
    assert best_set(graph, samples, beams + samples, Settings(n=2))[1].text == beams[1].text


def test_translated_names_are_no_faults():
    graph = levi.from_triples([("Zed", "birthPlace", "Quenby")], Vocabulary([], []))
    whole, short = "Известный Зед родился в Квенби.", "Он родился там."
    samples = [Text(text, 0, []) for text in [whole] * 4 + [short] * 3]
    assert not Vocabulary.learn([whole, short, "Zed"], 10).is_latin
    assert best_set(graph, samples, samples, Settings(n=1), checked=False)[0].text == whole


def test_a_russian_text_must_sound_the_names():
    graph = levi.from_facts([("Alan Bean", "birth place", "London")], Vocabulary([], []))
    wrong, right = "Алан Бин родился в Париже.", "Алан Бин родился в Лондоне."
    samples = [Text(text, 0.0, [0.0]) for text in (wrong, wrong, right)]
    assert best_set(graph, samples, samples, Settings(n=1), checked=False)[0].text == right
