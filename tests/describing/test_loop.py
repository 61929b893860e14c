"""The loop, round a writer whose texts are scripted. Such a writer is all that a new one needs."""

from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq import Describer, check, read_graphs
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.models.texts import Text
from g2t_fairseq.writers import choice
from g2t_fairseq.writers.writer import Writer

FACTS = [("Zed", "home", "Oslo"), ("Zed", "pet", "Rex"), ("Zed", "car", "Volvo")]


class Scripted(Writer):
    def __init__(self, script):
        self.script, self.asked = script, []

    def write(self, requests, settings):
        self.asked += [plan.facts for plans in requests for plan in plans]
        return [[Text(self.script(plan.facts), 0, []) for plan in plans] for plans in requests]


def describer_of(writer):
    with mock.patch.object(choice, "WRITERS", [lambda _: choice.Chosen(writer, "stub")]):
        return Describer(checker="rules")


def described(writer, n, facts=FACTS):
    return [(d.text, d.plain) for d in next(describer_of(writer).describe_checked([facts], n))]


def true(facts):
    return " ".join(f"{subject} goes with {obj}." for subject, _, obj in facts)


def test_only_the_sentence_that_failed_is_written_again():
    writer = Scripted(lambda f: true(f).replace("Rex", "Rex at 77" if len(f) > 1 else "Rex"))
    assert described(writer, 1) == [(true(FACTS), False)]
    assert writer.asked == [tuple(FACTS), (FACTS[1],)]


def test_only_the_fact_that_always_fails_is_plain():
    found = described(Scripted(lambda facts: true(facts).replace("Oslo", "Paris")), 1)
    assert found == [("The home of Zed is Oslo. Zed goes with Rex. Zed goes with Volvo.", True)]


def test_a_spare_draft_is_written_only_for_one_that_fails():
    facts = [*FACTS, ("Zed", "boat", "Tern"), ("Zed", "club", "Odd")]

    def asked(script):
        writer = Scripted(script)
        writer.policy = Policy(is_literal=True)
        describer_of(writer).describe(facts, 2)
        return writer.asked

    def literal(some):
        return " ".join(f"The {predicate} of Zed is {obj}." for _, predicate, obj in some)

    first, _ = asked(literal)
    assert len(asked(lambda some: literal(some[: 4 if some == first else 5]))) == 3


def test_a_unit_that_the_header_gives_must_be_said():
    facts = [("Zed", "tuition (USD)", "250")]
    for text, is_plain in (("Zed costs 250.", True), ("Zed costs $250.", False)):
        assert described(Scripted(lambda _, text=text: text), 1, facts)[0][1] == is_plain


def test_a_name_gives_way_to_a_pronoun_unless_another_subject_came_between():
    facts = [("Zed", "pet", "Rex"), ("Zed", "car", "Volvo"), ("Rex", "toy", "Bone")]
    facts += [("Rex", "bed", "Box"), ("Rex", "vet", "Ida")]
    writer = Scripted(lambda some: " ".join(f"{s} has the {p} {o}." for s, p, o in some))
    writer.policy = Policy(is_literal=True)
    assert describer_of(writer).describe(facts, 1) == [
        "Zed has the pet Rex. It has the car Volvo."
        " Rex has the toy Bone. It has the bed Box. It has the vet Ida."
    ]


def test_the_records_of_a_file_can_be_described_as_they_are(tmp_path):
    (file := tmp_path / "a.csv").write_text("name,weight_kg\nZed,3\n")
    found = Describer("patterns").describe_all(read_graphs(file), 1)
    assert list(found) == [["Zed has a weight of 3 kg."]]
    file.write_text("name,weight_kg,salary\nZed,3,900\n")
    found = Describer("patterns").describe_all(read_graphs(file), 1, exclude=["salary"])
    assert list(found) == [["Zed has a weight of 3 kg."]]


def test_a_fact_that_was_left_out_is_put_in():
    assert described(Scripted(lambda facts: true(facts[:2])), 1) == [(true(FACTS), False)]


def test_an_unfinished_text_fails_and_too_few_texts_repeat():
    plain = ("The home of Zed is Oslo.", True)
    assert described(Scripted(lambda _: "Zed lives in Oslo and"), 2, FACTS[:1]) == [plain] * 2
    found = described(Scripted(lambda _: "Zed lives in Oslo."), 2, FACTS[:1])
    assert found == [("Zed lives in Oslo.", False), plain]


def test_texts_and_progress_come_long_before_the_input_ends():
    writer, steps = Scripted(true), []
    graphs = ([(f"Zed {n}a", "home", "Oslo")] for n in range(1000))
    first = next(describer_of(writer).describe_all(graphs, 1, progress=steps.append))
    assert first == ["Zed 0a goes with Oslo."]
    assert sum(steps) == len(writer.asked) <= 32


def test_pieces_are_checked_again_once_they_are_joined():
    """Alone, a piece may open with any capitalised word. In the whole, this one repeats a name."""
    facts = [("Zed", "home", "Oslo"), ("Tarn", "pet", "Rex")]
    script = {facts[0]: "Zed lives in Oslo.", facts[1]: "Oslo aside, Tarn has Rex."}
    found = described(Scripted(lambda piece: script[piece[0]]), 1, facts)
    assert found == [("Zed lives in Oslo. The pet of Tarn is Rex.", True)]


NAMES = st.sampled_from(["Zed", "Oslo", "Tarn", "1990", "Rex"])
GRAPHS = st.lists(
    st.tuples(NAMES, st.sampled_from(["home", "owns"]), NAMES), min_size=1, max_size=15, unique=True
)


@given(GRAPHS, st.integers(1, 4), st.randoms(use_true_random=False))
def test_whatever_is_written_every_text_passes_within_the_budget(facts, n, random):
    writer = Scripted(lambda f: random.choice([true(f), true(f[1:]), f"{true(f)} It has 77.", ""]))
    texts = [text for text, _ in described(writer, n, facts)]
    assert check(facts, texts, checker="rules", lang="en") == [[]] * n
    assert sum(map(len, writer.asked)) <= Policy.budget * n * len(facts)
