"""`select` with the compact family's penalties, on pools that are written out."""

import numpy as np
from support import cge_codec

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.decoding.select import select
from g2t_fairseq.models.cge.encoding.known import Known
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.models.cge.search.penalties import penalties
from g2t_fairseq.models.protocol import Pool
from g2t_fairseq.models.texts import Text

BORN = ("Zed", "birthPlace", "Quenby")


def texts_of(*texts):
    return [Text(text, 0, []) for text in texts]


def chosen(triple, samples, count, beams=(), charges=None, **codec):
    charges = penalties(cge_codec(Vocabulary([], []), **codec)) if charges is None else charges
    pool = Pool([*beams, *samples], samples, np.random.default_rng(1))
    return [text.text for text in select([Graph.of([triple])], [pool], charges, count)[0]]


def test_faithful_and_distinct_texts_win_over_frequent_ones():
    faithful = ["Zed was born in Quenby.", "Quenby is where Zed was born."]
    samples = texts_of(*["Zed was born in Paris."] * 4, *faithful * 3, "Zed was born in quenby .")
    assert chosen(BORN, samples, 2) == faithful
    assert len(chosen(BORN, samples, 5)) == 5


def test_select_has_no_penalty_of_its_own():
    samples = texts_of(*["He was born in Paris and"] * 4, "Zed was born in Quenby.")
    assert chosen(BORN, samples, 1, charges=[]) == ["He was born in Paris and"]


def test_an_unfamiliar_predicate_is_kept():
    triple, good = ("Zed", "foundedIn", "Quenby"), "Zed was founded in Quenby."
    samples = texts_of(*["Zed is from Quenby."] * 4, *[good] * 3)
    assert chosen(triple, samples, 1, known=Known(frozenset(), frozenset())) == [good]
    assert chosen(triple, samples, 1) == ["Zed is from Quenby."]


def test_a_text_that_stops_short_loses():
    beams = texts_of("Zed was born in Quenby and", "Quenby bore Zed.")
    assert chosen(BORN, texts_of("Zed was born in Quenby.") * 3, 2, beams)[1] == "Quenby bore Zed."


def test_a_text_that_the_model_doubts_loses():
    samples = [Text("Zed knows Quenby.", 0, [-0.1])] * 3
    beams = [Text("The Zed knows Quenby.", 0, [-12]), Text("It is Zed that knows Quenby.", 0, [-3])]
    assert chosen(("Zed", "knows", "Quenby"), samples, 2, beams)[1] == beams[1].text


def test_a_russian_text_must_sound_the_names():
    wrong, right = "Алан Бин родился в Париже.", "Алан Бин родился в Лондоне."
    triple = ("Alan Bean", "birth place", "London")
    assert chosen(triple, texts_of(wrong, wrong, right), 1, language="ru") == [right]


def test_the_english_checker_does_not_judge_german():
    """It would take every noun for an added name."""
    usual, odd = "Der Geburtsort von Zed ist die Stadt Quenby.", "Zed kommt aus Quenby."
    samples = texts_of(*[usual] * 4, *[odd] * 3)
    assert chosen(BORN, samples, 1, language="de") == [usual]
    assert chosen(BORN, samples, 1, language="en") == [odd]
