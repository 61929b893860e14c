import pytest

from g2t_fairseq.core.graph import named
from g2t_fairseq.wording.phrasebook import Phrasebook


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        ("A | birthPlace | Oslo", "The birth place of A is Oslo."),
        ("A | REPORTS_TO | B", "A reports to B."),
        ("A | type | inn", "A is an inn."),
        ("A | founded | 1906-12-14", "A was founded on 14 December 1906."),
        ("A | numberOfRooms | 14", "A has 14 rooms."),
        ("A | Power (kW) | 12", "The power of A is 12 kW."),
        ("A | no_votes | 23870", "The “no votes” value of A is 23,870."),
        ("A | petsAllowed | false", "For A, pets are not allowed."),
        ("A | has_parking | N", "A has no parking."),
        ("A | acceptsCash | no", "A does not accept cash."),
        ("A | no_smoking | false", "For A, “no smoking” is false."),
        (
            "A | author | B; A | year | 1990; A | author | C",
            "The authors of A are B and C. The year of A is 1990.",
        ),
    ],
)
def test_plain_sentences(facts, text):
    graph = named(fact.split(" | ") for fact in facts.split("; "))
    assert " ".join(Phrasebook().sentences(graph)) == text
