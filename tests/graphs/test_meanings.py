"""Files that are easily misread: what they mean, and that the default model says just that."""

import logging
import runpy

import pytest
from support import ROOT, assert_refused, g2t, parse_records, write_records

from g2t_fairseq import check, read_graphs
from g2t_fairseq.core.graph import named
from g2t_fairseq.wording.patterns import text_of
from g2t_fairseq.wording.phrasebook import EMPTY

CASES = ROOT / "tests" / "cases"
PELLAM = "Pellam Bakery is in Wexcombe."
BUDGET = "a budget of 25,000,000 US dollars"
FOUNDED = "Quenby Tools was founded in 2019."
# For each file, a phrase or several of its plain sentences. "!" starts one that must not be there.
MEANINGS = {
    "unit-column-triples.csv": "Footbridge has a length of 412 ft and a height of 38 ft",
    "unit-column.csv": "of 412 ft; Viaduct has a length of 1.3 mi; !unit",
    "no-as-value.csv": "code NO; Lodge is Y; facing is N.; surname is No; !false; !true",
    "from-to-hours.csv": "Pellam Bakery is a bakery; Orrin Books is a bookshop; 07:00",
    "from-to-dates.json": "is an exhibition and starts on 1 March 2024; ends on 30 June 2024",
    "from_to_frame.py": "Pellam Bakery is a bakery; 15:00",
    "title-above-header.csv": f"{PELLAM}; !March",
    "id-first.csv": f"{PELLAM}; !1041",
    "customer-id-first.csv": f"{PELLAM}; !1041",
    "missing-markers.csv": f"{PELLAM}; !owner; !margin; !phone; !manager; !website; !fax",
    "missing-markers.json": f"{PELLAM}; !manager; !website",
    "zero-one-flags.csv": "Lodge has a pool; Pets are not allowed; has no showers; !0",
    "season.csv": "is 2011-12; !December",
    "part-number.csv": "part number 2024-03-15; !March",
    "revenue-m.csv": "Quenby Tools is 48.; !48 m; !metre",
    "pandas-export.csv": f"{FOUNDED}; !2019.0",
    "pandas-export-twice.csv": f"{FOUNDED}; !nnamed",
    "unnamed_index_frame.py": f"{FOUNDED}; !nnamed",
    "timedelta_frame.py": "is 1 hour 35 minutes",
    "nameless-row.csv": f"{PELLAM}; Orrin Books is in Holm; !Tarnby",
    "nameless_row_frame.py": f"{PELLAM}; !Tarnby",
    "nameless-object.json": f"{PELLAM}; Orrin Books is in Holm; !Tarnby",
    "nameless-object-dropped.json": f"{PELLAM}; !Ada",
    "excel-unicode.txt": "Café Brûlot is in Västerby",
    "wikidata-end-time.ttl": "was married to Tom Asker from 2 June 1990 to 9 April 1998; ! is ",
    "wikidata-point-in-time.ttl": "Wexcombe was 812 in 1901 and 4310 in 2021",
    "wikidata-circa.ttl": "is about 1640",
    "wikidata-julian.ttl": "born on 5 March 1520 (Julian calendar); !15 March",
    "wikidata-century.ttl": "from the 13th century; !1300",
    "wikidata-month.ttl": "in September 1933; from May 1931; !1 Sep",
    "wikidata-units.ttl": "height of 412 feet; length of 2 miles",
    "schema-two-offers.jsonld": "price of 40 USD and 55 CAD",
    "schema-false-value.jsonld": "has a sauna, but no pool; !value",
    "sparql-escapes.tsv": "is Read on, read well; is A B; !\\",
    "node-title.jsonl": "Ada Quill works at Quenby Tools",
    "node-label.json": "Ada Quill is a Person and reports to Ben Ode; !no. 1",
    "dbpedia-units.ttl": f"{BUDGET}; of 5700 seconds; of 12.5 square kilometres",
    "dbpedia-units-sparql.tsv": BUDGET,
    "dbpedia-units.txt": BUDGET,
    "jsonld-lines.jsonl": "founded in 1988. Orrin Books; founded in 2004",
    "jsonld-lines-same-id.jsonl": "founded in 1988. Orrin Books; founded in 2004",
    "ended.ttl": "played for Halden Stones from 1994 to 2001;"
    " has played for Brennvik Curling Club since 2016;"
    " held the position of Mayor of Brennvik from 3 April 2006 to 28 March 2014",
    "query-rows.csv": "was 8120 in 2001, 9455 in 2011 and 8120 in 2021",
    "bounds.csv": "45 calories; less than 1 g; less than 2 g; less than 5 mg; more than 300 mg",
    "bounds.ttl": "is more than 4000",
    "circa.ttl": "is about 1563",
    "century.ttl": "is the 1920s; from the 14th century; !1400",
    "month.txt": "in September 1987; is April 1993; !00",
    "month-query.csv": "in September 1987; !precision; !1 Sep",
    "recipe.jsonld": "1 hour 10 minutes to cook; 20 minutes to prepare; vegetarian diet; !Person;"
    " !Soften; !PT",
    "product.jsonld": "39.00 GBP (in stock) and 46.00 EUR (out of stock); weight of 1.2 kg;"
    " rating of 4.4;"
    " has 87 reviews; !KGM",
    "shopify.csv": "Made of waxed linen; Small (weight: 310 g, price: 28.00; !fell-; !<; !deny",
    "woocommerce.csv": "Mug is in stock; Backorders are not allowed; of 0.4 kg; is teal;"
    " Mugs, under Kitchen; !simple; !attribute",
    "network.graphml": "has 64 berths; a marina and is operated by Ulvane Harbours",
    "sheet.xlsx": "has 42 pitches; opened on 9 June 2018; Dogs are allowed",
    "table.parquet": "depth of 37 m; Swimming is not allowed",
    "wikidata-entity.json": "dates from October 1974; is Denmark; is a museum",
    "apoc.json": "founded in 2012; Mill and supplies Crumb Hall; !70",
    "articles.txt": "a UX; an HR; an MRI; an 18th-century; an hour-long; !an UX",
}


def records_of(name, **options):
    source = runpy.run_path(CASES / name)["graph"] if name.endswith(".py") else CASES / name
    return list(read_graphs(source, **options))


def plain(records):
    return " ".join(text_of(EMPTY, named(r.triples)) for r in records)


def assert_says(text, phrases):
    for phrase in phrases:
        assert phrase[1:] not in text if phrase[0] == "!" else phrase in text, text


@pytest.mark.parametrize("name", MEANINGS)
def test_what_a_file_means(name):
    assert_says(plain(records_of(name)), MEANINGS[name].split("; "))


def test_the_default_model_says_nothing_else_and_check_agrees_through_a_pipe(tmp_path):
    records = [r.with_fields(case=name) for name in MEANINGS for r in records_of(name)]
    file, out = write_records(tmp_path / "a.jsonl", records), tmp_path / "b.jsonl"
    done = g2t("describe", file, "-n", 1, "--format", "jsonl")
    for record in parse_records(done.stdout):
        banned = [phrase for phrase in MEANINGS[record["case"]].split("; ") if phrase[0] == "!"]
        assert_says(record["descriptions"][0], banned)
    out.write_text(done.stdout, "utf-8")
    assert plain(read_graphs(out)) == " ".join(plain(records_of(name)) for name in MEANINGS)
    assert g2t("check", out, "--strict", "--lang", "en").returncode == 0


def test_the_compact_model_keeps_types_and_times_too():
    def said(name):
        return g2t("describe", CASES / name, "--model", "compact", "-n", 1).stdout

    assert "married to Tom Asker from 2 June 1990 to 9 April 1998" in said("wikidata-end-time.ttl")
    assert "1 hour 10 minutes" in said("recipe.jsonld")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("id-first.csv", "named by name; --subject-column chooses another"),
        ("nameless-row.csv", "line 3: passed over"),
        ("nameless_row_frame.py", "row 2: passed over"),
        ("nameless-object-dropped.json", "line 2: passed over"),
        ("undirected_networkx.py", "use a DiGraph"),
        ("sparql-one-label.csv", "select ?town too"),
    ],
)
def test_what_the_user_is_told(name, message, caplog):
    with caplog.at_level(logging.INFO):
        records_of(name)
    assert message in caplog.text


def test_what_is_refused():
    assert_refused(g2t("describe", CASES / "excel-cp1252.csv"), "line 2", "--encoding cp1252")
    assert_refused(g2t("describe", CASES / "wikidata-claims.json"), "names only", ".ttl")
    flags = ["--hyp", CASES / "score-two-columns.csv", "--ref", CASES / "score-references.txt"]
    assert_refused(g2t("score", *flags), "description and prediction")


def test_an_id_is_the_records_and_a_note_is_no_wording():
    assert [r.id for r in records_of("customer-id-first.csv")] == ["1041"]
    flags = ["--wording", CASES / "wording-third-column.csv", "--model", "compact", "-n", 1]
    text = g2t("describe", CASES / "wording-graph.txt", *flags).stdout
    assert text == "Ada Quill reports to Ben Ode.\n"


def test_a_part_of_a_list_is_not_said_as_the_whole():
    text = g2t("describe", CASES / "max-facts-list.txt", "--max-facts", 3, "-n", 1).stdout
    assert "was written by Ada Quill and Ben Ode, among others." in text


def test_a_relationships_properties_qualify_it_under_a_wording_too(facts, read, tmp_path):
    rows = "_id,_labels,name,_start,_end,_type,since,until,role\n1,:P,Ada,,,,,,\n2,:C,Orlo,,,,,,\n"
    (record,) = read("a.csv", f"{rows},,,1,2,WORKS_AT,2019,2021,baker\n", include="works at")
    assert plain([record]) == "Ada worked at Orlo as baker from 2019 to 2021."
    (tmp_path / "w.txt").write_text("works at | {subject} bakes for {object}")
    flags = ["--include", "works at", "--wording", tmp_path / "w.txt", "-n", 1]
    done = g2t("describe", tmp_path / "a.csv", *flags)
    assert done.stdout == "Ada baked for Orlo as baker from 2019 to 2021.\n"


@pytest.mark.parametrize("checker", ["model", "rules"])
def test_a_changed_sign_currency_or_bound_is_a_finding(checker):
    done = g2t("check", CASES / "check-sign-currency-bound.jsonl", "--json", "--checker", checker)
    assert all(record["findings"][0] for record in parse_records(done.stdout))


@pytest.mark.parametrize(
    ("fact", "right", "wrong"),
    [
        ("length | 412 ft", "is 412 feet long", "is 412 metres long"),
        ("height | 240", "has a height of 240", "is 240 m high"),
        ("height_m | 240", "is 240 meters high", "is 240 ft high"),
        ("revenue_m | 48", "has a revenue of 48", "has a revenue of 48 metres"),
        ("budget | 90000", "has a budget of 90,000", "has a budget of $90,000"),
        ("price | 40 EUR", "costs €40", "costs 40 dollars"),
        ("Sodium (mg) | <5", "has under 5 mg of sodium", "has more than 5 mg of sodium"),
        ("low | -5", "has a low of minus 5", "has a low of 5"),
        ("age | 34", "is 34 years old", "is 34 months old"),
        ("born | c. 1640", "was born around 1640", "was born in 1640"),
    ],
)
def test_values_are_compared(fact, right, wrong):
    found = check(
        [["Zed", *fact.split(" | ")]], [f"Zed {right}.", f"Zed {wrong}."], checker="rules"
    )
    assert [[finding["kind"] for finding in findings] for findings in found] == [
        [],
        ["misstatement"],
    ]


def test_an_ended_fact_that_is_said_as_present_is_a_finding():
    (record,) = records_of("wikidata-end-time.ttl")
    texts = ["Mara Venn was married to Tom Asker.", "Mara Venn is married to Tom Asker."]
    assert list(map(bool, check(record.triples, texts, checker="rules"))) == [False, True]


@pytest.mark.parametrize(
    ("name", "excluded", "secret"),
    [
        ("shopify.csv", "price", "28"),
        ("query-rows.csv", "year", "2011"),
        ("product.jsonld", "availability", "stock"),
    ],
)
def test_an_excluded_predicate_is_no_qualifier_either(name, excluded, secret, tmp_path):
    piped = write_records(tmp_path / "a.jsonl", [r.with_fields() for r in records_of(name)])
    assert secret in plain(read_graphs(piped))
    assert secret not in str([r.with_fields() for r in records_of(name, exclude=excluded)])
    if name != "query-rows.csv":  # where the record calls it "at"
        assert secret not in str([r.with_fields() for r in read_graphs(piped, exclude=excluded)])
