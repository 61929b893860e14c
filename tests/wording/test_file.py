import pytest
from support import assert_refused, g2t, parse_records, write_records

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.wording.file import read_wording
from g2t_fairseq.wording.patterns import claim
from g2t_fairseq.wording.rewording import for_model, ignored

GRAPH = Graph.of([("Ada", "mgr", "Ben"), ("Ada", "hasPets", "no"), ("Ben", "hasPets", "true")])
CLEAN = """mgr | {subject} reports to {object}
hasPets | {subject} says {object}, to pets
hasPets = false | {subject} takes no pets
"""


def book(tmp_path, text):
    (tmp_path / "wording.txt").write_bytes(text.encode())
    return read_wording(tmp_path / "wording.txt")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff# Ours\r\n\r\n" + CLEAN.replace("\n", ".  # why\r\n"),
        "Predicate\tWording\n" + CLEAN.replace(" | ", "\t") + "\t\n",
        CLEAN.replace(" | ", ";").replace("{subject}", "{ Subject }").replace("mgr", "MGR"),
        CLEAN.replace(" | ", ',"').replace("\n", '"\n').replace("hasPets", "has_pets"),
        CLEAN.replace("mgr", "http://example.org/staff#mgr") * 2,
    ],
)
def test_a_file_as_people_save_it(text, tmp_path):
    said = ["Ada reports to Ben.", "Ada takes no pets.", "Ben says yes, to pets."]
    assert [claim(book(tmp_path, text), fact) for fact in GRAPH.facts] == said


@pytest.mark.parametrize(
    "text",
    [
        "Yes, {subject} has {mgr}.",
        '"predicate","wording"\n"Yes, {subject} has {mgr}.",""',
        'predicate,wording,note\n"Yes, {subject} has {mgr}.",,checked',
        "predicate;wording;note\nYes, {subject} has {mgr}.;;checked",
    ],
)
def test_a_whole_sentence_as_people_save_it(text, tmp_path):
    assert claim(book(tmp_path, text), GRAPH.facts[0]) == "Yes, Ada has Ben."


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("boss {subject} leads {object}", "needs a predicate and a sentence"),
        ("boss | {subject} leads {obj}", "lacks {object}"),
        ("boss | {subject.__class__} leads {object}", "is neither"),
        ("boss | someone leads {object}", "lacks {subject}"),
        ("boss | {subject} leads", "lacks {object}"),
        ("boss = | {subject} leads", "a value after it"),
        ("{subject} leads {boss!r}", "is neither"),
        ("{subject} leads {boss:>999999999}", "no format >999999999"),
        ("{subject} leads {boss:{width}}", "one pair of braces"),
        ("{subject} leads {boss", "a { has no }"),
        ("pronoun | thou", "one of it, he, she, none"),
        ("wording format | 3", "needs a later version"),
        ("mgr | {subject} obeys {object}", "another wording already"),
    ],
)
def test_a_bad_line(line, cause, tmp_path):
    (tmp_path / "wording.txt").write_text(f"{CLEAN}{line}\n")
    for command in ("describe", "check"):
        done = g2t(command, tmp_path / "none.jsonl", "--wording", tmp_path / "wording.txt")
        assert_refused(done, "wording.txt, line 4", cause)


@pytest.mark.parametrize(
    ("template", "fact", "follows", "ignores"),
    [
        (
            "{subject} reports to {object}",
            ("A", "reports to", "B"),
            "A, who reports to B",
            "A obeys B",
        ),
        ("{object} manages {subject}", ("B", "manages", "A"), "B manages A", "A is under B"),
        ("the line of {subject} is {object}", ("A", "line", "B"), "Its line is B", "A is on B"),
        (
            "{subject} is held by {object} alone",
            ("A", "is held by", "B alone"),
            "A, held by B alone",
            "A is held by B",
        ),
        ("{subject} costs ${object}", ("A", "costs", "$B"), "It costs $B", "It is $B"),
    ],
)
def test_what_the_model_reads_and_must_write(template, fact, follows, ignores, tmp_path):
    phrasebook, graph = book(tmp_path, f"p | {template}"), Graph((("A", "p", "B"),))
    assert for_model(phrasebook, graph).facts == (fact,)
    assert list(ignored(phrasebook, graph, follows)) == []
    assert list(ignored(phrasebook, graph, ignores)) == [("A", "p", "B")]


def test_a_name_is_never_taken_for_a_gap(tmp_path):
    sentence = claim(book(tmp_path, CLEAN), ("{object}", "mgr", r"\1 {subject}"))
    assert sentence == r"{object} reports to \1 {subject}."


def test_a_predicate_that_never_occurs(tmp_path):
    book(tmp_path, CLEAN)
    file = write_records(tmp_path / "a.jsonl", [{"triples": [["Ada", "mgr", "Ben"]]}])
    flags = ["--wording", tmp_path / "wording.txt", "--model", "compact", "--format", "jsonl"]
    done = g2t("describe", file, *flags)
    (warning,) = done.stderr.splitlines()
    assert "wording.txt, line 2" in warning and "hasPets" in warning
    assert all("reports to" in text for text in parse_records(done.stdout)[0]["descriptions"])
