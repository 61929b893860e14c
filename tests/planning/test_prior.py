import pytest
from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq.planning.plans import Opening, Plan, plan_of
from g2t_fairseq.planning.prior import Prior, Step, plan_from, spread, steps_of

KIND, STUFF, SIZE, PRICE = (
    ("Pot", p, o)
    for p, o in [("type", "jug"), ("material", "tin"), ("height", "9"), ("price", "12")]
)
NAMES = st.sampled_from(["Pot", "Oslo", "1990", "true", "x"])
PREDICATES = st.sampled_from(["type", "owner", "price", "material"])


@pytest.fixture(scope="module")
def shop():
    texts = {
        "Meet the Pot, our jug in tin. Yours for 12.": [PRICE, STUFF, KIND],
        "Meet the Pot, our jug. It is 9 high. Yours for 12.": [SIZE, KIND, PRICE],
    }
    return Prior.learn([(facts, plan_of(text, facts)) for text, facts in texts.items()] * 10)


def test_a_users_habits_lay_out_a_new_graph(shop):
    assert shop.plans([STUFF, PRICE, KIND])[0][:2] == (
        ((KIND, STUFF), (PRICE,)),
        Opening.OTHER_WORDS,
    )
    assert shop.plans([PRICE, SIZE, KIND])[0].sentences == ((KIND,), (SIZE,), (PRICE,))


def test_probabilities_approach_the_corpuss_shares():
    counts = {Opening.SUBJECT: 600, Opening.OBJECT: 100, Opening.OTHER_WORDS: 300}
    examples = [([SIZE], Plan(((SIZE,),), way)) for way, n in counts.items() for _ in range(n)]
    found = {steps[0].choice: p for steps, p in Prior.learn(examples).likeliest([SIZE])}
    assert found == pytest.approx({way: n / 1000 for way, n in counts.items()}, abs=0.01)


def test_a_rarer_plan_comes_before_a_near_twin_of_the_best():
    best, twin, second_twin, other = (
        tuple(Step(*step) for step in steps)
        for steps in (
            [(0, 0), (1, 0), (2, 0), (3, 0)],
            [(0, 0), (1, 0), (2, 0), (3, 1)],
            [(0, 0), (1, 0), (2, 1), (3, 0)],
            [(3, 1), (2, 0), (1, 1), (0, 0)],
        )
    )
    first, *later = spread([(best, 0.34), (twin, 0.23), (second_twin, 0.22), (other, 0.21)])[:3]
    assert first == best
    assert other in later


@given(st.lists(st.tuples(NAMES, PREDICATES, NAMES), min_size=1, max_size=6, unique=True))
def test_plans_have_every_fact_once(shop, facts):
    assert sum(p for _, p in shop.likeliest(facts)) <= 1 + 1e-9
    for plan in shop.plans(facts):
        assert sorted(plan.facts) == sorted(facts)
        assert plan_from(steps_of(plan, facts), facts) == plan
