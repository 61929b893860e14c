import pytest
from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq.planning.orders import plans, simpler
from g2t_fairseq.planning.plans import Opening, Plan, plan_of

BORN, COUNTRY = ("Ada King", "birth place", "London"), ("London", "country", "England")
RETIRED, DATE = ("Ada King", "is retired", "false"), ("Ada King", "birth date", "1815-12-10")


@pytest.mark.parametrize(
    ("text", "order", "opening"),
    [
        (
            "Ada King, who has not retired, was born in London, England, on 10 December 1815.",
            [[RETIRED, BORN, COUNTRY, DATE]],
            Opening.SUBJECT,
        ),
        (
            "England has London, where Ada King was born on December 10, 1815. Ada is not retired.",
            [[COUNTRY, BORN, DATE], [RETIRED]],
            Opening.OBJECT,
        ),
        (
            "The London-born Ada King, of 10 December 1815 and not retired, is English.",
            [[BORN, DATE, RETIRED, COUNTRY]],
            Opening.OTHER_WORDS,
        ),
    ],
)
def test_a_references_plan(text, order, opening):
    facts = [BORN, COUNTRY, RETIRED, DATE]
    assert (
        plan_of(text, facts)
        == plan_of(text, facts[::-1])
        == Plan(tuple(map(tuple, order)), opening)
    )


def test_like_subjects_each_keep_their_own_place_for_a_boolean():
    facts = [
        ("Elm", "hue", "red"),
        ("Elm", "heated", "no"),
        ("Oak", "hue", "tan"),
        ("Oak", "heated", "yes"),
    ]
    plan = plan_of("Elm is red and not heated. Oak is tan and heated.", facts[::-1])
    assert plan.sentences == (tuple(facts[:2]), tuple(facts[2:]))


def test_subjects_with_one_fact_in_common_share_a_sentence():
    facts = [(name, "studies", "Law") for name in ("Ann", "Ben", "Cy")]
    assert plans(facts)[0].sentences == (tuple(facts),)


def test_a_doubted_fact_gets_a_sentence_of_its_own():
    assert simpler((BORN, DATE, RETIRED), [DATE]) == Plan(
        ((BORN, RETIRED), (DATE,)), Opening.SUBJECT
    )
    assert simpler((BORN, DATE), []).sentences == ((BORN,), (DATE,))


def test_the_first_three_plans_of_a_book():
    facts = [
        ("Ledger", "isbn", "978-1"),
        ("Ledger", "publication date", "2019"),
        ("Ledger", "author", "Ines"),
        ("Ledger", "publication place", "Oslo"),
        ("Ledger", "type", "novel"),
        ("Ines", "home", "Sopron"),
    ]
    found = [
        (". ".join(", ".join(p for _, p, _ in facts) for facts in plan.sentences), plan.opening)
        for plan in plans(facts)[:3]
    ]
    assert found == [
        ("type, publication date, publication place. author, home. isbn", Opening.SUBJECT),
        ("publication date, publication place, type. author, home. isbn", Opening.OTHER_WORDS),
        ("author, home. type, publication date, publication place. isbn", Opening.OBJECT),
    ]


def test_a_later_plan_groups_the_facts_anew():
    facts = [("Inn", predicate, "9") for predicate in ("beds", "baths", "floors", "staff")]
    first, second = (plan.sentences for plan in plans(facts)[:2])
    assert first == (tuple(facts[:2]), tuple(facts[2:]))
    assert set(first).isdisjoint(second)


def test_nothing_follows_a_denial_in_its_sentence():
    facts = [("Inn", "pets", "false"), ("Inn", "parking", "true"), ("Inn", "rooms", "14")]
    assert plans(facts)[0].sentences == (tuple(facts[:1]), tuple(facts[1:]))


NAMES = st.sampled_from(["Ada", "Oslo", "Tarn", "1990", "true", "x"])
PREDICATES = st.sampled_from(["type", "owner", "founded", "location", "id", "likes"])


@given(st.lists(st.tuples(NAMES, PREDICATES, NAMES), min_size=1, max_size=12, unique=True))
def test_plans_differ_and_have_every_fact_once(facts):
    found = plans(facts)
    assert 1 <= len(found) == len(set(found))
    assert all(sorted(plan.facts) == sorted(facts) for plan in found)
    assert sorted(plan_of("Ada likes x.", facts).facts) == sorted(facts)
