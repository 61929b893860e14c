"""The guard, round a model whose texts are scripted."""

from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.guard import Guard
from g2t_fairseq.faithfulness.checker import RULES
from g2t_fairseq.models.protocol import Model, Text
from g2t_fairseq.planning.parts import halves

FACTS = (("Zed", "home", "Oslo"), ("Zed", "pet", "Rex"), ("Rex", "breed", "Pug"))


class Scripted(Model):
    def __init__(self, write):
        super().__init__(None, None)
        self.write = write

    def search(self, graphs, search):
        return [[Text(text, 0, []) for text in self.write(graph.facts)] for graph in graphs]


def described(write, n, facts=FACTS):
    (texts,) = Guard([Scripted(write)], RULES)([Graph(tuple(facts))], Settings(n=n))
    return [(text.text, text.plain) for text in texts]


def true(facts):
    return " ".join(f"{subject} goes with {obj}." for subject, _, obj in facts)


def test_a_failing_candidate_is_dropped():
    assert described(lambda facts: ["Zed lives in Paris.", true(facts)], 1) == [
        (true(FACTS), False)
    ]


def test_pieces_take_the_place_of_a_graph_that_is_too_large():
    assert described(lambda facts: [true(facts[:2])], 1) == [(true(FACTS), False)]


def test_only_the_fact_that_always_fails_is_plain():
    found = described(lambda facts: [true(facts).replace("Oslo", "Paris")], 1)
    assert found == [("The home of Zed is Oslo. Zed goes with Rex. Rex goes with Pug.", True)]


def test_an_unfinished_text_fails_and_too_few_texts_repeat():
    plain = ("The home of Zed is Oslo.", True)
    assert described(lambda _: ["Zed lives in Oslo and"], 2, FACTS[:1]) == [plain] * 2
    assert described(lambda _: ["Zed lives in Oslo."], 1, FACTS[:1]) == [
        ("Zed lives in Oslo.", False)
    ]


NAMES = st.sampled_from(["Zed", "Oslo", "Tarn", "1990", "Rex"])
GRAPHS = st.lists(
    st.tuples(NAMES, st.sampled_from(["home", "owns"]), NAMES), min_size=1, max_size=6, unique=True
)


@given(GRAPHS, st.integers(1, 4), st.randoms(use_true_random=False))
def test_whatever_the_model_writes_every_text_passes(facts, n, random):
    def write(part):
        return [
            random.choice([true(part), true(part[1:]), f"{true(part)} It has 77."]) for _ in "ab"
        ]

    texts = [text for text, _ in described(write, n, facts)]
    assert len(texts) == n
    assert not any(verdict.findings for verdict in RULES([Graph(tuple(facts))], [texts])[0])


@given(GRAPHS)
def test_halves_have_every_fact_once(facts):
    parts = halves(facts)
    assert all(parts)
    assert sorted(fact for part in parts for fact in part) == sorted(facts) * (len(facts) > 1)
