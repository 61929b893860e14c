"""Tables of triples, and tables with an entity in each row."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq import InputError
from g2t_fairseq.core.graph import named
from g2t_fairseq.graphs.readers import records_in
from g2t_fairseq.graphs.reading import Reading

ROWS = 'name,city,price,zip\nHolt Inn,"Quenby, Tessmark",10.0,007\nOrlo_1,NaN,,A1\n'
GRAPHS = [
    ["Holt Inn | city | Quenby, Tessmark", "Holt Inn | price | 10.0", "Holt Inn | zip | 007"],
    ["Orlo_1 | zip | A1"],
]


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "Hotels,,,\n,,,\n" + ROWS + ",,,\n",
        "Exported,today\n" + ROWS,
        "name;city;price;zip\nHolt Inn;Quenby, Tessmark;10.0;007\nOrlo_1;null;;A1\n",
        "name\tcity\tprice\tzip\nHolt Inn\tQuenby, Tessmark\t10.0\t007\nOrlo_1\t\t\tA1\n",
        ',name,city,price,zip\n0,Holt Inn,"Quenby, Tessmark",10.0,007\n1,Orlo_1,,,A1\n',
        "Our hotels:\n\n| name | city | price | zip |\n|:--|--|--|--|\n"
        "| **Holt Inn** | [Quenby, Tessmark](q.html) | 10.0 | `007` |\n| Orlo_1 | | | A1 |\n",
    ],
)
def test_rows_however_they_are_saved(facts, text):
    assert facts("a.csv", text, input_format="rows") == GRAPHS


def test_the_subjects_column_can_be_named(read):
    text = "ID,Name,city\n7,Holt Inn,Sopron\n"
    (record,) = read("a.csv", text, input_format="rows", subject_column="name")
    assert record.fields == {"id": "7", "triples": [["Holt Inn", "city", "Sopron"]]}
    assert read("a.csv", text, subject_column="city")[0].triples == [("Sopron", "Name", "Holt Inn")]
    with pytest.raises(InputError, match="line 1: no column hotel; there are id, name, city"):
        read("a.csv", text, input_format="rows", subject_column="hotel")


CELLS = st.text("ab_ \"',;|0.é", min_size=1, max_size=8).map(lambda text: " ".join(text.split()))


@given(st.lists(CELLS.filter(bool), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_a_value_is_kept_as_written(values, separator):
    saved = io.StringIO()
    rows = [["name", "note"], *(["Inn", value] for value in values)]
    csv.writer(saved, delimiter=separator).writerows(rows)
    records = records_in(saved.getvalue().splitlines(), Reading("a.csv", "rows"))
    assert [named(record.triples)[0][2] for record in records] == values


def test_missing_and_overlong_values_are_left_out_with_one_warning(facts, caplog):
    rows = ["s,p,o", "a,b,", "a,c,null", "a,d,Null", "a,e," + "x" * 200_000, 'a,f,"1, 2\n3, 4"']
    assert facts("a.csv", "\n".join(rows)) == [["a | d | Null", "a | f | 1, 2 3, 4"]]
    (warning,) = caplog.messages
    assert warning.endswith(
        "left out 3 facts (2 without a value, 1 longer than 2,000 characters), the first at line 2"
    )


def test_three_columns_without_a_header_are_triples_unless_in_doubt(facts, caplog):
    assert facts("a.tsv", "Ann\tknows\tBo\nCy\tknows\tDi\n") and not caplog.messages
    assert facts("a.tsv", "Ann\tknows\tBo\nCy\tlikes\tDi\n") and "rows" in caplog.text
    with pytest.raises(InputError, match="--input-format table"):
        facts("a.tsv", "Ann\tKnows\tBo\n")
    assert facts("a.tsv", "Ann\tKnows\tBo\n", input_format="table") == [["Ann | knows | Bo"]]


def test_a_table_too_large_for_one_graph_goes_by_subject(read):
    text = "".join(f"e{n % 5001}\tlinks\tv{n}\n" for n in range(10_002))
    records = read("a.tsv", text)
    assert (len(records), records[7].id, len(records[7].triples)) == (5001, "e7", 2)


def test_markdown_has_prose_and_several_tables(facts):
    text = (
        "# Notes\nSome prose.\n\n| Value | Property | Entity | Seen |\n|--|--|--|--|\n"
        "| a \\| b | motto | **Inn** | today |\n\nMore.\n\n"
        "Who | Relation | What\n--|--|--\nc | d | e"
    )
    assert facts("a.md", text) == [["Inn | motto | a | b"], ["c | d | e"]]
    assert facts("a.txt", "# Inn | city | Ruse\n#1 Crush | by | Zed") == [["#1 Crush | by | Zed"]]


def test_e2e_gathers_the_references_of_one_meaning(read):
    rows = [
        '"name[Inn], food[Thai]",One.',
        '"name[Inn], food[Thai]",Two.',
        "area[riverside],Three.",
    ]
    records = read("a.csv", "\n".join(["mr,ref", *rows]))
    assert [record.references for record in records] == [["One.", "Two."], ["Three."]]
    assert records[1].triples == [("The venue", "area", "riverside")]
