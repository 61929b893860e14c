"""Under the defaults, nothing private is published, nothing is lost, and nothing stands in."""

import json
import os
import re
import socket
import stat
import subprocess

import pytest
from support import BIN, assert_refused, g2t, parse_records, run, write_records

from g2t_fairseq import Describer, InputError, read_graphs

PRIVATE = "Ada_Quill | employer | Quenby_Tools\nAda_Quill | salary | 61000\n"
FALSE = {"triples": [["Pellam Bakery", "town", "Wexcombe"]], "descriptions": ["It is in Tarnby."]}
COMPACT = ["--model", "compact", "-n", 1]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(PRIVATE)
    write_records(tmp_path / "a.jsonl", [FALSE])


@pytest.mark.parametrize("command", ["describe", "check"])
def test_a_hub_that_never_answers_is_an_error_that_names_the_ways_out(command, tmp_path):
    code = "import sys, g2t_fairseq.storage.hub as hub, g2t_fairseq.cli.main as cli\n"
    code += "assert hub._PATIENCE >= 60; hub._PATIENCE = 0.5; sys.exit(cli.main())"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "no_proxy": "127.0.0.1",
        }
        env |= dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "G2T_CACHE"), str(tmp_path))
        done = run("python", "-c", code, command, "a.jsonl", env=env, check=False)
    assert_refused(done, "--model compact", "--checker rules", "non-commercial")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("name", ["salery", "slaary", "Salaries", "sallery"])
def test_a_misspelt_exclude_is_an_error(name):
    done = g2t("describe", "a.txt", "--exclude", name)
    assert_refused(done, f"--exclude {name}", "did you mean salary?")
    assert (done.returncode, done.stdout) == (2, "")


def test_so_is_a_part_of_a_name_and_also_from_a_pipe_and_from_python():
    given = "Zed | home | Oslo\n\n" * 130 + PRIVATE.replace("salary", "salary_usd")
    done = run("g2t", "describe", *COMPACT, "--exclude", "salary", input=given, check=False)
    assert_refused(done, "did you mean salary_usd?")
    assert "61" not in done.stdout
    with pytest.raises(InputError, match="did you mean salary"):
        Describer("compact").describe([["Ada", "salary", "61000"]], exclude="salery")


def test_a_like_name_is_no_slip_if_it_comes_later_or_heads_an_empty_column(tmp_path):
    (tmp_path / "b.txt").write_text(
        "A | fuel1 | Oil\n\nB | fuel1 | Gas\n\nC | fuel2 | Oil\nC | x | 1"
    )
    found = [record.triples[0][0] for record in read_graphs("b.txt", exclude="fuel2")]
    assert found == ["A", "B", "C"]
    (tmp_path / "b.csv").write_text("name,fuel1,fuel2\nA,Oil,\n")
    assert len(list(read_graphs("b.csv", input_format="rows", exclude="fuel2"))) == 1
    done = g2t("describe", "a.txt", *COMPACT, "--exclude", "password")
    assert (done.returncode, "no fact has the predicate password" in done.stderr) == (0, True)


def test_a_closed_pipe_never_passes_strict():
    reading, writing = os.pipe()
    os.close(reading)
    command = [BIN / "g2t", "check", "a.jsonl", "--strict", "--checker", "rules"]
    assert subprocess.run(command, stdout=writing).returncode == 1


@pytest.mark.parametrize(
    "text",
    [
        "Pellam Bakery, a Tarnby café, serves crème brûlée.",
        "Pellam Bakery sells poisoned bread, cheats customers, closed 2019.",
    ],
)
def test_english_with_few_small_words_is_checked(text, tmp_path):
    write_records(tmp_path / "a.jsonl", [FALSE | {"descriptions": [text]}])
    done = g2t("check", "a.jsonl", "--strict", "--checker", "rules")
    assert (done.returncode, "1 of 1 texts" in done.stdout) == (1, True)


@pytest.mark.parametrize("suffix", ["partial", "progress", "lock"])
def test_out_destroys_no_input(suffix, tmp_path):
    (tmp_path / f"out.{suffix}").write_text(PRIVATE)
    assert_refused(g2t("describe", f"out.{suffix}", "--out", "out"), "is an input")
    assert (tmp_path / f"out.{suffix}").read_text() == PRIVATE


@pytest.mark.parametrize(
    "command", [["describe", "a.txt", *COMPACT], ["report", "a.jsonl", "--checker", "rules"]]
)
def test_out_keeps_the_mode_of_its_file(command, tmp_path):
    (tmp_path / "out").touch(0o600)
    assert g2t(*command, "--out", "out").returncode == 0
    found = (tmp_path / "out").stat()
    assert found.st_size and stat.S_IMODE(found.st_mode) == 0o600


def test_control_characters_are_shown_and_not_obeyed(tmp_path):
    (tmp_path / "b.csv").write_text("na\x1b[2Jme,town\nPellam Bakery,Wexcombe\n")
    write_records(tmp_path / "b.jsonl", [{"id": "a\x1b[31m\x9b", "triples": FALSE["triples"]}])
    write_records(tmp_path / "c\x1b.jsonl", [FALSE | {"note": "\x9b\x7f"}])
    for done in (
        g2t("describe", "b.csv", "--input-format", "rows", "--subject-column", "shop"),
        g2t("check", "b.jsonl"),
        g2t("check", "c\x1b.jsonl", "--checker", "rules"),
        g2t("check", "c\x1b.jsonl", "--checker", "rules", "--json"),
    ):
        shown = done.stdout + done.stderr
        assert not re.search("[\x1b\x7f\x9b]", shown) and re.search(r"\\x1b|\\u009b", shown)
    assert json.loads(done.stdout)["note"] == "\x9b\x7f"


def test_a_record_that_is_checked_again_goes_on_naming_its_model(tmp_path):
    (tmp_path / "w.txt").write_text("salary | {subject} earns {object}")
    g2t(
        "describe", "a.txt", *COMPACT, "--wording", "w.txt", "--format", "jsonl", "--out", "b.jsonl"
    )
    (record,) = parse_records(g2t("check", "b.jsonl", "--json").stdout)
    written = r"model:compact@\w{8}\|checker:rules\|wording:\w{8}\|n:1\|version:\S+"
    checked = r"checker:model@\w{8}\|wording:none\|version:\S+"
    assert re.fullmatch(rf"{written} \+ {checked}", record["signature"])
