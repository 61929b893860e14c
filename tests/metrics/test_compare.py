import csv
import json
import shutil
import subprocess

import numpy as np
import pytest
from support import DATA, ROOT, assert_refused, g2t, needs_data, write_records

from g2t_fairseq import compare, read_graphs, score
from g2t_fairseq.metrics.breakdown import by_category

AWKWARD = r"[x] a_b & 50% #1 {$} ~^\input|<i>*"


def reference(number):
    return f"Zed{number} was born in the town of Quenby."


GRAPHS = [
    {
        "triples": [[f"Zed{n}", "birthPlace", "Quenby"], ["Quenby", "kind", "town"]][: 1 + n % 2],
        "category": "Poet" if n < 30 else "Town",
        "references": [reference(n)],
    }
    for n in range(40)
]
# The first fails on every graph of two triples, and the second on the four last graphs.
SYSTEMS = {
    "base": [["Nothing is known." if n % 2 else reference(n)] for n in range(40)],
    "good": [[reference(n) if n < 36 else "Nothing is known."] for n in range(40)],
}


@pytest.fixture
def compared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_records(tmp_path / "graphs.jsonl", GRAPHS)
    for name, outputs in SYSTEMS.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(text for (text,) in outputs))
    return lambda *words: g2t("compare", *words, "--ref", "graphs.jsonl")


def test_json_has_scores_keys_with_intervals_and_tests(compared):
    found = json.loads(compared("base.txt", "b=good.txt", "c=base.txt", "--format", "json").stdout)
    base, good, same = found["systems"].values()
    alone = json.loads(g2t("score", "--hyp", "good.txt", "--ref", "graphs.jsonl", "--json").stdout)
    assert list(found["systems"]) == ["base", "b", "c"]
    assert alone.items() <= good.items()
    assert found["signature"] == alone["signature"]
    assert (base["p"]["bleu"], good["p"]["bleu"], same["p"]["bleu"]) == (None, 1 / 1001, 1)
    assert (found["best"]["bleu"], found["best"]["self_bleu"]) == (["b"], [])


def test_intervals_and_tests_agree_with_normal_theory():
    references = [[reference(n)] for n in range(400)]

    def right_where(is_right):
        return [given if is_right(n) else [""] for n, given in enumerate(references)]

    systems = {"a": right_where(lambda n: n < 200), "b": right_where(lambda n: 40 <= n < 258)}
    a, b = compare(systems, references, metrics=["ms_bleu"])["systems"].values()
    assert (a["ms_bleu"], b["ms_bleu"]) == pytest.approx((50, 54.5))
    assert np.ptp(a["intervals"]["ms_bleu"]) == pytest.approx(2 * 1.96 * 50 / 20, rel=0.1)
    # It gains 58 graphs and loses 40: z = 18 / √98 = 1.82.
    assert b["p"]["ms_bleu"] == pytest.approx(0.069, abs=0.025)


def test_a_group_is_scored_as_if_it_were_the_whole(compared):
    flags = ["base.txt", "good.txt", "--format", "json", "--metrics", "bleu", "distinct_1", "--by"]
    sizes = json.loads(compared(*flags, "size").stdout)["groups"]
    assert {label: part["best"]["bleu"] for label, part in sizes.items()} == {
        "1 triple": ["base"],
        "2 triples": ["good"],
    }
    groups = json.loads(compared(*flags, "category", "--unseen", "Town").stdout)["groups"]
    assert list(groups) == ["Seen categories", "Unseen categories", "Poet", "Town"]
    references = [graph["references"] for graph in GRAPHS[30:]]
    alone = score(SYSTEMS["good"][30:], references, metrics=["bleu", "distinct_1"])
    assert vars(alone).items() <= groups["Unseen categories"]["systems"]["good"].items()


def test_lower_is_best_for_ter_and_sets_of_other_sizes_are_not_ranked(compared):
    flags = ["a=base.txt", "b=good.txt,good.txt", "--metrics", "ter", "ms_bleu"]
    found = json.loads(compared(*flags, "--format", "json").stdout)
    assert found["best"] == {"ter": ["b"], "ms_bleu": []}
    assert found["systems"]["b"]["p"]["ms_bleu"] is None
    printed = " ".join(compared(*flags).stdout.split())
    assert "TER ↓ MS-BLEU ↑ a 44.44 ±" in printed  # 8 of 9 words, in half the graphs
    assert " b 8.89* ±" in printed
    assert "not ranked by MS-BLEU" in printed
    assert "fewer than 30" not in printed
    assert "fewer than 30" in " ".join(compared("base.txt", "--by", "size").stdout.split())


def test_names_stay_text(compared):
    flags = [f"{AWKWARD}=base.txt", "=SUM(1,2)=good.txt", "--metrics", "ms_bleu", "--format"]
    rows = list(csv.DictReader(compared(*flags, "csv").stdout.splitlines()))
    assert [(row["system"], row["best"]) for row in rows] == [
        (AWKWARD, "False"),
        ("'=SUM(1,2)", "True"),
    ]
    lines = compared(*flags, "markdown").stdout.splitlines()
    assert lines[2].startswith(r"| \[x\] a\_b \& 50% #1 {\$} \~^\\input\|\<i\>\* | 5")
    assert lines[3].startswith("| =SUM(1,2) | **90.")
    escaped = (
        r"{[x] a\_b \& 50\% \#1 \{\$\} \textasciitilde{}\textasciicircum{}\textbackslash{}input"
    )
    assert compared(*flags, "latex").stdout.count(escaped[1:]) == 2  # its row, and the caption


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
@pytest.mark.parametrize("systems", [1, 16])
def test_latex_compiles(compared, tmp_path, systems):
    others = [f"*{n}=good.txt" for n in range(systems)]
    flags = ["--by", "size", "--metrics", "bleu", "--format", "latex"]
    table = compared(f"{AWKWARD}=base.txt", *others, *flags).stdout
    assert ("longtable" in table) == (systems > 1)
    packages = table.splitlines()[0].removeprefix("% ")
    page = rf"\documentclass{{article}}{packages}\begin{{document}}" f"\n{table}" r"\end{document}"
    (tmp_path / "a.tex").write_text(page)
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "a.tex"], capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a=base.txt a=good.txt", "two systems are called a"),
        ("a=missing.txt", "missing.txt: No such file"),
        ("base.txt --by category --unseen Film", "no category Film; there are Poet, Town"),
        ("base.txt --unseen Town", "goes with --by category"),
    ],
)
def test_bad_usage(compared, words, cause):
    assert_refused(compared(*words.split()), cause)


@pytest.mark.parametrize("by", ["size", "category"])
def test_a_breakdown_needs_the_graphs(compared, by):
    assert_refused(g2t("compare", "base.txt", "--ref", "good.txt", "--by", by), f"--by {by} needs")


@needs_data
def test_the_systems_of_webnlg_2020():
    expected = {"amazon": 53.98, "osu": 53.52, "fbconvai": 52.67, "bt5": 51.72, "forge": 40.40}
    files = [DATA / "webnlg-2020" / "outputs" / f"{name}.txt" for name in expected]
    files.append(f"ours={ROOT / 'examples/prose/results/webnlg.jsonl.gz'}")
    (test,) = (DATA / "webnlg" / "release_v3.0" / "en" / "test").glob("*with-refs*.xml")
    table = g2t("compare", *files, "--ref", test, "--protocol", "cased", "--format", "markdown")
    rows = [line.replace("*", "").split() for line in table.stdout.splitlines()[2:7]]
    assert {row[1]: float(row[3]) for row in rows} == expected
    assert table.stdout.split("\n\n")[0] in (ROOT / "docs" / "comparing.md").read_text("utf-8")


@needs_data
@pytest.mark.parametrize(
    ("release", "name"),
    [("release_v3.0/en", "*with-refs*.xml"), ("webnlg_challenge_2017", "testdata_with_lex.xml")],
)
def test_webnlgs_unseen_categories_are_those_without_a_training_file(release, name):
    folder = DATA / "webnlg" / release
    categories = [record.get("category") for record in read_graphs(*folder.glob(f"test/{name}"))]
    trained = " ".join(file.name for file in folder.glob("train/*/*.xml"))
    unseen = [index for index, category in enumerate(categories) if category not in trained]
    assert by_category(categories)["Unseen categories"] == unseen
