from g2t_fairseq.core.graph import Graph
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.planning.house_style import own_sentences, own_words


def test_only_habits_are_kept_and_no_name_or_number():
    pairs = [
        ([("Tarn Mug", "material", "clay")], ["Our lovely Tarn Mug is clay, since 1990."]),
        (
            [("Orlo Jug", "material", "tin")],
            ["Our lovely Orlo Jug, unlike the Tarn, is tin, since 1990."],
        ),
        ([("Keld Pot", "material", "tin")], ["Unlike a Tarn, Keld Pot is rare tin."]),
    ]
    assert own_words(pairs) == ["is", "lovely", "our", "since", "unlike"]


def test_they_need_no_support_and_other_words_still_do():
    graph = Graph.of([("Tarn Mug", "material", "clay")])
    texts = [
        f"Our {word} Tarn Mug is made of clay." for word in ("award-winning", "dishwasher-safe")
    ]

    def flagged(*words):
        checker = Checker(language="en", own_words=frozenset(words))
        return [verdict.says_more > 0.1 for verdict in checker([graph], [texts])[0]]

    assert flagged() == [True, True]
    assert flagged("our", "award", "winning") == [False, True]


def test_a_sentence_is_kept_with_slots_and_one_with_another_name_is_not():
    facts = [
        ("Tarn Mug", "type", "cup"),
        ("Tarn Mug", "price", "15 EUR"),
        ("Tarn Mug", "oven safe", "false"),
    ]
    text = "Meet the Tarn Mug, our cup. Yours for €15. Keep it out of the oven, says Ada."
    words = ["meet", "the", "our", "yours", "for", "keep", "it", "out", "of", "says"]
    assert own_sentences([(facts, [text])], words) == [
        "price: yours for #0",
        "type: meet the # our #0",
    ]
