import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, assert_refused, g2t, needs_data, parse_records, run

from g2t_fairseq import Describer
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.faithfulness.verbatim import pattern_sentences
from g2t_fairseq.wording.file import wording_in
from g2t_fairseq.wording.patterns import said, text_of
from g2t_fairseq.wording.phrasebook import EMPTY
from g2t_fairseq.wording.shipped import wordings

PLANTS = """id,name,capacity_mw,fuel,country,opened,revenue,share,founder,staffed
7,ALDER WEIR,1234.5,Hydro,Norway,1982-05-03,12345678,0.256,"Blake, William",1
8,Birch Field,8,Oil,,2001-11-30,,,,0
"""


def facts_of(lines):
    return named(f"A | {fact}".split(" | ")[-3:] for fact in lines.split("; "))


@pytest.fixture
def describe(tmp_path):
    def describe(wording, *flags, table=PLANTS):
        (tmp_path / "a.csv").write_text(table, "utf-8")
        (tmp_path / "w.txt").write_text(wording, "utf-8")
        words = ["--model", "patterns", "--wording", tmp_path / "w.txt", "-n", 1, *flags]
        return g2t("describe", tmp_path / "a.csv", *words)

    return describe


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        ("REPORTS_TO | B", "A reports to B."),
        ("type | inn", "A is an inn."),
        ("founded | 1906-12-14", "A was founded on 14 December 1906."),
        ("inception | 1906; numberOfRooms | 1", "A dates from 1906 and has 1 room."),
        ("Power (kW) | 12", "The power of A is 12 kW."),
        ("no_votes | 23870", "The “no votes” value of A is 23,870."),
        ("type | inn; petsAllowed | false", "A is an inn. Pets are not allowed."),
        ("has_parking | N; has_pool | Y; has_bar | N", "A has a pool, but no parking or bar."),
        ("acceptsCash | no", "A does not accept cash."),
        ("no_smoking | false", "A is marked “no” for “no smoking”."),
        (
            "victory | yes; rah | no; fight | yes",
            "A is marked “yes” for victory and fight, and “no” for rah.",
        ),
        (
            "nougat | 0; bar | 1; caramel | 0",
            "A has a value of 1 for bar, and 0 for nougat and caramel.",
        ),
        ("rank | 1; block | 0", "The rank of A is 1, and its block is 0."),
        ("sales_2001 | 5; sales_1996 | 7.5", "The sales of A were 7.5 in 1996 and 5 in 2001."),
        (
            "hue | red; mood | calm; gait | slow",
            "The hue of A is red, its mood is calm, and its gait is slow.",
        ),
        ("observes_daylight_saving | false", "A does not observe daylight saving."),
        (
            "safe_to_drink | no; retractableRoof | yes",
            "A is not safe to drink and has a retractable roof.",
        ),
        ("memberSince | 2012", "A has been a member since 2012."),
        ("valid_until | 2027-06-30", "A is valid until 30 June 2027."),
        ("ENDED_IN | 1590", "A ended in 1590."),
        ("rebuiltIn | 1723", "A was rebuilt in 1723."),
        ("unemployed | 1302", "The “unemployed” value of A is 1302."),
        ("AVOIDS | B", "A avoids B."),
        ("rent_excludes | gas", "The rent of A excludes gas."),
        ("EBITDA | 12", "The EBITDA of A is 12."),
        ("author | B; year | 1990; author | C", "A was written by B and C. Its year is 1990."),
        ("iata | 3A3; state | NC; city | Ayr", "A is in Ayr, NC, and has the IATA code 3A3."),
        ("type | wine; country | Chile", "A is a wine, and its country is Chile."),
        ("lat | 1.5; lon | -2.5", "A lies at latitude 1.5 and longitude -2.5."),
        ("longitude | 321.5", "A has a longitude of 321.5."),
        ("advice | Sell it.; mood | calm", "The advice of A is Sell it. Its mood is calm."),
        ("owner | 17", "The owner of A is 17."),
        ("subsidiary | B; subsidiary | C", "A has the subsidiaries B and C."),
        ("weight_kg | 0.30000000000000004", "A has a weight of 0.3 kg."),
        ("type | mill; closed | 1950", "A was a mill and closed in 1950."),
        ("type | novel; author_gender | male", "A is a novel, and its author gender is male."),
        ("birthDate | 1901-05-03; birthPlace | Oslo", "A was born in Oslo on 3 May 1901."),
        ("occupation | actor; hobby | chess", "A is an actor. A's hobby is chess."),
        (
            "occupation | actor; gender | female; hobby | chess",
            "A is an actor, and her gender is female. Her hobby is chess.",
        ),
        ("child | B; B | capital of | C", "A is a parent of B. B is the capital of C."),
    ],
)
def test_without_a_file(facts, text):
    assert text_of(EMPTY, facts_of(facts)) == text


@pytest.mark.parametrize(
    ("sentence", "first"),
    [
        ("{subject:title} gives {capacity_mw:,.0f} MW", "Alder Weir gives 1,235 MW."),
        ("{name} burns {fuel:lower}", "ALDER WEIR burns hydro."),
        ("{subject} is no. {id}", "ALDER WEIR is no. 7."),
        ("{subject} earns {revenue:millions}", "ALDER WEIR earns 12.3 million."),
        ("{subject} earns {revenue:millions .2f} million", "ALDER WEIR earns 12.35 million."),
        ("{subject} holds {share:.0%}", "ALDER WEIR holds 26%."),
        ("{subject} thanks {founder:list upper}", "ALDER WEIR thanks BLAKE and WILLIAM."),
        ("{founder:turned} founded {subject}", "William Blake founded ALDER WEIR."),
        ("{subject} opened in {opened}", "ALDER WEIR opened on 3 May 1982."),
        ("{subject} opened in {opened:year}", "ALDER WEIR opened in 1982."),
        ("{subject} is {staffed:/not} staffed", "ALDER WEIR is staffed."),
        ("fuel = hydro | water\n{subject} runs on {fuel}", "ALDER WEIR runs on water."),
        ("In {country}, {subject} is big", "In Norway, ALDER WEIR is big."),
    ],
)
def test_slots(sentence, first, describe):
    assert describe(sentence).stdout.startswith(first.removesuffix("."))


WORDING = """{subject} is a {capacity_mw} MW {fuel:lower} plant.
{subject} is a {capacity_mw} MW {fuel:lower} plant in {country}.
opened | {subject} opened in {object:year} | {subject} has run since {object:year}
staffed | {subject} is {object:/not} staffed
revenue | leave out
share | leave out
founder | leave out
"""


def test_the_fullest_sentence_and_its_alternatives(describe, tmp_path):
    done = describe(WORDING, "-n", 3, "--format", "jsonl")
    first, second = (record["descriptions"] for record in parse_records(done.stdout))
    assert set(first[:2]) == {
        f"ALDER WEIR is a 1234.5 MW hydro plant in Norway. It {verb} 1982 and is staffed."
        for verb in ("opened in", "has run since")
    }
    assert second[0].startswith("Birch Field is an 8 MW oil plant. It ")
    assert second[0].endswith("2001 and is not staffed.") and len(set(second)) == 3
    (tmp_path / "out.jsonl").write_text(done.stdout)
    flags = ["--wording", tmp_path / "w.txt", "--strict", "--checker", "rules"]
    assert g2t("check", tmp_path / "out.jsonl", *flags).returncode == 0


def test_a_sign_a_singular_and_a_pronoun_that_would_be_unclear(describe):
    table = "name,loss,engines,kind,advice,age\nOak,-0.5,1,jet,Sell the hull.,3\n"
    lines = "{subject} made ${loss} with {engines} {kind} engines\n{advice}\n"
    lines += "age | {subject} is {object}"
    text = "Oak made -$0.5 with 1 jet engine. Sell the hull. Oak is 3.\n"
    assert describe(lines, table=table).stdout == text


def test_a_page_in_a_table_keeps_its_address(describe):
    page = "https://example.org/detail/CVE-2012-1889"
    assert page in describe("", table=f"name,notes\nOak,{page}\n").stdout


def test_neighbours_differ_but_a_row_does_not_depend_on_its_place():
    book = wording_in(["size | {subject} is {object} big | {subject} is {object} large"], "w")
    rows = [[[f"Item {n}", "size", "very"]] for n in range(20)]
    texts = list(Describer("patterns", wording=book).describe_all(rows, 1))
    assert {text.split()[-1] for (text,) in texts} == {"big.", "large."}
    assert list(Describer("patterns", wording=book).describe_all(rows[::-1], 1)) == texts[::-1]


def test_a_model_leaves_whole_sentences_as_they_are(describe, tmp_path):
    describe(WORDING.replace("founder | leave out", ""))
    done = g2t("describe", tmp_path / "a.csv", "--wording", tmp_path / "w.txt", "--format", "jsonl")
    record = parse_records(done.stdout)[0]
    for text in record["descriptions"]:
        assert text.startswith("ALDER WEIR is a 1234.5 MW hydro plant in Norway. ")
        assert "Blake" in text and "12,345,678" not in text and "12345678" not in text
    assert min(record["faithfulness"]) > 0.8


def test_german(tmp_path):
    lines = [
        "{subject} kostet {preis:,.2f} € und kam am {start} in {farbe} heraus.",
        "umsatz | {subject} brachte {object:millions} Euro",
    ]
    triples = [["Ute", "preis", "1234.5"], ["Ute", "start", "2019-03-05"]]
    triples += [["Ute", "farbe", farbe] for farbe in ("Rot", "Blau", "Gelb")]
    triples += [["Ute", "umsatz", "2500000"], ["Ute", "gewicht", "1.5"]]
    describer = Describer("patterns", wording=wording_in(lines, "w"), lang="de")
    assert describer.describe(triples, 1) == [
        "Ute kostet 1.234,50 € und kam am 5. März 2019 in Rot, Blau und Gelb heraus."
        " Ute brachte 2,5 Millionen Euro. Ute – gewicht: 1,5."
    ]


@pytest.mark.parametrize(
    ("line", "flags", "phrases"),
    [
        ("{subject} has {capacty_mw} MW", [], ["w.txt, line 1", "the nearest is capacity_mw"]),
        ("{subject} has {power} MW", [], ["w.txt, line 1", "no graph has the predicate power"]),
        ("\nrevenu | leave out", [], ["w.txt, line 2", "the nearest is revenue"]),
        ("fule | {subject} burns {object}", [], ["line 1", "the nearest is fuel"]),
        ("fuel | leave out\n{subject} burns {fuel}", [], ["line 2", "is left out"]),
        ("", ["--lang", "de"], ["needs a --wording"]),
        ("{subject} in {country}", ["--lang", "xx"], ["such as de"]),
        ("", ["--model", "compact"], ["ensemble"]),
        ("", ["--strategy", "beam"], ["no strategy beam"]),
    ],
)
def test_mistakes(line, flags, phrases, describe):
    done = describe(line, *flags)
    assert_refused(done, *phrases)
    assert not done.stdout


def test_it_loads_no_model():
    env, flags = {"PYTHONPROFILEIMPORTTIME": "1"}, ["--model", "patterns"]
    done = run("g2t", "describe", *flags, env=env, input="A | type | inn\n")
    assert done.stdout.startswith("A is an inn.")
    assert not re.search(r"\| +(torch|ctranslate2|onnxruntime)$", done.stderr, re.MULTILINE)


PREDICATES = st.sampled_from(
    ["type", "city", "country", "owner", "height", "width", "mood", "lat", "lon", "born", "rooms"]
)
VALUES = st.sampled_from(["Ash", "Elm {0}", "17", "2.5", "1901-05-03", "St. Ives", "=1+1"])


@given(st.lists(st.tuples(st.sampled_from(["Oak", "Yew"]), PREDICATES, VALUES), min_size=1))
def test_each_fact_is_said_once_and_the_checker_knows_its_sentence(triples):
    facts = named(triples)
    sentences = said(EMPTY, facts)
    assert sorted(fact for sentence in sentences for fact in sentence.facts) == sorted(facts)
    for text, some in sentences:
        assert all(obj.replace("1901-05-03", "3 May 1901") in text for _, _, obj in some)
    text = " ".join(sentence.text for sentence in sentences)
    for (start, end), some in pattern_sentences(EMPTY, text, (0, len(text)), facts, facts):
        assert all(obj.replace("1901-05-03", "3 May 1901") in text[start:end] for _, _, obj in some)


def test_each_shipped_wording_has_both_slots():
    assert all(w.count("{subject}") == w.count("{object}") == 1 for w in wordings().values())


@needs_data
def test_the_most_used_properties_of_wikidata_have_wordings():
    (file,) = (DATA / "real" / "vocabularies").glob("wikidata*")
    labels = [line.split("\t")[1] for line in file.read_text("utf-8").splitlines()[1:501]]
    assert [label for label in labels if predicate_name(label).lower() not in wordings()] == []


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        ("discoveryyear | 2007", "A was discovered in 2007."),
        ("avg_rent | 900", "A has an average rent of 900."),
        ("fuel1 | Oil; fuel2 | Gas", "The fuel of A is oil, and its second fuel is gas."),
        ("week1 | Rest", "The week 1 of A is Rest."),
        ("city | Cebu; country | PHL; country_long | Philippines", "A is in Cebu, Philippines."),
        ("latitude | 3; country | Philippines", "A is in the Philippines and has a latitude of 3."),
        ("birthYear | 1884; birthDate | 1884-04-19", "A was born on 19 April 1884."),
        ("credit | Purchased 1982", "The credit of A is “Purchased 1982”."),
        (
            "filename | Calama_NDB; model | vit_b16",
            "The filename of A is Calama_NDB, and its model is vit_b16.",
        ),
        (
            "notes | https://example.org/CVE-2021-4",
            "The notes of A include https://example.org/CVE-2021-4.",
        ),
        ("supported_versions | 3.0", "The supported versions of A is 3.0."),
        ("lockers | 0", "A has no lockers."),
        ("id | 7; system_id | oslo_bikes", "A has the ID 7 and the system ID oslo_bikes."),
    ],
)
def test_headers_and_cells_as_owners_write_them(facts, text):
    assert text_of(EMPTY, facts_of(facts)) == text


def test_a_year_that_differs_from_its_date_is_said():
    assert "1885" in text_of(EMPTY, facts_of("birthYear | 1885; birthDate | 1884-04-19"))


@pytest.mark.parametrize(
    ("lines", "facts", "text"),
    [
        ("{subject} is in {c:country}", "c | PHL", "A is in the Philippines."),
        ("{subject} is in {c:country}", "c | CL BO", "A is in Chile and Bolivia."),
        ("{subject} is in {c:country}", "c | Gondor", "A is in Gondor."),
        ("{subject} has {a:.2f trim}, {b:.2f trim}", "a | 100.004; b | 30.5", "A has 100, 30.5."),
        ("{subject} says “{note}”", "note | Shut in May.", "A says “Shut in May.”"),
        (
            "lift = no | {subject} has stairs\n{subject} has {beds} beds and {lift:a/no} lift",
            "lift | no; beds | 3",
            "A has 3 beds and no lift.",
        ),
    ],
)
def test_what_a_reviewer_writes(lines, facts, text):
    assert text_of(wording_in(lines.split("\n"), "w"), facts_of(facts)) == text
