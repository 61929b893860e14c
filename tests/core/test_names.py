import pytest

from g2t_fairseq.core.graph import named
from g2t_fairseq.core.names import entity_name, predicate_name


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("Abilene,_Texas", "Abilene, Texas"),
        ('"1987"^^xsd:gYear', "1987"),
        ('"5.5"^^<http://dbpedia.org/datatype/minute>', "5.5 minutes"),
        ('"Roma"@it', "Roma"),
        ('"snake_case"', "snake_case"),
        ('"100305.0"(minutes)', "100305.0 (minutes)"),
        ('"Weird"_Al_"Y"', '"Weird" Al "Y"'),
        ("<http://dbpedia.org/resource/S%C3%A3o_Paulo>", "São Paulo"),
        ("http://dbpedia.org/resource/AC/DC", "AC/DC"),
        ("http://example.org/people#Ada", "Ada"),
        ("https://example.org", "https://example.org"),
        ("-44", "-44"),
        ("a\u2028b\u00a0c\td", "a b c d"),
    ],
)
def test_entity_names(term, name):
    assert entity_name(term) == name


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("birthPlace", "birth place"),
        ("dbo:birthPlace", "birth place"),
        ("<http://xmlns.com/foaf/0.1/givenName>", "given name"),
        ("ICAO_Location_Identifier", "ICAO location identifier"),
        ("was selected by NASA", "was selected by NASA"),
    ],
)
def test_predicate_names(term, name):
    assert predicate_name(term) == name


def test_a_name_is_the_same_however_its_accents_are_encoded():
    assert entity_name("Ko\u0308ln") == "K\u00f6ln"


@pytest.mark.parametrize(
    ("triple", "name"),
    [
        (("Zed", "email", "front_desk@example.org"), "front_desk@example.org"),
        (("Zed", "mbox", "<mailto:a_b@example.org>"), "a_b@example.org"),
        (
            ("Zed", "website", "https://example.org/a_b/index.html"),
            "https://example.org/a_b/index.html",
        ),
        (("Zed", "manual", "https://example.org/help?x=1"), "https://example.org/help?x=1"),
        (
            ("http://x.org/Zed", "foaf:homepage", "<https://example.org/Zed>"),
            "https://example.org/Zed",
        ),
        (("Zed", "birthPlace", "http://example.org/New_York"), "New York"),
        (("http://x.org/Zed", "http://x.org/likes", "http://example.org/tea"), "tea"),
    ],
)
def test_an_address_stays_whole_and_an_iri_gives_its_name(triple, name):
    assert named([triple])[0][2] == name
