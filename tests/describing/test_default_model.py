"""The shipped T5 models on their real backbone, which the first of these tests downloads."""

import pickle
import re

import pytest
import torch
from support import ROOT, assert_refused, g2t, read_records, run, write_records

from g2t_fairseq import Describer, export, read_graphs
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.storage.shipped import SHIPPED
from g2t_fairseq.tasks.checkpoint import load_model
from g2t_fairseq.writers.trained import Trained

MEANING = [record.triples for record in read_graphs(ROOT / "tests" / "describing" / "meaning.txt")]
ADA = "Ada_Lovelace | birthPlace | London\n"


@pytest.fixture(scope="module")
def describer():
    return Describer(device="cpu")


def test_each_value_stays_with_its_predicate_and_reads_as_english(describer):
    book, mast, lodge, films, lake, library, club = describer.describe_all(MEANING, n=1)
    assert re.search(r"written by Ines Varga.* published by Harrow & Finch.* 288", book[0])
    assert "operated by Coastal Survey and Orlo Council" in mast[0].replace(" the ", " ")
    assert re.search(r"owned by Brisk Holdings and Tarn Trust|Holdings and Tarn Trust own", mast[0])
    assert re.search(r"not allow pets.* has parking", lodge[0])
    assert re.search(r"Mara Quill.* directed Paper Kites", films[0])
    assert "is a reservoir in Vessen District" in lake[0].replace(" the ", " ")
    for address in ("https://example.org/pinewick/index.html", "front_desk@example.org", "10.0"):
        assert address in library[0]
    assert "Northern Counties League" in club[0]
    assert "league league" not in club[0].lower()


def test_a_graphs_texts_do_not_depend_on_its_neighbours(describer):
    graphs = [MEANING[at] for at in (6, 1, 2, 6)]
    together = list(describer.describe_checked(graphs, 2))
    assert together[2:] == [next(describer.describe_checked([g], 2)) for g in graphs[2:]]


def test_nor_do_those_of_a_beam_search(describer):
    """To the last bit of their scores, since any difference can turn a near tie."""
    graphs, settings = [Graph.of(MEANING[at]) for at in (6, 1, 2)], Settings("beam", 1, beam=2)
    models = Trained(describer.files, "cpu").models
    together = generate(models, graphs, settings)
    assert together[::2] == [generate(models, [g], settings)[0] for g in graphs[::2]]


def test_names_in_any_script_are_exact_and_no_gender_is_guessed(describer):
    graph = [["Søren_Łukasz", "birthPlace", "北京"], ["Søren_Łukasz", "employer", "Ђорђе & Co"]]
    graph.append(["Søren_Łukasz", "status", "ON_LEAVE"])
    texts = describer.describe(graph)
    assert len(set(texts)) == 3
    for text in texts:
        assert all(part in text for part in ("Søren Łukasz", "北京", "Ђорђе & Co", "leave"))
        assert not re.search(r"\b(he|his|she|her)\b", text.lower())


def test_a_large_graph_becomes_paragraphs(describer):
    things = ["tea", "rope", "salt", "maps", "nets", "oil", "wool"]
    graph = [["Orlo Stores", "sells", thing] for thing in things[1:]] + [
        ["Orlo Stores", "supplier", "Tarn Mill"]
    ]
    graph += [["Tarn Mill", "makes", f"fine {thing}"] for thing in things]
    (text,) = describer.describe(graph, n=1)
    shop, mill = text.split("\n\n")
    assert shop.startswith("Orlo Stores") and "Tarn Mill" in shop
    assert all(thing in mill for thing in things)


def test_each_text_has_passed_the_check_or_is_plain(tmp_path):
    cryptic = [["Keld", "P", "22"], ["Keld", "W", "13"], ["Keld", "gd", "-4"], ["Keld", "xq", "7"]]
    file = write_records(tmp_path / "a.jsonl", [{"triples": g} for g in (cryptic, MEANING[0])])
    assert g2t("describe", file, "--format", "jsonl", "--out", tmp_path / "b.jsonl").returncode == 0
    hard, easy = read_records(tmp_path / "b.jsonl")
    assert easy["plain"] == [False] * 3
    assert min(easy["faithfulness"] + hard["faithfulness"]) > 0.8
    assert g2t("check", tmp_path / "b.jsonl", "--strict").returncode == 0


def test_it_guesses_at_no_header_and_names_its_subject_once(describer):
    facts = {"height": "114", "year": "1963", "MajAx": "7.5", "iata": "1L1", "serial_id": "ab_1"}
    facts |= {"latitude": "40.9", "longitude": "-109.4", "country": "NOR", "country_long": "Norway"}
    for text in describer.describe([["Flaming Gorge", *fact] for fact in facts.items()], n=2):
        assert re.search(r"height of 114(?:[.,]| and)", text), text
        assert "maj ax is 7.5" in text and "IATA code 1L1" in text and "ab_1" in text
        assert text.endswith("It lies at latitude 40.9 and longitude -109.4.")
        assert (text.lower().count("gorge"), "NOR" in text) == (1, False)
        assert not re.search("built|founded|released|opened", text)


def test_it_words_qualifiers_itself(describer):
    team = {"qualifiers": {"from": "1994", "until": "2001"}}
    triples = [
        ["Teo Marr", "member of sports team", "FC Brenn"],
        ["Teo Marr", "birthPlace", "Oslo"],
    ]
    record = Record({"triples": triples, "value_details": [team, None]})
    ((found,),) = describer.describe_checked([record.triples], 1)
    assert re.search("(?:played for|was a member of) FC Brenn from 1994 to 2001", found.text)
    assert not found.plain


def test_a_wording_reaches_every_text_and_survives_a_pickle(tmp_path):
    lines = "mgr | {subject} reports to {object}\npets = false | {subject} keeps no pets"
    (tmp_path / "wording.txt").write_text(lines)
    pickled = pickle.dumps(Describer(wording=tmp_path / "wording.txt"))
    (tmp_path / "wording.txt").unlink()
    graph = [["Ada_Quill", "mgr", "Ben_Ode"], ["Ada_Quill", "pets", "N"]]
    for text in pickle.loads(pickled).describe(graph, n=2):
        assert "reports to Ben Ode" in text and "keeps no pets" in text


def test_loading_leaves_torch_its_threads():
    code = "import torch, g2t_fairseq as g; g.Describer(['prose'] * 2)"
    code += "; print(torch.get_num_threads())"
    assert run("python", "-c", code, env={"OMP_NUM_THREADS": "2"}).stdout == "2\n"


def test_int8_mostly_writes_what_torch_does():
    model, graphs = load_model(SHIPPED["prose"]), [Graph.of(graph) for graph in MEANING[2:]]
    settings = Settings("latent", n=1, beam=3)
    plain = [texts[0].text for texts in generate([model], graphs, settings)]
    model.ready_to_describe(torch.device("cpu"), SHIPPED["prose"])
    quick = [texts[0].text for texts in generate([model], graphs, settings)]
    assert sum(map(str.__eq__, plain, quick)) >= 3, (plain, quick)


def test_the_readme_shows_real_texts(tmp_path):
    readme = (ROOT / "README.md").read_text("utf-8")
    ((graph, texts),) = re.findall(r"\$ g2t describe <<END\n(.*?)END\n(.*?)```", readme, re.DOTALL)
    printed = run("g2t", "describe", input=graph, cwd=tmp_path).stdout.splitlines()
    # Another processor rounds int8 products otherwise, which can turn a near tie.
    assert len(printed) == 3
    assert len(set(printed) & set(texts.splitlines())) >= 1


@pytest.mark.parametrize("name", ["prose", "webnlg"])
def test_an_adapter_is_small_and_names_its_backbone_and_no_path(name):
    assert SHIPPED[name].stat().st_size <= 14_000_000
    state = torch.load(SHIPPED[name])
    assert state["task_state"]["codec"]["backbone"] == "google/flan-t5-base"
    assert str(state["cfg"]).replace("google/flan", "").count("/") == 0


def test_a_file_wins_over_a_shipped_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export("compact", "prose")
    graph = [["Zed", "treats", "Gout"]]
    assert Describer("prose").describe(graph) == Describer("compact").describe(graph)


@pytest.mark.parametrize("command", ["describe", "check"])
def test_once_converted_it_needs_neither_torch_nor_the_hub(describer, command, tmp_path):
    record = {"triples": MEANING[0], "descriptions": ["A book."]}
    env = {"PYTHONPROFILEIMPORTTIME": "1", "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = run("g2t", command, write_records(tmp_path / "a.jsonl", [record]), env=env)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in modules and "Ines Varga" in done.stdout
    assert not modules & {"torch", "fairseq", "transformers"}


@pytest.mark.parametrize("device", ["tpu", "mps", "cuda:99"])
def test_a_device_that_is_not_there(device, tmp_path):
    (tmp_path / "a.txt").write_text(ADA)
    assert_refused(g2t("describe", tmp_path / "a.txt", "--device", device), "device", device)
