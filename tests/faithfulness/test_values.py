"""Values are compared by code, so both checkers agree on them."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from g2t_fairseq import check

WRONG = [
    ("height", "240", "Zed is 240 metres high."),
    ("length", "310 ft", "Zed is 310 metres long."),
    ("length", "310 ft", "Zed is 104 metres long."),
    ("length", "310 ft", "Zed is 94 feet long."),
    ("length", "243 m", "Zed is 240 m long."),
    ("budget", "90000", "Zed has a budget of $90,000."),
    ("price", "€40", "Zed costs $40."),
    ("balance", "-5", "Zed has a balance of 5."),
    ("wait", "<5", "Zed has a wait of >5."),
    ("population", "1234567", "Zed has a population of 1,234,568."),
    ("population", "1234567", "Zed has a population of about 1,300,000."),
    ("iata", "1L1", "Zed has the ATA number 1L1."),
    ("iata", "1L1", "Zed has the ICAO code 1L1."),
    ("gppd_idnr", "WRI100", "Zed has the GPS ID WRI100."),
    ("founded", "1994-05", "Zed was founded on 5 May 1994."),
    ("founded", "1994", "Zed was founded in May 1994."),
]
RIGHT = [
    ("length", "310 ft", "Zed is 94.5 metres long."),
    ("length", "310 ft", "Zed is about 90 m long."),
    ("length", "310 ft", "Zed is 310 ft (94 m) long."),
    ("length", "310 ft", "Zed is 310 ft, or about 94 metres, long."),
    ("yardage", "3012", "Zed has a yardage of 3,012 yards."),
    ("capacity_mw", "1500", "Zed has a capacity of 1.5 GW."),
    ("temperature", "100 °C", "Zed has a temperature of 212 °F."),
    ("population", "1234567", "Zed has a population of 1,230,000."),
    ("population", "1234567", "Zed has a population of about 1.2 million."),
    ("price", "€39.95", "Zed costs about €40."),
    ("founded", "1994-05-05", "Zed was founded on May 5th, 1994."),
    ("lockers", "0", "Zed has no lockers at all."),
]


@pytest.mark.parametrize("checker", ["rules", "model"])
@pytest.mark.parametrize(("predicate", "value", "text"), WRONG + RIGHT)
def test_a_value(checker, predicate, value, text):
    (findings,) = check([["Zed", predicate, value]], [text], checker=checker, lang="en")
    assert bool(findings) == ((predicate, value, text) in WRONG), findings


@given(st.integers(100, 99_999), st.integers(2, 9))
def test_feet_as_metres(feet, slip):
    metres = (feet * Decimal("0.3048")).quantize(Decimal("0.1"))
    texts = [f"Zed is {m} metres long, says Quill." for m in (metres, metres + Decimal(slip) / 10)]
    right, wrong = check([["Zed", "length", f"{feet} ft"]], texts, checker="rules", lang="en")
    start = texts[0].index("Quill")
    assert right == [{"kind": "addition", "span": [start, start + 5], "text": "Quill"}]
    assert len(wrong) > 1


@given(st.dates(date(1500, 1, 1), date(1999, 12, 31)), st.integers(5000, 30_000))
def test_an_age_that_two_dates_give(born, days):
    died = born + timedelta(days)
    age = int(f"{died:%Y%m%d}") - int(f"{born:%Y%m%d}")
    age //= 10_000
    assume(not {age, age + 1} & {born.day, born.month, died.day, died.month})
    triples = [["Zed", "born", str(born)], ["Zed", "died", str(died)]]
    texts = [f"Zed was born on {born} and died on {died}, aged {n}." for n in (age, age + 1)]
    right, wrong = check(triples, texts, checker="rules", lang="en")
    assert (right, [found["text"] for found in wrong]) == ([], [str(age + 1)])


@pytest.mark.parametrize("checker", ["rules", "model"])
def test_a_gender_allows_its_own_pronoun_alone(checker):
    triples = [["Ada", "gender", "female"], ["Ada", "spouse", "Bo"], ["Bo", "birthPlace", "Rome"]]
    texts = ["Ada is a woman. She is married to Bo. He was born in Rome."]
    (findings,) = check(triples, texts, checker=checker, lang="en")
    flagged = " ".join(found["text"] for found in findings if "text" in found).split()
    assert {"He", "She"}.intersection(flagged) == {"He"}


def test_what_another_fact_implies_is_said_once():
    triples = [["Ada", "birthDate", "1815-12-10"], ["Ada", "birthYear", "1815"]]
    triples += [["Ada", "country", "GBR"], ["Ada", "country_long", "Britain"]]
    texts = [f"Ada, of Britain{code}, was born on 10 December 1815." for code in ("", " (GBR)")]
    assert check(triples, texts, checker="rules", lang="en") == [[], []]
