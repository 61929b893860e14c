"""The Ray example, on a local Ray with two workers."""

import json
from importlib.util import find_spec

import pytest
from support import ROOT, SAMPLE, read_records, run, write_records

from g2t_fairseq import Describer


@pytest.mark.skipif(not find_spec("ray"), reason="Ray is not installed")
def test_two_workers_give_the_texts_of_one_process(tmp_path):
    records = read_records(SAMPLE / "test.jsonl")
    records[0] |= {"seen": "2024-03-01", "share": 0.12345678901234566, "note": "a\u2028b"}
    (graphs := tmp_path / "graphs").mkdir()
    for part in range(4):
        write_records(graphs / f"{part}.jsonl", records[part::4])
    script, out = ROOT / "examples" / "ray" / "describe_folder.py", tmp_path / "out"
    run("python", script, graphs, out, "--model", "compact", "--batch-size", 2, "--seed", 5)
    sets = Describer("compact").describe_all((record["triples"] for record in records), seed=5)
    right = {r["id"]: r | {"descriptions": texts} for r, texts in zip(records, sets, strict=True)}
    found = [json.loads(line) for file in out.iterdir() for line in file.read_bytes().splitlines()]
    assert ({record["id"]: record for record in found}, len(found)) == (right, len(records))


@pytest.mark.skipif(not find_spec("ray"), reason="Ray is not installed")
def test_a_table_with_a_wording_keeps_its_columns(tmp_path):
    import pyarrow.parquet

    table = pyarrow.table({"name": ["Ash", "Elm"], "rooms": [2, None], "key": [2**60 + 1, None]})
    (graphs := tmp_path / "graphs").mkdir()
    pyarrow.parquet.write_table(table, graphs / "a.parquet")
    (wording := tmp_path / "w.txt").write_text("{subject} sleeps {rooms}\nkey | leave out")
    script, out = ROOT / "examples" / "ray" / "describe_folder.py", tmp_path / "out"
    flags = ["--model", "patterns", "--wording", wording, "--subject-column", "name"]
    run("python", script, graphs, out, *flags, "--workers", 1)
    found = pyarrow.parquet.read_table(out).sort_by("name")
    assert found.select(table.column_names).equals(table)
    assert found["description"].to_pylist() == ["Ash sleeps 2.", ""]
