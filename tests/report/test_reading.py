"""Finding, ordering and reading the texts of a report."""

import pytest
from sacrebleu import corpus_bleu, corpus_chrf, corpus_ter
from support import g2t, write_records

# An id, the facts, the reference, and the texts of the systems <b>a and b.
ROWS = [
    (
        "1",
        ["Nord | genre | Jazz", "Nord | recordLabel | Blast", "Nord | producer | Ivo"],
        "Nord is a jazz album that Ivo produced for Blast.",
        "It is a jazz album on the label Blast.",
        "Nord is a jazz album that Ivo produced for the label Blast.",
    ),
    (
        "10",
        ["Zoë_Hart | birthPlace | New_York"],
        "Zoë Hart is an artist who was born in New York.",
        "Zoë Harts is ann artists whom was borne inn New Yorks.",
        "Zoë Hart, a painter of art, was born in New York.",
    ),
    (
        "11",
        ["York | cityServed | New_Holt", "York | length | 1.5"],
        "York serves New Holt and has a length of 1.5.",
        "York serves New Holt, 1.5.",
        "York serves New Holt and has a length of 1.5 in part.",
    ),
    (
        "12",
        ["北京大学 | motto | <img src=x onerror=alert(1)>"],
        "The motto of 北京大学 is a tag.",
        "Девиз этого университета записан здесь полностью.",
        "The motto of 北京大学 is <img src=x onerror=alert(1)>.",
    ),
    ("13", [], "", "Nothing is known of it.", "Nothing at all is known."),
]
SCORERS = {
    "bleu": lambda text, reference: corpus_bleu([text], [[reference]]).score,
    "chrf": lambda text, reference: corpus_chrf([text], [[reference]], word_order=2).score,
    "ter": lambda text, reference: corpus_ter([text], [[reference]]).score,
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    graphs = [
        {"id": name, "references": [reference]}
        | ({"triples": [fact.split(" | ") for fact in facts]} if facts else {})
        for name, facts, reference, *_ in ROWS
    ]
    for name, column in (("a", 3), ("b", 4)):
        (folder / name).write_text("".join(row[column] + "\n" for row in ROWS), "utf-8")
    done = g2t(
        *("report", f"<b>a={folder / 'a'}", folder / "b", "--out", folder / "page.html"),
        *("--ref", write_records(folder / "graphs.jsonl", graphs), "--checker", "rules"),
        *("--protocol", "cased", "--metrics", *SCORERS),
    )
    assert done.returncode == 0, done.stderr
    return folder / "page.html"


def ids(page):
    return page.locator("article h3 span").all_inner_texts()


def searched(page, query):
    page.fill("#search", query)
    page.keyboard.press("Enter")
    return ids(page)


def test_worst_first_follows_the_chosen_metric(report, open_page):
    page, orders = open_page(report), set()
    page.select_option("#system", label="<b>a")
    for key, scorer in SCORERS.items():
        sign = -1 if key == "ter" else 1
        a, b = ({row[0]: scorer(row[n], row[2]) for row in ROWS[:4]} for n in (3, 4))
        page.select_option("#list-metric", key)
        page.select_option("#order", "score")
        worst = sorted(a, key=lambda name: sign * a[name])
        assert ids(page) == [*worst, "13"]
        shown = [score.split()[-1] for score in page.locator(".chosen .score").all_inner_texts()]
        assert shown == [*(f"{a[name]:.1f}" for name in worst), "scored"]
        orders.add(tuple(worst))
        page.select_option("#order", "behind")
        assert ids(page)[:4] == sorted(a, key=lambda name: min(sign * (a[name] - b[name]), 0))
    assert len(orders) > 1
    assert "TER between <b>a and the best" in page.inner_text("#how")


def test_what_was_not_checked_is_not_counted_as_right(report, open_page):
    page = open_page(report)
    header, first = (page.locator("#faults tr").nth(n).locator("th, td") for n in (0, 1))
    cells = dict(zip(header.all_inner_texts(), first.all_inner_texts(), strict=True))
    # One text is Russian and one has no graph. Of the other three, the first lacks two names.
    assert (cells["Texts checked"], cells["omission"]) == ("3 of 5", "33.3%")
    assert cells["unsupported"] == "not checked"
    assert "unsupported" not in page.text_content("#kind")
    marks = [card.locator(".aside").all_inner_texts() for card in page.locator("article").all()]
    assert marks == [[], [], [], ["not checked"], ["not checked"] * 2]


def test_a_missing_subject_does_not_paint_its_stated_facts_red(report, open_page):
    page = open_page(report)
    page.select_option("#system", label="<b>a")
    card = page.locator("article").first
    assert card.locator(".entity.marked").all_text_contents() == ["Nord"]
    assert card.locator(".predicate.marked").all_text_contents() == ["producer"]


def test_search_takes_the_strictest_reading_that_finds_something(report, open_page):
    page = open_page(report)
    for query, (expected, note) in {
        "art": (["10"], ""),  # not "part"
        "10": (["10"], ""),
        "5": ([], ""),  # not 1.5
        "new york": (["10"], ""),  # not York and New Holt
        "ZOE_HART | birthPlace": (["10"], ""),
        "cityServed": (["11"], ""),
        "city served": (["11"], ""),
        "大学": (["12"], ""),
        "<img src": (["12"], ""),
        "ork": ([], ""),
        "new yo": (["10"], "start of a word"),
        "holt york": (["11"], "apart"),
        "?": ([], "a word or a number"),
    }.items():
        assert searched(page, query) == expected, query
        how = page.inner_text("#how")
        assert note in how and bool(note) == bool(how), query

    assert searched(page, "A PAINTER") == ["10"]
    found = "(r) => r.startContainer.data.slice(r.startOffset, r.endOffset)"
    assert page.evaluate(f"[...CSS.highlights.get('found')].map({found})") == ["a painter"]
    page.select_option("#system", label="<b>a")
    assert ids(page) == []  # only b wrote that


def test_back_returns_to_each_search(report, open_page):
    page = open_page(report)
    page.focus("#search")
    for typed in ("ja", "jazz", "holt", ""):  # without Enter
        page.fill("#search", typed)
        page.wait_for_function("(s) => location.hash.slice(8) === s", arg=typed)
    searched(page, "zoe")
    page.press("#fault-0-omission", "Enter")
    assert (page.input_value("#search"), ids(page)) == ("", ["1"])

    def back_to(search):
        page.go_back()
        page.wait_for_function("(s) => document.getElementById('search').value === s", arg=search)
        return ids(page)

    assert back_to("zoe") == ["10"]
    assert page.evaluate("document.activeElement.id") == "fault-0-omission"
    assert [len(back_to(search)) for search in ("", "holt", "jazz", "")] == [5, 1, 1, 5]


def test_on_a_phone_the_drawing_opens_at_its_button_which_keeps_the_focus(report, open_page):
    page = open_page(report, width=390)
    button, copy = page.locator(".show").first, page.locator("figure.copy")
    button.press("Enter")
    assert copy.locator(".predicate.marked").all_text_contents() == ["producer"]
    top, below = button.bounding_box(), copy.bounding_box()
    assert 0 <= top["y"] < below["y"] and below["y"] + below["height"] <= 901

    page.set_viewport_size({"width": 900, "height": 390})  # the phone is turned
    page.locator("figure.main .predicate.marked").wait_for()
    assert button.evaluate("(node) => node === document.activeElement") and not copy.is_visible()
    page.keyboard.press("Enter")
    assert page.locator(".marked").count() == 0
