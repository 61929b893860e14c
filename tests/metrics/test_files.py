"""The field's own files, as `g2t score` reads them. Every output here is perfect."""

import json

import pytest
from sacrebleu.metrics import BLEU
from support import assert_refused, g2t

from g2t_fairseq import read_graphs
from g2t_fairseq.testsets.corpus import read_corpus

BORN, PLAYS = "Ines Varga was born in Sopron.", '"Dunmere" plays at Holt Park, Quenby.'
OTHER, IRISH = "Sopron is where Ines Varga was born.", "Rugadh Ines Varga i Sopron."
QUOTED = '"' + PLAYS.replace('"', '""') + '"'
FACT = "Ines_Varga | birthPlace | Sopron"


def xml(*entries):
    triples = f"<modifiedtripleset><mtriple>{FACT}</mtriple></modifiedtripleset>"
    body = "".join(f"<entry>{triples}\n{texts}</entry>\n" for texts in entries)
    return f"<benchmark><entries>\n{body}</entries></benchmark>"


def enriched(text):
    return f"""<lex><sortedtripleset><sentence><striple>{FACT}</striple></sentence>
        </sortedtripleset><references><reference tag="AGENT-1">Ines</reference></references>
        <text>{text}</text><template>AGENT-1 was born .</template>
        <lexicalization>AGENT-1 VP[tense=past] be</lexicalization></lex>"""


def lex(**texts):
    return "".join(f'<lex lang="{lang}">{text}</lex>' for lang, text in texts.items())


def dart(text):
    return {"tripleset": [FACT.split(" | ")], "annotations": [{"source": "x", "text": text}]}


FILES = {
    "lines.txt": f"{BORN}\n{PLAYS}\n",
    "irish.txt": f"{IRISH}\n",
    "enriched.xml": xml(enriched(BORN), enriched(PLAYS)),
    "two-languages.xml": xml(lex(en=BORN, ga=IRISH)),
    "regional.xml": xml(f'<lex>{BORN}</lex><lex xml:lang="ga-IE">{IRISH}</lex>'),
    "irish.xml": xml(lex(ga=IRISH)),
    "by-entry.xml": xml(lex(en=BORN), lex(ga=IRISH)),
    "gem-outputs.json": {"values": [{"generated": BORN}, {"generated": PLAYS}], "language": "en"},
    "gem-references.json": {"values": [{"target": [OTHER, BORN]}, {"target": PLAYS}]},
    "gem-submission.json": {"tasks": {"web_nlg": {"values": [PLAYS, BORN], "keys": ["b", "a"]}}},
    "gem-ids.json": [{"gem_id": "a", "target": BORN}, {"gem_id": "b", "references": [PLAYS]}],
    "dart.json": [dart(BORN), dart(PLAYS)],
    "grouped.ref": f"{OTHER}\n{BORN}\n\n\n{PLAYS}\n\n",
    "outputs.csv": f"id,text\n1,{BORN}\n2,{QUOTED}\n",
    "saved.CSV": f"\ufeffRun 7;\r\n\r\nID;Prediction\r\n2;{QUOTED}\r\n;\r\n1;{BORN}\r\n",
    "one-column.csv": f"Output\n{BORN}\n{QUOTED}\n",
    "unnamed.txt": f"id,text\n1,{BORN}\n2,{QUOTED}\n",
    "unquoted.tsv": f"hyp\tref1\tref2\n{BORN}\t{OTHER}\t{BORN}\n{PLAYS}\t{PLAYS}\t\n",
    "e2e.csv": f"mr,ref\na[b],{OTHER}\na[b],{BORN}\nc[d],{QUOTED}\n",
    "unknown.csv": f"number,sentence\n1,{BORN}\n",
    "unquoted.csv": f"id,text\n1,{BORN}\n2,Holt Park, Quenby\n",
    "graphs.txt": f"{FACT}\n\nDunmere | ground | Holt_Park\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(text.encode())


@pytest.mark.parametrize(
    "words",
    [
        "lines.txt --ref enriched.xml",
        "irish.txt --ref two-languages.xml --lang ga",
        "irish.txt --ref regional.xml --lang GA",
        "irish.txt --ref irish.xml",
        "gem-outputs.json --ref gem-references.json",
        "gem-submission.json --ref gem-ids.json",
        "lines.txt --ref dart.json",
        "lines.txt --ref grouped.ref --ref-groups",
        "outputs.csv --ref lines.txt",
        "saved.CSV --ref outputs.csv",
        "one-column.csv --ref e2e.csv",
        "unnamed.txt --ref lines.txt",
        "unquoted.tsv --ref unquoted.tsv",
        "lines.txt --ref unquoted.tsv",
        "lines.txt --ref lines.txt graphs.txt --metrics bleu chrf parent",
    ],
)
def test_a_perfect_output_scores_100(words):
    done = g2t("score", "--json", "--protocol", "cased", "--hyp", *words.split())
    assert done.stderr == ""
    found = json.loads(done.stdout)
    assert (found["bleu"], found["chrf"]) == (100, 100)


@pytest.mark.parametrize(
    ("words", "phrases"),
    [
        ("irish.txt --ref two-languages.xml", ["two-languages.xml, line 2", "en, ga", "--lang"]),
        ("irish.txt --ref regional.xml", ["--lang"]),
        ("lines.txt --ref by-entry.xml", ["by-entry.xml, line 4", "--lang"]),
        ("irish.txt --ref two-languages.xml --lang de", ["no references in de, only in en, ga"]),
        ("lines.txt --ref gem-outputs.json --lang ga", ["its language is en"]),
        ("lines.txt --ref grouped.ref", ["grouped.ref, line 3", "--ref-groups"]),
        ("outputs.csv --ref grouped.ref irish.txt", ["no partner"]),
        ("unknown.csv --ref lines.txt", ["unknown.csv, line 1", "needs a header"]),
        ("lines.txt --ref unknown.csv", ["unknown.csv", "needs a header"]),
        ("unquoted.csv --ref lines.txt", ["unquoted.csv, line 3", "quote a text"]),
    ],
)
def test_what_is_ambiguous_gets_a_message(words, phrases):
    assert_refused(g2t("score", "--hyp", *words.split()), *phrases)


def test_a_file_in_several_languages_still_gives_its_graphs(tmp_path):
    (record,) = read_graphs("two-languages.xml")
    assert (len(record.triples), record.references) == (1, [BORN])
    for split in ("train", "dev"):
        (tmp_path / "corpus" / split).mkdir(parents=True)
        (tmp_path / "corpus" / split / "a.xml").write_text(FILES["two-languages.xml"])
    assert read_corpus("corpus", "ga", "utf-8")["train"][0].references == [IRISH]
    assert_refused(g2t("prepare", "corpus", "--out", "data"), "a.xml, line 2", "--lang")


def test_several_files_are_said_to_be_one_system():
    done = g2t("score", "--hyp", "lines.txt", "outputs.csv", "--ref", "lines.txt")
    assert "one system with 2 outputs" in done.stderr
    assert "g2t compare" in done.stderr


def test_the_cased_signature_says_what_is_computed(tmp_path):
    """An effective order would lift the first score above 0, and a blank reference the second."""
    for output, reference in (("a b c", "a b c"), ("a b c d", "a b c d e f g h i")):
        for name, text in {"h": output, "r1": reference, "r2": ""}.items():
            (tmp_path / name).write_text(text + "\n")
        done = g2t("score", "--hyp", "h", "--ref", "r1", "r2", "--protocol", "cased", "--json")
        found = json.loads(done.stdout)
        fields = dict(part.split(":") for part in found["signature"].split("|"))
        assert (fields["nrefs"], fields["blank-refs"]) == ("1", "skipped")
        corpus, sentence = (
            BLEU(effective_order=fields[k] == "yes") for k in ("eff", "eff-sentence")
        )
        assert found["bleu"] == pytest.approx(corpus.corpus_score([output], [[reference]]).score)
        assert found["ms_bleu"] == pytest.approx(sentence.sentence_score(output, [reference]).score)
