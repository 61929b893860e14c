"""The search that keeps to a graph's own words."""

import pytest

from g2t_fairseq.core.graph import named
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.models.t5.codec import T5Codec
from g2t_fairseq.models.t5.network.backbone import Backbone
from g2t_fairseq.models.t5.search.drafts import drafts
from g2t_fairseq.models.texts import Text
from g2t_fairseq.planning.orders import plain_plan
from g2t_fairseq.wording.vocabulary import Vocabulary

GORGE = named(
    [
        ("Flaming Gorge", "height", "114"),
        ("Flaming Gorge", "year", "1963"),
        ("Flaming Gorge", "owner", "Ada Quill"),
        ("Flaming Gorge", "price_usd", "12"),
        ("Flaming Gorge", "depth", "30 m"),
        ("Flaming Gorge", "country", "France"),
    ]
)


@pytest.mark.parametrize(
    ("text", "strays"),
    [
        ("Ada Quill owns the French Flaming Gorge, which dates from 1963 and costs $12.", ""),
        ("It is 30 metres deep and has a height of 114.", ""),
        ("It is 114 feet high and costs €12.", "feet €"),
        ("The gorge was painted in 1964.", "gorge painted 1964"),
        (
            "It is caretakered by two people, with the ATA code 114.",
            "caretakered two people ATA code",
        ),
    ],
)
def test_the_words_that_a_graph_does_not_give(text, strays):
    assert [text[a:b] for a, b in Vocabulary(GORGE).strays(text)] == strays.split()


def searched(backbone, *liked):
    """What is drafted by a model that likes these texts best, in this order."""
    prompter = T5Codec("en", Backbone(str(backbone)), "Prose").prompter

    def decode(plans, width, *, barred=()):
        words = [prompter.spelled([*run]) for run in barred]
        free = (t for t in liked if not any(f" {word}" in t for word in words))
        return [[Text(next(free, liked[-1]), 0, [])]]

    ((found,),) = drafts(decode, [[plain_plan(GORGE[:1])]], prompter, Policy(is_literal=True), 1)
    return found.text


def test_the_search_goes_back_to_a_word_that_it_may_not_write(backbone):
    liked = [f"Flaming Gorge is 114{unit} high." for unit in (" feet", "", " yards")]
    assert searched(backbone, *liked) == liked[1]
    assert searched(backbone, *liked[::2]) == "Flaming Gorge is 114"
