import pytest
from support import assert_refused, g2t, write_records

from g2t_fairseq import Describer, read_graphs
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.slots import decode_text
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.russian.cases import declined
from g2t_fairseq.storage.prepared import Prepared
from g2t_fairseq.storage.shipped import SHIPPED

XML = """<benchmark><entries><entry eid="1">
<modifiedtripleset><mtriple>Ivan_Petrov | birthPlace | Tver_Oblast</mtriple></modifiedtripleset>
<lex lang="ru">Иван Петров родился в Тверской области.</lex>
<lex lang="ru">Тверская область - родина Ивана Петрова.</lex>
<dbpedialinks><dbpedialink>Ivan_Petrov | sameAs | Петров,_Иван_Ильич_(поэт)</dbpedialink>
</dbpedialinks><links><link>Tver\xa0Oblast\xa0|sameAs | Тверской край / Тверская область</link>
<link>broken</link></links></entry></entries></benchmark>"""


@pytest.mark.parametrize(
    ("name", "case", "expected"),
    [
        ("Москва", "prepositional", "Москве"),
        ("Международный аэропорт Агра", "genitive", "Международного аэропорта Агра"),
        ("Мичиганский университет", "accusative", "Мичиганский университет"),
        ("Иван Петров", "instrumental", "Иваном Петровым"),
        ("Иван Петров", "accusative", "Ивана Петрова"),
        ("Анна Петрова", "dative", "Анне Петровой"),
        ("Новые Нидерланды", "prepositional", "Новых Нидерландах"),
        ("Нью-Йорк", "prepositional", "Нью-Йорке"),
        ("Чикаго", "genitive", "Чикаго"),
        ("США", "instrumental", "США"),
    ],
)
def test_declining(name, case, expected):
    assert declined(name)[case] == expected


@pytest.fixture
def corpus(tmp_path):
    for split in ("train", "dev"):
        (tmp_path / split).mkdir()
        (tmp_path / split / "a.xml").write_text(XML, "utf-8")
    return tmp_path


def test_linked_names_are_copied_in_their_cases(corpus):
    assert g2t("prepare", corpus, "--out", corpus / "data").returncode == 0
    prepared = Prepared(corpus / "data")
    vocabulary = Vocabulary.from_state(prepared.vocabulary)
    names = {"Ivan Petrov": "Иван Петров", "Tver Oblast": "Тверская область"}
    assert vocabulary.translations == names
    pair = Pair.from_stored(prepared.records("dev")[0])
    words = len(vocabulary)
    assert [vocabulary.decode(i for i in ids if i < words) for ids in pair.targets] == [
        "родился в.",
        "- родина.",
    ]
    decoded = [decode_text(ids, pair.graph, vocabulary, False) for ids in pair.targets]
    assert decoded == pair.references


def test_the_papers_setting_has_no_links(corpus):
    g2t("prepare", corpus, "--out", corpus / "data", "--no-links")
    prepared = Prepared(corpus / "data")
    vocabulary, pair = Vocabulary.from_state(prepared.vocabulary), prepared.records("dev")[0]
    assert [vocabulary.decode(ids) for ids in pair.get("targets")] == pair.references


def test_links_pass_through_records_and_bad_ones_are_refused(corpus, tmp_path_factory):
    (record,) = read_graphs(corpus / "dev" / "a.xml")
    assert record.get("name_links") == [
        ["Ivan_Petrov", "Петров,_Иван_Ильич_(поэт)"],
        ["Tver Oblast", "Тверской край / Тверская область"],
    ]
    folder = tmp_path_factory.mktemp("records")
    for split in ("train", "dev"):
        write_records(folder / f"{split}.jsonl", [record.with_fields(name_links={"a": "б"})])
    done = g2t("prepare", folder, "--out", folder / "data")
    assert_refused(done, "train.jsonl, line 1", '"name_links" must be a list')


def test_the_shipped_model_translates_known_names_and_declines_new_ones():
    assert SHIPPED["compact-ru"].stat().st_size <= 15_000_000
    known, new = Describer("compact-ru").describe_all(
        [[["Aarhus_Airport", "country", "Denmark"]], [["Иван_Петров", "birthPlace", "Тула"]]]
    )
    assert "Орхус" in known[0]
    assert "Дании" in known[0]
    assert new[0] == "Иван Петров родился в Туле."
    assert len(set(known)) == len(set(new)) == 3


def test_a_predicate_that_it_never_learned_gets_one_warning(caplog):
    graph = [["Тула", "country", "Россия"], ["Тула", "samovarCount", "9"]]
    list(Describer("compact-ru").describe_all([graph, graph], n=1))
    assert caplog.messages == [
        'warning: the model never learned "samovar count", and will word it wrongly'
    ]
