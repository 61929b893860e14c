"""The server's page, in headless Chromium."""

import csv
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from stand_in import chat_server, copied, failure
from support import ROOT

from g2t_fairseq.server.models import Models

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
FLAGS = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
MARKUP = "<img src=x onerror=alert(1)>"
INNS = "name,town,rooms\nAsh Inn,Quenby,14\n,Tarn,3\nElm Inn,Tarn,\n"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS.split())


@pytest.fixture
def page(browser, ask):
    """The page at a phone's width. A script error, an alert, or a request elsewhere fails it."""
    context = browser.new_context(viewport={"width": 390, "height": 760})
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page, problems = context.new_page(), []

    def answered(dialog):
        problems.extend([dialog.message] * (dialog.type == "alert"))
        dialog.accept()

    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", answered)
    page.on(
        "request", lambda request: "//127.0.0.1:" in request.url or problems.append(request.url)
    )
    page.goto(ask.url)
    yield page
    assert_fits(page)
    assert page.locator("img").count() == 0
    context.close()
    assert problems == []


@pytest.fixture
def ruled(page, serve, patterns):
    """The page of a server whose checker is the rules, so that its findings can be worked out."""
    with serve(patterns) as ask:
        page.goto(ask.url)
        yield page


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def shows(page, selector, text):
    expect(page.locator(selector).first).to_contain_text(text)
    assert_fits(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def saved(page, action, path):
    with page.expect_download(timeout=60_000) as download:
        action()
    download.value.save_as(path)
    return path


def test_from_a_workbook_to_a_signed_off_sheet(ruled, tmp_path):
    page = ruled
    book = openpyxl.Workbook()
    for row in [["name", "town", MARKUP], [MARKUP, "Quenby", 4], ["", "Tarn", 3], ["Elm", "Tarn"]]:
        book.active.append(row)
    book.save(file := tmp_path / "inns.xlsx")
    page.set_input_files("#chosen", file)
    shows(page, "#read-as", "inns.xlsx: 3 rows, 1 of them passed over")
    shows(page, "#warnings", "line 3: passed over, since it has no name")
    press(page, "Next: the wording")
    page.get_by_label("town", exact=True).fill("{subject} lies in {twon}.")
    shows(page, "#wording-error", "lacks {object}")
    expect(page.get_by_label("town", exact=True)).to_have_attribute("aria-invalid", "true")
    page.get_by_label("town", exact=True).fill("{subject} lies in {object}.")
    page.get_by_label("Leave out").and_(page.locator("[aria-label*=img]")).check()
    expect(page.locator("#samples article p").first).to_have_text(f"{MARKUP} lies in Quenby.")
    wording = saved(page, lambda: press(page, "Save the wording"), tmp_path / "wording.txt")
    assert "town | {subject} lies in {object}.\n" in wording.read_text("utf-8")

    press(page, "Next: the texts")
    shows(page, "#run-status", "3 rows done")
    page.get_by_label("Text 1 of Elm").fill("Elm lies in Quenby.")
    shows(page, "#review mark.addition", "Quenby")
    page.get_by_label("Text 1 of Elm").fill("Elm is our inn at Tarn.")
    page.get_by_role("button", name="Copy").last.click()
    assert page.evaluate("navigator.clipboard.readText()") == "Elm is our inn at Tarn."
    page.select_option("#show", "review")
    expect(page.locator("#review article")).to_have_count(1)
    page.get_by_label("Sign off").check()
    shows(page, "#show", "To review (0)")
    sheet = saved(page, lambda: press(page, "Download"), tmp_path / "described.xlsx")
    assert [row[3:] for row in openpyxl.load_workbook(sheet).active.values] == [
        ("description", "needs_review"),
        (f"{MARKUP} lies in Quenby.", None),
        (None, None),
        ("Elm is our inn at Tarn.", None),
    ]


def test_the_keyboard_is_enough(page, tmp_path):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"{selector} cannot be reached")

    def enter(selector):
        expect(page.locator(selector).first).to_be_enabled()
        tab_to(selector)
        page.keyboard.press("Enter")

    tab_to("#pasted")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("Inn\tTown\tOwner\nAsh\tQuenby\tIda\nElm\tTarn\tBen")
    enter("#paste button")
    expect(page.locator("#read-as")).to_be_focused()
    enter("[data-next=words]")
    enter("#add-line")
    page.keyboard.type("is {owner}'s inn at {town}")
    shows(page, "#samples article", "Ash is Ida's inn at Quenby.")
    enter("#to-texts")
    shows(page, "#run-status", "2 rows done")
    page.select_option("#kind", "csv")
    with open(saved(page, lambda: enter("#download"), tmp_path / "a.csv"), newline="") as file:
        assert list(csv.reader(file))[2] == ["Elm", "Tarn", "Ben", "Elm is Ben's inn at Tarn.", ""]


def test_a_pasted_graph_is_drawn_beside_the_models_texts(page):
    page.set_viewport_size({"width": 1200, "height": 800})
    page.fill("#pasted", f'Zed | birthPlace | "{MARKUP}"')
    press(page, "Use this text")
    shows(page, "#run-status", "1 graph done")
    expect(page.locator("#review textarea")).to_have_count(3)
    assert MARKUP in page.locator("#review textarea").first.input_value()
    shows(page, "#review svg", "birth place")


def test_a_text_of_ones_own_is_checked_against_a_row_far_down(ruled):
    page = ruled
    rows = "".join(f"Inn {at},Town {at}\n" for at in range(50))
    page.evaluate(DROP, ["inns.csv", f"name,town\n{rows}Élm Inn,Tarn\n"])
    press(page, "Check a text")
    page.fill("#own-search", "elm")
    shows(page, "#own-row", "Élm Inn, line 52")
    page.fill("#own-text", "🙂 Élm Inn is in Paris.")
    expect(page.locator("#own mark")).to_have_text("Paris")
    shows(page, "#own .findings", "Not said town: Tarn")
    shows(page, "#own-facts .omission", "Tarn")
    page.fill("#own-text", "Élm Inn lies in Tarn.")
    shows(page, "#own-findings", "The checker found nothing. It misses errors")


def test_signing_off_rows_makes_the_next_page_skip_none(page):
    page.evaluate(DROP, ["inns.csv", "name,town\nAsh,Tarn\n" + ",Tarn\n" * 12])
    press(page, "3. Texts")
    shows(page, "#review .pager", "1–10 of 12")
    for at in range(3):
        page.get_by_label("Sign off").nth(at).check()
    page.locator("#review").get_by_role("button", name="Next").click()
    expect(page.locator("#review article h3")).to_have_text(["line 13", "line 14"])


def test_a_table_and_a_wording_that_are_not_utf8_are_refused_and_then_opened(page, tmp_path):
    (table := tmp_path / "inns.csv").write_bytes(INNS.replace("Elm", "Élm").encode("cp1252"))
    page.set_input_files("#chosen", table)
    shows(page, "#file-error", "inns.csv, line 4: not UTF-8 text. Choose its “Encoding” below")
    expect(page.locator("#file-error")).not_to_contain_text("--")
    expect(menu := page.locator("[name=encoding]")).to_be_focused()
    menu.select_option(label="Western European")
    press(page, "Next: the wording")
    shows(page, "#samples .list", "Élm Inn")

    draft, wording = page.input_value("#wording"), "# Inns\r\ntown | {subject} is à {object}\r\n"
    (file := tmp_path / "w.txt").write_bytes(wording.encode("cp1252"))
    page.set_input_files("#wording-file", file)
    shows(page, "#wording-status", "w.txt, line 2: not UTF-8 text. Save it as UTF-8")
    assert page.input_value("#wording") == draft
    file.write_bytes(wording.encode("utf-8-sig"))
    page.set_input_files("#wording-file", file)
    shows(page, "#samples article", "the wording has no sentence for rooms")
    page.get_by_label("Leave out rooms").check()
    expect(page.locator("#samples article p").first).to_have_text("Ash Inn is à Quenby.")


def test_nothing_of_one_file_stays_for_the_next(page, ask):
    before = set(ask.folder.iterdir())
    page.evaluate(DROP, ["inns.csv", INNS])
    page.select_option("[name=subject_column]", "town")
    page.select_option("[name=input_format]", "json")
    shows(page, "#file-error", "broken JSON")
    page.evaluate(DROP, ["Q1.ttl", (ROOT / "examples/inputs/wikidata.ttl").read_text("utf-8")])
    shows(page, "#notes", "Its format is “rdf”")
    page.evaluate(DROP, ["large.csv", "x" * 200_001])
    shows(page, "#file-error", "this server's limit is 200,000 bytes")
    expect(page.locator("#summary")).to_be_hidden()
    expect(page.get_by_role("button", name="3. Texts")).to_be_disabled()
    page.evaluate(DROP, ["inns.csv", INNS])
    shows(page, "#read-as", "inns.csv")
    page.goto(f"{ask.url}/docs")
    shows(page, "#routes", "POST /describe")
    ask.wait(lambda: set(ask.folder.iterdir()) <= before)


def test_a_chat_model_is_asked_only_when_chosen_and_its_address_is_not_shown(page, serve):
    suggestion = "ht | {subject} is {object} metres high."
    with (
        chat_server(suggestion, copied, failure(401)) as chat,
        serve(Models(["chat:small"], endpoint=chat.url, checker="rules")) as ask,
    ):
        page.goto(ask.url)
        page.fill("#pasted", "Skerra | ht | 41")
        press(page, "Use this text")
        shows(page, "#run-status", "1 graph done")
        assert chat.requests == []
        press(page, "2. Wording")
        press(page, "Let chat:small draft it")
        press(page, "Use it")
        shows(page, "#samples article", "Skerra is 41 metres high.")
        press(page, "3. Texts")
        page.select_option("#writer", label="chat:small, following your wording")
        press(page, "Describe all")
        ask.wait(lambda: len(chat.requests) == 2)
        shows(page, "#run-status", "1 graph done")
        expect(page.get_by_label("Text 1 of Skerra")).to_have_value("Skerra is 41 metres high.")
        page.select_option("#writer", label="chat:small, without your wording")
        press(page, "Describe all")
        shows(page, "#run-error", "the chat model's server: refuses the key")
        assert chat.url.split("/")[2] not in page.content()


def test_stop_ends_the_servers_work(page, ask, gate):
    page.evaluate(DROP, ["inns.csv", "name,country\nAsh,Peru\nElm,Peru\nSlow,Peru\nOak,Peru\n"])
    press(page, "3. Texts")
    shows(page, "#run-status", "4 rows done")
    page.select_option("#writer", label="compact, without your wording")
    press(page, "Describe all")
    shows(page, "#run-status", "1 of 4 rows")
    press(page, "Stop")
    shows(page, "#run-status", "Stopped after 1 of 4 rows")
    expect(page.get_by_label("Text 1 of Oak")).to_have_attribute("placeholder", "Not described yet")
    expect(page.get_by_text("Checking…")).to_have_count(0)
    ask.until(working=1)
    gate.allow()
    ask.until(working=0)
    assert gate.steps == ["Ash", "Elm", "Slow"]
