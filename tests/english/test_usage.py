import pytest

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.english.frames import by_use
from g2t_fairseq.english.usage import Use, wording


@pytest.mark.parametrize(
    "predicate, obj, use, text",
    [
        ("mouth", "X", Use.NOUN, "mouth"),
        ("headOfState", "X", Use.NOUN, "head of state"),
        ("topSpeed", "210", Use.NOUN, "top speed"),
        ("status", "X", Use.NOUN, "status"),
        ("species", "X", Use.NOUN, "species"),
        ("associatedBand", "X", Use.NOUN, "associated band"),
        ("hasChild", "X", Use.NOUN, "child"),
        ("rdf:type", "X", Use.NOUN, "type"),
        ("products", "X", Use.PLURAL, "products"),
        ("numberOfBeds", "380", Use.COUNT, "beds"),
        ("employees", "1,250", Use.COUNT, "employees"),
        ("numberOfBeds", "1", Use.NOUN, "number of beds"),
        ("crosses", "X", Use.VERB, "crosses"),
        ("worksFor", "X", Use.VERB, "works for"),
        ("wrote", "X", Use.VERB, "wrote"),
        ("directed", "X", Use.VERB, "directed"),
        ("graduatedFrom", "X", Use.VERB, "graduated from"),
        ("signedIn", "X", Use.VERB, "was signed in"),
        ("writtenBy", "X", Use.VERB, "was written by"),
        ("knownFor", "X", Use.VERB, "is known for"),
        ("memberOf", "X", Use.VERB, "is a member of"),
        ("isAuthorOf", "X", Use.VERB, "is the author of"),
        ("partOf", "X", Use.VERB, "is part of"),
        ("adjacentTo", "X", Use.VERB, "is adjacent to"),
        ("founded", "1987", Use.VERB, "was founded in"),
        ("died", "1852-11-27", Use.VERB, "died on"),
        ("discoveredBy", "X", Use.PASSIVE, "was discovered by"),
    ],
)
def test_wording(predicate, obj, use, text):
    assert wording(predicate_name(predicate), obj)[:2] == (use, text)


@pytest.mark.parametrize(
    "name", ["of", "is", "is of", "has", "by", "was by", "s", "number of", "?"]
)
def test_any_name_has_a_wording(name):
    assert wording(name, "12").text


def test_a_frame_has_the_article_that_its_predicate_needs():
    frames = {frame.text for noun in ("area", "depth") for frame in by_use(wording(noun, "5"), "5")}
    assert {"{s} has an area of {o}", "{s} has a depth of {o}"} <= frames
