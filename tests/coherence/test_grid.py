from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq import entity_grid
from g2t_fairseq.coherence.grid import Grid, GridSettings
from g2t_fairseq.coherence.sentences import ROLE_MARKS

PINOCHET = [
    "SXX-----------",
    "S--X----------",
    "----SXXO------",
    "O-------OO----",
    "S---------OXX-",
    "----O--------S",
]


def grid_of(rows):
    return Grid(
        [(str(n), ROLE_MARKS.index(mark)) for n, mark in enumerate(row) if mark != "-"]
        for row in rows
    )


def test_the_lectures_grid():
    """14 entities make 70 transitions, counted here by hand."""
    found = grid_of(PINOCHET).transitions(GridSettings(salience=False))["all"]
    counts = {"SS": 1, "S-": 3, "-O": 6, "OS": 1, "X-": 7, "-X": 5, "-S": 2, "O-": 4, "--": 41}
    assert {name: 70 * value for name, value in found.items() if value} == pytest.approx(counts)
    salient = grid_of(PINOCHET).transitions(GridSettings(syntax=False))["salient"]
    assert salient == pytest.approx({"XX": 0.2, "X-": 0.3, "-X": 0.3, "--": 0.2})


@given(st.lists(st.text("SOX---", min_size=4, max_size=4), max_size=8), st.integers(1, 4))
def test_transitions_of_any_length_equal_a_plain_count(rows, length):
    columns = ["".join(column) for column in zip(*rows, strict=True) if set(column) != {"-"}]
    counts = Counter(c[at : at + length] for c in columns for at in range(len(rows) - length + 1))
    found = grid_of(rows).transitions(GridSettings(salience=False, length=length))["all"]
    expected = {name: count / counts.total() for name, count in counts.items()}
    assert {name: value for name, value in found.items() if value} == pytest.approx(expected)


def test_link_strengths():
    """Pinochet is S S - O S, and the arrest S - - O from the third sentence on."""
    expected = [9, 6 / 4, 6 / 4 + 6 / 9, 6 + 6 / 9, 6 / 9]
    assert grid_of(PINOCHET).link_strengths() == pytest.approx(expected)


def test_roles():
    text = [
        "The committee approved the budget in March.",
        "The budget was criticised by the city council.",
    ]
    assert entity_grid(text, coreference=False).grid == {
        "committee": "S-",
        "budget": "OO",
        "march": "X-",
        "city": "-S",
        "council": "-S",
    }
    assert entity_grid(text, syntax=False).grid["budget"] == "XX"


@pytest.mark.parametrize(
    ("text", "entity", "column"),
    [
        ("Maria Lopez bought a piano. She sold it. Lopez left.", "lopez", "SSS"),
        ("Maria Lopez bought a piano. She sold it. Lopez left.", "piano", "OO-"),
        ("The quakes hit the coast. They stopped. A quake returned.", "quake", "SSS"),
        (
            "The Federal Aviation Administration replied. Nobody asked the FAA.",
            "administration",
            "SO",
        ),
        ("John Smith, the mayor, spoke. The voters elected the mayor.", "smith", "SO"),
        ("Мария купила книгу. Она читает газету. Книга лежит на столе.", "мария", "SS-"),
        ("Мария купила книгу. Она читает газету. Книга лежит на столе.", "книга", "O-S"),
    ],
)
def test_coreference(text, entity, column):
    assert entity_grid(text).grid[entity] == column


def test_pronouns_are_resolved_in_the_order_given():
    sentences = ["Maria Lopez bought a piano.", "She smiled."]
    assert entity_grid(sentences[::-1]).grid["lopez"] == "-S"
    assert entity_grid(sentences, coreference=False).grid["lopez"] == "S-"


def test_a_graphs_entities_guide_coreference():
    text = "Tern Spit Lighthouse guards the United States. The US owns Tern Spit."
    found = entity_grid(text, [["Tern_Spit_Lighthouse", "country", "United_States"]])
    assert found.grid == {"Tern Spit Lighthouse": "SO", "United States": "OS"}


def test_odd_sentences():
    names = (
        "Adolfo Suárez Madrid Barajas Airport Real Madrid Castilla The Hague Alan B. Miller Hall."
    )
    assert entity_grid(names).sentences == [names]
    found = entity_grid(["Go away!", "   ", "The dog slept."])
    assert (found.sentences, found.grid) == (["Go away!", "The dog slept."], {"dog": "-S"})
    assert entity_grid("").grid == {}
