"""Systems that differ in their number of texts, from each other or from graph to graph."""

import json

import pytest
from sacrebleu import corpus_bleu
from support import g2t, write_records

REFERENCES = ["Zed was born in Quenby in May.", "Ada was born in Holt in June."]
FIRST = ["Zed was born in Quenby.", "Ada was born in Holt in the summer."]
OTHER = ["Zed is from Quenby.", "Holt is where Ada was born."]
WRONG = "Somebody was born somewhere."


def bleu(texts):
    return corpus_bleu(texts, [REFERENCES]).score


@pytest.fixture
def command(tmp_path):
    def run(name, extra_texts, *flags):
        facts = [["Zed", "birthPlace", "Quenby"], ["Ada", "birthPlace", "Holt"]]
        rows = [
            {"triples": [fact], "references": [reference], "descriptions": [text, *[WRONG] * more]}
            for fact, reference, text, more in zip(
                facts, REFERENCES, FIRST, extra_texts, strict=True
            )
        ]
        (tmp_path / "b").write_text("\n".join(OTHER))
        files = write_records(tmp_path / "a.jsonl", rows), tmp_path / "b"
        done = g2t(name, *files, "--protocol", "cased", *flags)
        assert done.returncode == 0, done.stderr
        return done

    return run


def first_column(page, table):
    return page.locator(f"#{table} td:first-of-type span").all_inner_texts()


def test_a_varying_number_is_scored_on_the_first_texts(command, tmp_path, open_page, caplog):
    command("report", (2, 0), "--checker", "rules", "--out", tmp_path / "p.html")
    page = open_page(tmp_path / "p.html")
    assert first_column(page, "scores") == [f"{bleu(FIRST):.2f}", f"{bleu(OTHER):.2f}"]
    assert "a has 1 to 3 texts" in page.inner_text("#uneven")
    unscored = page.locator("li", has_text="not in the scores").locator(".text")
    assert unscored.all_inner_texts() == [WRONG] * 2

    caplog.clear()
    done = command("compare", (2, 0), "--format", "json")
    assert json.loads(done.stdout)["systems"]["a"]["bleu"] == pytest.approx(bleu(FIRST))
    assert "only each graph's first text is scored" in caplog.text


def test_larger_sets_are_also_ranked_by_their_first_texts(command, tmp_path, open_page):
    command("report", (1, 1), "--checker", "rules", "--out", tmp_path / "p.html")
    page = open_page(tmp_path / "p.html")
    assert first_column(page, "scores")[0] == f"{(bleu(FIRST) + bleu([WRONG] * 2)) / 2:.2f}"
    assert first_column(page, "firsts") == [f"{bleu(FIRST):.2f}", f"{bleu(OTHER):.2f}"]
    multi = [page.locator(f"#{table} td").nth(2) for table in ("scores", "firsts")]
    assert [cell.get_attribute("class") for cell in multi] == ["", "best"]
