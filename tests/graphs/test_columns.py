"""A type is that of a whole column, and reading changes no value."""

import csv
import io
import json
import re
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, needs_data

from g2t_fairseq import InputError, read_graphs
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.graphs.readers import records_in
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.wording.patterns import text_of
from g2t_fairseq.wording.phrasebook import EMPTY


def table(header, cells):
    saved = io.StringIO()
    csv.writer(saved).writerows(
        [["name", header], *([f"Inn {chr(65 + n % 26)}", c] for n, c in enumerate(cells))]
    )
    return list(records_in(saved.getvalue().splitlines(), Reading("a.csv")))


def said(records):
    return [plain_value(p, obj) for record in records for _, p, obj in named(record.triples)]


@pytest.mark.parametrize(
    ("header", "cells", "right"),
    [
        ("wifi", "Yes;NO", "yes;no"),
        ("country", "NO;SE;NA", "NO;SE;NA"),
        ("owner", "Ada;NA;-", "Ada"),
        ("has_pool", "0;1", "no;yes"),
        ("has_pool", "0;1;2", "0;1;2"),
        ("floors", "0;1", "0;1"),
        ("title won", "2011-12;2012-13", "2011-12;2012-13"),
        ("issue", "2011-12;2012-03", "December 2011;March 2012"),
        ("opened", "3/4/2024;25/12/2023", "3 April 2024;25 December 2023"),
        ("opened", "3/4/2024;12/25/2023", "4 March 2024;25 December 2023"),
        ("opened", "3/4/2024;5/6/2023", "3/4/2024;5/6/2023"),
        ("opened", "Mar 3, 2024;04.05.2023;1990", "3 March 2024;4 May 2023;1990"),
        ("weight (kg)", "1,5;1.234,5", "1.5 kg;1234.5 kg"),
        ("visitors", "1,500;12,000", "1,500;12,000"),
        ("area", "1.06E7;5", "10,600,000;5"),
        ("land_area_km", "313.7", "313.7"),
        ("growth_pct", "0.02;0.5", "0.02;0.5"),
        ("growth_pct", "0.2;12", "0.2%;12%"),
        ("price", "$5m;€40", "$5m;€40"),
        ("phone", "+4712345678;0047123", "+4712345678;0047123"),
        ("image", "//cdn.example.org/a_b.jpg", "//cdn.example.org/a_b.jpg"),
        ("location", "Point(-75.6 44.7)", "44.7, -75.6"),
    ],
)
def test_a_column(header, cells, right):
    assert said(table(header, cells.split(";"))) == right.split(";")


def test_the_last_cell_of_a_long_column_counts():
    cells = ["3/4/2024"] * 4500 + ["12/25/2023"]
    assert said(table("opened", cells)[:1]) == ["4 March 2024"]


NUMBERS = st.tuples(
    st.sampled_from(["", "<", "about "]),
    st.sampled_from(["", "-"]),
    st.decimals(0, 10**13, places=3).map(str) | st.integers(0, 10**20).map(str),
    st.sampled_from(["", " kg", " ft", "%", " EUR", " widgets"]),
)
HEADERS = st.sampled_from(
    ["price", "year", "weight_kg", "id no", "x", "is open", "founded", "fee (USD)"]
)


@given(HEADERS, st.lists(NUMBERS, min_size=1, max_size=4))
def test_no_value_changes_its_digits_sign_or_unit_nor_through_a_record(header, numbers):
    records = table(header, ["".join(parts) for parts in numbers] + ["7"])
    for record, (bound, sign, digits, unit) in zip(records, numbers, strict=False):
        facts = named(record.triples)
        sentence = text_of(EMPTY, facts)
        ((found_sign, found),) = re.findall(r"(-?)(\d[\d,]*(?:\.\d+)?)", sentence)
        assert (found_sign, found.replace(",", "")) == (sign, digits)
        assert f"{found}{unit}" in sentence
        assert bool(re.search("less than|<|before", sentence)) == (bound == "<")
        assert named(Record(json.loads(to_json(record.with_fields()))).triples) == facts


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ([], "as long as"),
        ([3], "an object or null"),
        ([{"colour": "red"}], "cannot have colour"),
        ([{"type": "tree"}], "one of name"),
        ([{"type": "date", "value": "soon"}], "not the value of a date"),
    ],
)
def test_details_that_make_no_sense_are_refused(read, details, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read("a.jsonl", json.dumps({"triples": [["a", "b", "c"]], "value_details": details}))


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["Our inns"])
    book.active.append(["name", "share", "zip", "fee", "opened", "since", "rate"])
    book.active.append(
        ["Holt\nInn", 0.255, 501, 12.5, date(2018, 6, 9), date(2018, 6, 1), 0.1 + 0.2]
    )
    for cell, form in {"B3": "0%", "C3": "00000", "D3": '"£"#,##0.00', "F3": "mmm yyyy"}.items():
        book.active[cell].number_format = form
    book.create_sheet("Notes").append(["Ask", "Ada"])
    book.save(file)
    right = ["25.5%", "00501", "£12.5", "9 June 2018", "June 2018", "0.3"]
    assert said(read_graphs(file, sheet="sheet")) == right
    for sheet, cause in {None: "Sheet, Notes with --sheet", "Inns": "no sheet Inns"}.items():
        with pytest.raises(InputError, match=cause):
            list(read_graphs(file, sheet=sheet))


def test_a_file_that_expands_too_far_is_refused(tmp_path):
    import pyarrow.parquet

    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 20_000_000)
    columns = {key: pyarrow.repeat("x", 5_000_000) for key in ("name", "town")}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    for name in ("a.xlsx", "a.parquet"):
        with pytest.raises(InputError, match="expands to over 200 times"):
            list(read_graphs(tmp_path / name))


def test_parquet_keeps_decimals_lists_and_short_floats(tmp_path):
    import pyarrow.parquet

    columns = {"name": ["Inn"], "fee": [Decimal("4.50")], "rate": pyarrow.array([0.1], "float32")}
    pyarrow.parquet.write_table(pyarrow.table(columns), file := tmp_path / "a.parquet")
    assert said(read_graphs(file)) == ["4.50", "0.1"]
    pyarrow.parquet.write_table(pyarrow.table({"name": ["Inn"], "food": [["tea", "jam"]]}), file)
    assert said(read_graphs(file)) == ["tea", "jam"]


@pytest.mark.parametrize(
    "value",
    [
        {
            "elements": {
                "nodes": [{"data": {"id": "a"}}],
                "edges": [{"data": {"source": "a", "target": "b"}}],
            }
        },
        {"name": "app", "build": {"steps": [{"run": {"env": {"os": "linux"}}}]}},
        {"id": "7", "rows": [{"cells": [{"v": 1}]}]},
    ],
)
def test_json_that_is_not_understood_is_refused(read, value):
    with pytest.raises(InputError, match="line 1"):
        read("a.json", json.dumps(value))


@needs_data
def test_real_tables_need_no_flag_and_are_named_as_their_publishers_would():
    listed = re.findall(
        r"^\| `(.+?)` \| `(.+?)`", (DATA / "real/samples/README.md").read_text("utf-8"), re.M
    )
    others = {}
    for name, column in listed:
        notes = []
        lines = (DATA / "real" / "samples" / name).read_text("utf-8").split("\n")
        assert len(list(records_in(lines, Reading(name, note=notes.append)))) > 35
        if (taken := re.search("named by (.+);", notes[0])[1]) != column:
            others[name] = taken
    assert len(listed) == 36
    assert set(others.values()) <= {"name", "current_name", "vulnerabilityName"}


def test_a_row_of_units_a_sum_and_ids_that_became_floats(read, caplog):
    text = "id,name,town,height,rooms\n,,,[ft],\n1.0,Holt Inn,Orlo,40,14.0\n,Total,,40,14.0\n"
    (record,) = read("a.csv", text)
    assert (record.id, said([record])) == ("1", ["Orlo", "40 ft", "14"])
    assert "line 4: passed over, since it is a sum" in caplog.text
