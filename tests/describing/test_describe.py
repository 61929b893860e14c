"""The compact model, as a new user meets it."""

import hashlib
import itertools
import json
import re
from pathlib import Path

import pytest
import torch
from support import ROOT, assert_refused, g2t, generated, parse_records, run, write_records

from g2t_fairseq import Describer, InputError, check, read_graphs
from g2t_fairseq.core.graph import named
from g2t_fairseq.describing.description import Description
from g2t_fairseq.english.forms import forms_of
from g2t_fairseq.storage.shipped import SHIPPED

OWN_GRAPHS = ROOT / "benchmarks" / "data" / "own_graphs.txt"
COMPACT = SHIPPED["compact"]
ADA = [["Ada_Lovelace", "birthPlace", "London"]]


@pytest.fixture(scope="module")
def describer():
    return Describer("compact")


def test_the_first_command(tmp_path):
    done = run(
        "g2t",
        "describe",
        "-",
        "--model",
        "compact",
        input="Ada_Lovelace | birthPlace | London\n",
        cwd=tmp_path,
    )
    texts = done.stdout.splitlines()
    assert (len(set(texts)), texts[0], done.stderr) == (3, "Ada Lovelace was born in London.", "")
    assert set(texts[1:]) <= {
        "London is the birthplace of Ada Lovelace.",
        "London is the birth place of Ada Lovelace.",
        "The birth place of Ada Lovelace is London.",
        "Ada Lovelace's birthplace is London.",
        "Ada Lovelace's birth place is London.",
    }


def test_the_model_is_small_and_names_no_path():
    assert COMPACT.stat().st_size <= 15_000_000
    assert "/" not in str(torch.load(COMPACT)["cfg"])


def test_names_from_other_domains_are_exact(describer):
    graphs = [record.triples for record in read_graphs(OWN_GRAPHS)]
    exact = [
        any(forms_of(name).get(form, name) in text for form in ("", "capital"))
        for graph, texts in zip(graphs, describer.describe_all(graphs), strict=True)
        for name in {name for s, _, o in named(graph) for name in (s, o) if name[0].isalpha()}
        for text in texts
    ]
    assert len(graphs) == 30
    assert sum(exact) >= 0.95 * len(exact)


@pytest.mark.parametrize(
    "triples",
    [
        [["Ђорђе_Ќосев", "birthPlace", "北京"]],
        [['Zoë "Z" O\'Hara', "employer", "Brindle & Moss, Ltd [UK]"]],
        [["a@@b", "owner", '"Pipe | Co"@en']],
        [["<http://example.org/Bora_Bora>", "<http://example.org/isPartOf>", '"Roma"@it']],
        [["Quenby", "founded", '"-44"^^xsd:gYear']],
        [["Quenby", "leader", "Quenby"]],
        [["Quenby", "isPartOf", "Velmora"], ["Velmora", "capital", "Quenby"]] * 2,
        [["Quenby", "country", "Velmora"], ["Zed", "birthPlace", "Ostravel"]],
        [["Country", "Country", "Velmora"]],
    ],
    ids=lambda triples: triples[0][0][-12:],
)
def test_ordinary_input(describer, triples):
    best = describer.describe(triples)[0]
    assert all(name in best for s, _, o in named(triples) for name in (s, o)), best


def test_a_large_graph_keeps_every_fact_in_order(describer):
    chain = [[f"Town {n}a", "isPartOf", f"Town {n + 1}a"] for n in range(120)]
    (text,) = describer.describe(chain, n=1, pool=8)
    assert check(chain, [text]) == [[]]
    said = [re.findall(r"Town (\d+)a", sentence) for sentence in text.split(". ")]
    assert said == [[str(n), str(n + 1)] for n in range(120)]


def test_command_passes_keys_on_and_agrees_with_the_function(describer, tmp_path):
    record = {"id": "7", "note": {"a": "\u2028"}, "triples": ADA, "descriptions": ["old"]}
    file = write_records(tmp_path / "a.jsonl", [record])
    done = g2t(
        "describe",
        file,
        "--model",
        "compact",
        "-n",
        2,
        "--seed",
        5,
        "--strategy",
        "top-k",
        "--format",
        "jsonl",
    )
    texts = describer.describe(ADA, 2, seed=5, strategy="top-k")
    checked = {"faithfulness": [1, 1], "plain": [False, False]}
    model = f"compact@{hashlib.sha256(COMPACT.read_bytes()).hexdigest()[:8]}"
    signed = f"model:{model}|checker:rules|wording:none|n:2|seed:5|strategy:top-k|version:0.1.0"
    added = {"descriptions": texts, **checked, "signature": signed}
    assert parse_records(done.stdout) == [record | added]


def test_graphs_stream(describer):
    taken = itertools.count()
    endless = ([[f"Zed {next(taken)}", "country", "Velmora"]] for _ in itertools.count())
    assert "Zed 0" in next(describer.describe_all(endless, n=1, pool=1))[0]
    assert next(taken) <= 128


def test_the_callers_random_numbers_are_left_alone(describer):
    before = torch.get_rng_state()
    describer.describe(ADA, strategy="sample")
    assert torch.equal(torch.get_rng_state(), before)


def test_coherence_can_count_in_the_choice(describer):
    graph = next(r.triples for r in read_graphs(OWN_GRAPHS) if len(r.triples) == 5)
    assert describer.describe(graph, coherence_weight=1000) != describer.describe(graph)


def test_warns_of_an_omission(tmp_path, monkeypatch):
    texts = [Description("Ada.", None, plain=False)]
    monkeypatch.setattr(Describer, "of_graphs", lambda _, graphs, *a, **k: (texts for _ in graphs))
    done = g2t(
        "describe", write_records(tmp_path / "a.jsonl", [{"triples": ADA}]), "--model", "compact"
    )
    assert done.stdout == "Ada.\n"
    assert "line 1: the best description omits Ada Lovelace | birth place | London" in done.stderr


def test_own_models_of_two_sizes(trained, narrower, tmp_path):
    file = write_records(tmp_path / "a.jsonl", [{"triples": ADA}])
    done = g2t("describe", file, "--model", trained.path, "--model", narrower)
    assert [("London" in text) for text in done.stdout.splitlines()] == [True] * 3
    assert_refused(g2t("describe", file, "--model", "compact", "--model", narrower), "dictionaries")


def test_refusals_write_nothing(tmp_path, describer):
    file = tmp_path / "a.jsonl"
    file.write_text((json.dumps({"triples": ADA}) + "\n") * 300 + "{")
    for flags, phrase in (([], "line 301"), (["-n", 101], "from 1 to 100")):
        done = g2t("describe", file, *flags)
        assert_refused(done, phrase)
        assert (done.returncode, done.stdout) == (2, "")
    with pytest.raises(InputError, match="graph 1: no triples"):
        describer.describe([])


def test_bare_run_sh_fine_tunes_the_english_model(tmp_path):
    done = run(ROOT / "examples" / "webnlg" / "run.sh", "--work", tmp_path, "--updates", 3)
    assert float(done.stdout.split("\nBLEU")[1].split()[0]) > 40
    texts = generated(Path(tmp_path, "test.out").read_text("utf-8"))
    assert "Gannet Spit Lighthouse" in texts[1][0]
    tuned = Describer(tmp_path / "model" / "checkpoint_last.pt")
    assert "Ђорђе" in tuned.describe([["Ђорђе", "birthPlace", "Quenby"]])[0]


def test_each_batch_of_graphs_draws_other_random_numbers(describer):
    sets = list(describer.describe_all([ADA] * 256, n=1, strategy="top-k"))
    assert sets[:128] != sets[128:]


@pytest.mark.parametrize(
    "fact, best, other",
    [
        (
            "Aspirin treats Headache",
            "Aspirin treats Headache.",
            "It is Aspirin that treats Headache.",
        ),
        ("Zed discoveredBy Ada", "Zed was discovered by Ada.", "Ada discovered Zed."),
        (
            "Paris capitalOf France",
            "Paris is the capital of France.",
            "It is Paris that is the capital of France.",
        ),
        ("Zed numberOfBeds 380", "Zed has 380 beds.", "Zed has a total of 380 beds."),
    ],
)
def test_a_lone_new_fact_is_said_in_three_sound_ways(describer, fact, best, other):
    texts = describer.describe([fact.split()])
    assert (texts[0], len(set(texts))) == (best, 3)
    assert other in texts


def test_nothing_is_assumed_of_a_new_subject(describer):
    life = [
        *ADA,
        ["Ada_Lovelace", "birthDate", "1815-12-10"],
        ["Ada_Lovelace", "knownFor", "Notes"],
    ]
    texts = describer.describe(life) + describer.describe([["London", "country", "England"]])
    given = "ada lovelace london england december 10 10th 1815 notes birth place date country known"
    neutral = "the a of in on for is was and s born birthplace from located who whose where"
    assert set(re.findall(r"\w+", " ".join(texts).lower())) <= {*given.split(), *neutral.split()}


def test_a_new_subject_gets_no_gender(describer):
    life = [*ADA, ["Ada_Lovelace", "occupation", "Mathematician"], ["London", "country", "England"]]
    assert not re.search(r"\b(he|his|she|her)\b", " ".join(describer.describe(life)).lower())


def test_a_unit_stays_with_its_number(describer):
    graph = [["Nimbrel", "topSpeed", "210 (km/h)"], ["Nimbrel", "maker", "Zed"]]
    assert all("210 km/h" in text for text in describer.describe(graph))


def test_a_chain_of_new_facts_keeps_each_with_its_subject(describer):
    chain = [["Alice", "knows", "Bob"], ["Bob", "worksFor", "Acme"], ["Acme", "locatedIn", "Bonn"]]
    texts = describer.describe(chain)
    assert texts[0] == "Alice knows Bob. Bob works for Acme. Acme is located in Bonn."
    assert len(set(texts)) == 3


def test_fairseq_prints_a_lone_new_facts_texts_too(describer):
    flags = ["--user-dir", "g2t_fairseq", "--path", COMPACT, "--strategy", "select", "--nbest", 3]
    done = run("fairseq-interactive", *flags, input="Zed | treats | Gout\n")
    assert generated(done.stdout) == [describer.describe([["Zed", "treats", "Gout"]])]


def test_python_use_leaves_the_callers_logging_alone():
    code = "import logging; from g2t_fairseq import Describer; print(logging.root.handlers)"
    done = run("python", "-c", code)
    assert (done.stdout, done.stderr) == ("[]\n", "")
