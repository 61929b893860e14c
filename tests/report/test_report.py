"""The report, used in a browser as a reader would use it."""

import pytest
from support import assert_refused, g2t, write_records

from g2t_fairseq import score, write_report

HOSTILE = "</script><img src=x onerror=alert(1)> {{7*7}}"
GRAPHS = 120


def record(number):
    name = f"Zed{number}"
    facts = [[name, "birthPlace", "Quenby"], [name, "cityServed", "Holt"]][: 1 + (number >= 100)]
    more = " for Holt" * (number >= 100)
    references = [f"{name} was born in Quenby{more}.", f"Quenby is the home of {name}{more}."]
    category = "Poet" if number % 2 else "Pilot"
    return {"id": str(number), "category": category, "triples": facts, "references": references}


def systems():
    """The first fails on graph 110, the second on 110 and 7, and the third repeats itself."""
    records = [record(number) for number in range(GRAPHS)]
    first = [r | {"descriptions": r["references"][::-1]} for r in records]
    second = [{"id": r["id"], "descriptions": r["references"]} for r in records]
    third = [{"id": r["id"], "descriptions": r["references"][:1] * 2} for r in records]
    first[110]["descriptions"] = ["😀 Zed110 is from Paris, for Holt."] * 2
    second[110]["descriptions"] = ["Zed110 was born in Quenby."] * 2
    second[7]["descriptions"] = ["Unknown."] * 2
    first[0]["triples"].append(["Zed0", HOSTILE, "Quenby"])
    first[0]["category"] = third[0]["descriptions"][0] = HOSTILE
    return {"<i>a": first, "b": second[::-1], "c": third}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    files = [write_records(folder / f"{name}.jsonl", rows) for name, rows in systems().items()]
    assert g2t("report", *files, "--out", folder / "page.html").returncode == 0
    return folder / "page.html"


def ids(page):
    return page.locator("article h3 span").all_inner_texts()


def test_says_which_is_best_and_which_differences_are_significant(report, open_page):
    page = open_page(report)
    first = systems()["<i>a"]
    expected = score([r["descriptions"] for r in first], [r["references"] for r in first])
    cells = page.locator("#scores tr").nth(1).locator("td span").all_inner_texts()
    assert (cells[2], cells[5]) == (f"{expected.ms_bleu:.2f}", f"{expected.self_bleu:.2f}")
    assert page.locator("#scores th").nth(6).inner_text() == "Self-BLEU\n↓ lower is better"
    assert page.inner_text("#answer").startswith(
        "<i>a has the best BLEU, but the lead over b and c"
    )
    multi = [page.locator("#scores tr").nth(n).locator("td").nth(2) for n in (1, 2, 3)]
    assert [cell.get_attribute("class") for cell in multi] == ["best", "close", ""]

    page.select_option("#metric", "self_bleu")
    row = page.locator("#pairs tr").nth(2).locator("td")  # b, whose lower score is the better
    assert [cell.get_attribute("class") for cell in row.all()] == ["", None, "better"]
    assert row.nth(2).inner_text().startswith("−")
    across = [float(point.get_attribute("cx")) for point in page.locator("#plot circle").all()]
    assert across[2] < min(across[:2])  # c is the least varied
    assert page.locator("img").count() == 0


def test_sorts_by_one_system_and_draws_only_its_omissions(report, open_page):
    page = open_page(report)
    assert page.locator("article").nth(1).locator(".match").first.inner_text().endswith("against B")
    page.select_option("#order", "score")
    page.select_option("#system", label="b")
    assert ids(page)[:2] == ["7", "110"]
    card = page.locator("article").nth(1)
    assert card.locator(".predicate.marked").all_text_contents() == ["city served"]
    card.locator(".set", has_text="<i>a").locator("button").first.click()
    assert card.locator(".predicate.marked").all_text_contents() == ["birth place"]
    assert card.locator(".main figcaption").inner_text() == "Red: left out by <i>a, text 1."
    assert card.locator("mark.addition").first.inner_text() == "Paris"

    page.locator("#faults tr").nth(1).locator("button").nth(1).click()  # the first's omissions
    assert ids(page) == ["110"]
    page.locator("#by-size tr", has_text="2 triples").locator("button").nth(1).click()
    assert (ids(page)[0], page.inner_text("#count")) == ("110", "21 of 120 graphs")


def test_back_returns_to_the_same_place_by_keyboard(report, open_page, tmp_path):
    page = open_page(report)
    page.focus("#system")
    page.keyboard.press("ArrowDown")
    page.focus("#next")
    place = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    assert (ids(page)[0], page.evaluate("document.activeElement.id")) == ("10", "texts")

    page.evaluate("scrollTo(0, 3000)")
    page.wait_for_function("history.state.top === 3000")
    (tmp_path / "other.html").write_text("Elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    for first, top in (("10", 3000), ("0", place)):
        page.go_back()
        page.wait_for_function(f"scrollY === {top}", timeout=5000)
        assert (ids(page)[0], page.input_value("#system")) == (first, "0")

    page.goto(report.as_uri() + "#metric=x&system=9&order=constructor&page=99")
    assert page.inner_text("#page") == "Page 12 of 12"


def test_fits_a_phone(report, open_page):
    page = open_page(report, width=390)
    page.click("summary")
    assert HOSTILE in page.inner_text("article")
    assert "not checked" not in page.inner_text("#faults")  # the model looks for every kind
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_grids_have_headings_and_need_no_references(tmp_path, open_page):
    (tmp_path / "graphs.txt").write_text("Zed1 | birthPlace | Quenby")
    (tmp_path / "out.txt").write_text("Zed1 was born in Quenby. He likes Quenby.")
    # --ref takes several files, but a system's file may still follow a single one.
    words = ["--ref", tmp_path / "graphs.txt", tmp_path / "out.txt", "--coherence"]
    assert g2t("report", *words, "--out", tmp_path / "p.html").returncode == 0
    page = open_page(tmp_path / "p.html")
    assert "BLEU" not in page.inner_text("#scores")
    assert "fewer than 30 graphs" in page.inner_text("main")
    rows = page.locator(".grid tr").all_text_contents()
    assert rows == ["Entity, in sentence12", "Zed1OS", "QuenbyXO"]


def test_a_long_grid_fits_a_phone_and_its_legend_highlights(tmp_path, open_page):
    text = "Zed likes Quenby. " + "Holt owns a boat. " * 9 + "Zed likes Holt."
    rows = [{"triples": [["Zed", "likes", "Quenby"]], "descriptions": [text]}]
    file = write_records(tmp_path / f"{'long' * 20}.jsonl", rows)
    write_report([file], tmp_path / "p.html", coherence=True, checker="rules")
    page = open_page(tmp_path / "p.html", width=390)
    page.press(".grid summary", "Enter")
    assert page.locator(".grid th[scope=col]:not(:first-child)").count() == 11
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(table.bounding_box()["width"] < 358 for table in page.locator(".grid table").all())

    def lit_after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return "".join(sorted(page.locator(".lit").all_text_contents()))

    assert lit_after("Tab", "Enter") == "S" * 11
    assert lit_after("Tab", "Enter") == "O" * 11
    assert lit_after("Tab", "Tab", "Enter") == "O" * 10 + "S" * 9  # Holt and the boat
    assert lit_after("Enter") == ""


def test_takes_the_references_that_score_takes(tmp_path, open_page):
    texts = {
        "out": "Zed was born in Rome.\nAn owl.",
        "r1": "Zed is from Rome.\nOwls.",
        "r2": "\nAn owl.",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    out, *references = (tmp_path / name for name in texts)
    write_report([out], tmp_path / "p.html", references=references, metrics=["chrf"])
    page = open_page(tmp_path / "p.html")
    printed = g2t("score", "--hyp", out, "--ref", *references, "--metrics", "chrf").stdout
    assert page.locator("#scores td span").first.inner_text() == printed.split()[1]
    assert page.locator("#faults, figure, mark").count() == 0


def test_bad_input_leaves_no_page_and_no_input_is_lost(tmp_path):
    one = write_records(tmp_path / "a.jsonl", [record(1) | {"descriptions": ["x"]}])
    other = write_records(tmp_path / "b.jsonl", [record(2) | {"id": "1", "descriptions": ["x"]}])
    bare = write_records(tmp_path / "c.jsonl", [{"descriptions": ["x"]}])
    before, out = one.read_bytes(), ("--out", tmp_path / "page.html")
    (tmp_path / "link").symlink_to(one)
    assert_refused(g2t("report", one, other, *out), "b.jsonl, line 1", "another graph")
    assert_refused(g2t("report", bare, *out), "--ref")
    assert_refused(g2t("report", *out), "at least one FILE")
    assert_refused(g2t("report", one, "--out", tmp_path / "no" / "p.html"), "cannot be written")
    assert_refused(g2t("report", tmp_path / "link", "--out", one), "is also the input")
    assert_refused(g2t("report", one, "--out", tmp_path), "is a folder")
    assert (one.read_bytes(), list(tmp_path.glob("page*"))) == (before, [])
