import pytest

from g2t_fairseq.english.values import plain_predicate, plain_value


@pytest.mark.parametrize(
    ("predicate", "value", "plain"),
    [
        ("born", "1990-05-03", "3 May 1990"),
        ("opened", "2019-06", "June 2019"),
        ("season", "2011-12", "2011-12"),
        ("sent", "2024-01-31T09:30:00Z", "31 January 2024 at 09:30 UTC"),
        ("sent", "2024-01-31T00:00:00", "31 January 2024"),
        ("number of seats", "28500", "28,500"),
        ("price", "-12000.50", "-12,000.50"),
        ("year", "2019", "2019"),
        ("postcode", "90210", "90210"),
        ("npi", "1234567893", "1234567893"),
        ("cost centre", "44120", "44120"),
        ("imo number", "9904417", "9904417"),
        ("version", "10.0", "10.0"),
        ("paid", "TRUE", "yes"),
        ("paid", "N", "no"),
        ("element symbol", "N", "N"),
        ("order status", "IN TRANSIT", "in transit"),
        ("availability", "outOfStock", "out of stock"),
        ("type", "MedicalClinic", "medical clinic"),
        ("payment method", "SEPA", "SEPA"),
        ("type", "HTTPS", "HTTPS"),
        ("owner", "ACME CORP", "ACME CORP"),
    ],
)
def test_values(predicate, value, plain):
    assert plain_value(predicate, value) == plain


@pytest.mark.parametrize(
    ("predicate", "plain"),
    [("ACTED IN", "acted in"), ("OWNS", "owns"), ("ISBN", "ISBN"), ("IATA code", "IATA code")],
)
def test_predicates(predicate, plain):
    assert plain_predicate(predicate, "Zed") == plain


@pytest.mark.parametrize(
    ("predicate", "value", "moved"),
    [
        ("control range m", "80", ("control range", "80 m")),
        ("weekly rent (gbp)", "1,720", ("weekly rent", "1,720 GBP")),
        ("height in metres", "2.5", ("height", "2.5 metres")),
        ("on-time rate (%)", "87.4", ("on-time rate", "87.4%")),
        ("number of days", "3", None),
        ("price per kg", "3", None),
        ("area (sq km)", "3", ("area", "3 sq km")),
        ("fee (2020 USD)", "3", None),
        ("opening hours", "9-17", None),
        ("active years", "1990", None),
    ],
)
def test_a_unit_moves_to_its_number(predicate, value, moved):
    found = plain_predicate(predicate, value), plain_value(predicate, value)
    assert found == (moved or (predicate, value))
