from itertools import combinations
from random import Random

import pytest

from g2t_fairseq.report.drawing import drawing_html

NAMES = [
    "Zed",
    "__proto__",
    "<img src=x onerror=alert(1)>",
    "The Royal Society for the Keeping of Lighthouses on the Northern Coast",
    "https://example.org/" + "long" * 20,
    "北京 😀",
]
DRAW = """([facts, marked]) => {
  const place = document.querySelector("div");
  drawGraph(place, facts, marked);
  const edges = (node) => ((r) => [r.left, r.top, r.right, r.bottom])(node.getBoundingClientRect());
  const all = (selector, read) => [...place.querySelectorAll(selector)].map(read);
  const text = (node) => node.textContent;
  return { frame: all("svg", edges)[0], boxes: all("rect", edges), entities: all(".entity", text),
           predicates: all(".predicate", text), marked: all(".predicate.marked", text),
           rows: all("tr", text), page: document.documentElement.scrollWidth };
}"""


@pytest.fixture
def blank(tmp_path):
    (tmp_path / "a.html").write_text(f"<meta charset=utf-8>{drawing_html()}<div></div>", "utf-8")
    return tmp_path / "a.html"


@pytest.mark.parametrize("width", [390, 1280])
def test_labels_are_whole_apart_and_inside_the_drawing(open_page, blank, width):
    """The random graphs have loops, cycles, parallel facts and unconnected parts."""
    page, random = open_page(blank, width), Random(width)
    for size in range(1, 13):
        facts = [[random.choice(NAMES), f"has part {n}", random.choice(NAMES)] for n in range(size)]
        found = page.evaluate(DRAW, [facts, facts[:1]])
        assert set(found["entities"]) == {name for s, _, o in facts for name in (s, o)}
        assert sorted(found["predicates"]) == sorted(p for _, p, _ in facts)
        assert (found["marked"], found["page"]) == (["has part 0"], width)
        left, top, right, bottom = found["frame"]
        for box in found["boxes"]:
            assert left <= box[0] < box[2] <= right and top <= box[1] < box[3] <= bottom
        for a, b in combinations(found["boxes"], 2):
            assert min(a[2] - b[0], b[2] - a[0], a[3] - b[1], b[3] - a[1]) < 1, facts


def test_a_shared_arrow_is_red_only_if_all_its_facts_are(open_page, blank):
    page, facts = open_page(blank), [["Zed", "born in", "Holt"], ["Zed", "died in", "Holt"]]
    for marked, red_arrows in ((facts[:1], 0), (facts, 1)):
        assert page.evaluate(DRAW, [facts, marked])["marked"] == [p for _, p, _ in marked]
        assert page.locator(".arrow.marked").count() == red_arrows


def test_a_large_graph_is_a_table(open_page, blank):
    facts = [["a", "b", str(n)] for n in range(500)]
    assert open_page(blank).evaluate(DRAW, [facts, []])["rows"] == ["".join(f) for f in facts]
