import numpy as np
import pytest
from support import assert_refused, g2t, write_records

from g2t_fairseq import score
from g2t_fairseq.metrics.bootstrap import estimates
from g2t_fairseq.metrics.protocols import PAPER
from g2t_fairseq.metrics.statistics import scores_of, statistics

HOSTILE = "</script><img src=x onerror=alert(1)> {{7*7}}"


def record(number, good=True):
    name = f"Zed{number}"
    references = [f"{name} was born in Quenby.", f"Quenby is the home town of {name}."]
    return {
        "id": str(number),
        "triples": [[name, "birthPlace", "Quenby"]],
        "references": references,
        "descriptions": references[::-1] if good else [f"😀 {name} is from Paris. It is."] * 2,
    }


def test_two_thousand_graphs_searched_and_sorted(tmp_path, open_page):
    first = [record(number, good=number != 1234) for number in range(2000)]
    first[0] |= {"id": HOSTILE, "triples": [[HOSTILE, HOSTILE, "Quenby"]]}
    first[0]["descriptions"][0] = HOSTILE
    second = [{"id": r["id"], "descriptions": r["references"][:1] * 2} for r in first[::-1]]
    files = (
        write_records(tmp_path / "<i>a.jsonl", first),
        write_records(tmp_path / "b.jsonl", second),
    )
    assert g2t("report", *files, "--out", tmp_path / "page.html").returncode == 0
    page = open_page(tmp_path / "page.html")

    expected = score([r["descriptions"] for r in first], [r["references"] for r in first])
    cells = page.locator("#scores tr").nth(1).locator("b").all_inner_texts()
    assert cells[2] == f"{expected.ms_bleu:.2f}"
    assert "p = 0.001" in page.locator("#scores tr").nth(2).inner_text()
    assert page.locator("#scores th").nth(6).inner_text() == "<i>a"
    assert page.locator("article h2").first.inner_text() == HOSTILE
    assert page.locator("img").count() == 0
    assert page.locator("article").count() == 25
    page.click("#more")
    assert page.locator("article").count() == 50
    assert page.locator("article").nth(1).locator(".match").first.inner_text() == "→ B, BLEU 100.0"

    page.select_option("#order", "score")
    worst = page.locator("article").first
    assert worst.locator("h2").inner_text() == "1234"
    assert worst.locator("mark.addition").first.inner_text() == "Paris"
    assert worst.locator(".predicate.marked").text_content() == "birth place"
    page.fill("#search", "ZED199")
    assert page.inner_text("#count") == "11 of 2000 graphs"


def test_grids_without_references(tmp_path, open_page):
    text = "Zed1 was born in Quenby. He likes Quenby."
    graphs = write_records(tmp_path / "g.jsonl", [{"triples": record(1)["triples"]}])
    (tmp_path / "out.txt").write_text(text)
    g2t(
        "report", tmp_path / "out.txt", "--ref", graphs, "--coherence", "--out", tmp_path / "p.html"
    )
    page = open_page(tmp_path / "p.html")
    assert page.locator("#scores").count() == 0
    assert page.locator(".grid tr").all_text_contents() == ["Zed1OS", "QuenbyXO"]


def test_intervals_and_tests_agree_with_normal_theory():
    records = [record(number, good=number % 2) for number in range(400)]
    rows = statistics(
        [r["descriptions"] for r in records], [r["references"] for r in records], PAPER
    )
    base, same, shuffled = estimates(
        [rows, rows, np.roll(rows, 1, axis=0)], lambda total: scores_of(total, PAPER)
    )
    each = [score([r["descriptions"]], [r["references"]]).ms_bleu for r in records[:2]]
    found = base["ms_bleu"]
    assert found.value == pytest.approx(np.mean(each))
    assert found.high - found.low == pytest.approx(2 * 1.96 * np.std(each) / 20, rel=0.12)
    assert (found.p, same["ms_bleu"].p) == (None, 1)
    assert shuffled["ms_bleu"].p > 0.9


def test_bad_input_leaves_no_page(tmp_path):
    one = write_records(tmp_path / "a.jsonl", [record(1)])
    other = write_records(tmp_path / "b.jsonl", [record(2) | {"id": "1"}])
    bare = write_records(tmp_path / "c.jsonl", [{"descriptions": ["x"]}])
    out = ("--out", tmp_path / "page.html")
    assert_refused(g2t("report", one, other, *out), "b.jsonl, line 1", "another graph")
    assert_refused(g2t("report", bare, *out), "--ref")
    assert_refused(g2t("report", one, "--out", tmp_path / "no" / "p.html"), "cannot be written")
    assert not list(tmp_path.glob("page*"))


def test_the_page_never_takes_the_place_of_an_input(tmp_path):
    one = write_records(tmp_path / "a.jsonl", [record(1)])
    before = one.read_bytes()
    (tmp_path / "link").symlink_to(one)
    assert_refused(g2t("report", tmp_path / "link", "--out", one), "is also the input")
    assert_refused(g2t("report", one, "--out", tmp_path), "is a folder")
    assert one.read_bytes() == before
