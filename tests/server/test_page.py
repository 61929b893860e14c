"""The server's page, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import ROOT

from g2t_fairseq.describing.description import Description

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, address):
    """The page at a phone's width. A script error or a dialog fails the test."""
    page, problems = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    page.goto(address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.close()
    assert problems == []


def shows(page, selector, text):
    expect(page.locator(selector).first).to_contain_text(text, timeout=60_000)


def test_a_pasted_graph_is_drawn_beside_its_texts_and_stays_text(page):
    page.set_viewport_size({"width": 1200, "height": 800})
    name = "<img src=x onerror=alert(1)>"
    page.fill("#text", f'Zed | birthPlace | "{name}"')
    page.click("button")
    shows(page, "#status", "1 graph")
    shows(page, ".text", name)
    shows(page, "article svg", "birth place")
    assert (page.locator(".text").count(), page.locator("img").count()) == (3, 0)
    drawing, texts = (page.locator(part).bounding_box() for part in ("article svg", "article ol"))
    assert drawing["x"] + drawing["width"] <= texts["x"]


def test_a_dropped_file_is_read_with_the_chosen_facts(page):
    page.fill("#max-facts", "2")
    page.evaluate(DROP, ["Q1.ttl", (ROOT / "examples/inputs/wikidata.ttl").read_text("utf-8")])
    shows(page, ".text", "Ines Varga")
    assert page.locator("article .predicate").count() == 2


def test_a_message_leads_to_the_right_format(page):
    page.evaluate(DROP, ["inns.csv", "Inn,Town,Owner\nAsh,Quenby,Ida\nElm,Tarn,Ben\n"])
    shows(page, "#error", "choose the format rows")
    page.select_option("#format", "rows")
    page.click("button")
    shows(page, "#status", "2 graphs")
    assert page.inner_text("#error") == ""


def test_findings_are_listed_and_marked(page, describer, monkeypatch):
    text = "Ada Lovelace was born in London on 10 December 1815."
    texts = [Description(text, 0.5, plain=False)]
    monkeypatch.setattr(describer, "describe_checked", lambda graphs, **_: [texts for _ in graphs])
    page.click("button")
    shows(page, ".findings", "omission: London | country | England")
    shows(page, ".predicate.marked", "country")
