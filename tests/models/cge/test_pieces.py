from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq.models.cge.encoding.pieces import split

NODES = st.sampled_from("abcdefghijkl")


@given(st.lists(st.tuples(NODES, NODES, NODES), min_size=1, max_size=40, unique=True))
def test_pieces_keep_every_fact_and_are_connected(facts):
    pieces = split(facts, 7)
    assert sorted(fact for piece in pieces for fact in piece) == sorted(facts)
    for piece in pieces:
        reached = {piece[0][0]}
        for _ in piece:
            reached |= {name for s, _, o in piece if {s, o} & reached for name in (s, o)}
        assert len(piece) <= 7
        assert all(s in reached for s, _, _ in piece)


def test_pieces_introduce_an_entity_before_describing_it():
    town = [("town", f"p{n}", f"t{n}") for n in range(4)]
    person = [("Zed", "home", "town")] + [("Zed", f"p{n}", f"z{n}") for n in range(5)]
    assert split(town + person, 7) == [person[:3], person[3:], town]
    assert split(town + person, 10) == [town + person]
    assert split(person[:1] + town[:3], 10, known=town[:1]) == [person[:1], town[:3]]
