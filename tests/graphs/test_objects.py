"""Graphs that are Python objects."""

import networkx
import numpy as np
import pandas
import pytest
import rdflib
from support import ROOT

from g2t_fairseq import InputError, read_graphs
from g2t_fairseq.core.record import checked_triples


def triples_of(graph, **options):
    return [record.triples for record in read_graphs(graph, **options)]


def test_an_rdflib_graph_or_dataset_reads_as_its_file_does():
    file = ROOT / "examples" / "inputs" / "wikidata.ttl"
    assert triples_of(rdflib.Graph().parse(file)) == triples_of(file)
    dataset = rdflib.Dataset()
    dataset.parse(ROOT / "tests" / "graphs" / "cases" / "quads.nq")
    assert triples_of(dataset) == triples_of(ROOT / "tests" / "graphs" / "cases" / "quads.nq")


def test_networkx_attributes_are_facts_and_edges_name_their_predicate():
    graph = networkx.MultiDiGraph()
    graph.add_node(1, name="Ann", born=np.int64(1950), shape=object())
    graph.add_edge(1, "Bo", key="knows")
    graph.add_edge(1, "Bo", relation="employs", weight=2)
    graph.add_edge("Bo", "Cy")
    assert triples_of(graph) == [
        [
            *(("Ann", "born", "1950"), ("Ann", "knows", "Bo"), ("Ann", "employs", "Bo")),
            ("Bo", "linked to", "Cy"),
        ]
    ]


def test_a_frame_of_entities_keeps_its_types():
    frame = pandas.DataFrame(
        {
            "name": ["Inn", "Lodge"],
            "rooms": [14, None],
            "price": np.float32([10.0, 0.1]),
            "pets": [True, False],
            "opened": pandas.to_datetime([None, "1987-05-02"]),
            "tags": [["old", "small"], []],
        }
    )
    inn = [("rooms", "14"), ("price", "10.0"), ("pets", "true"), ("tags", "old"), ("tags", "small")]
    lodge = [("price", "0.1"), ("pets", "false"), ("opened", "1987-05-02")]
    right = [[("Inn", *fact) for fact in inn], [("Lodge", *fact) for fact in lodge]]
    assert triples_of(frame) == triples_of(frame.set_index("name")) == right
    assert triples_of(frame.iloc[:, ::-1], subject_column="name", entity="lodge") == [
        right[1][::-1]
    ]


def test_a_frame_of_triples():
    rows = [["a", "b", 1], ["a", "c", None], ["d", "e", 2]]
    assert triples_of(pandas.DataFrame(rows)) == [[("a", "b", "1"), ("d", "e", "2")]]
    frame = pandas.DataFrame(rows, columns=["Head", "Relation", "Tail"]).assign(id=[7, 7, 8])
    assert [record.id for record in read_graphs(frame)] == ["7", "8"]
    with pytest.raises(InputError, match="the DataFrame: holds no triples"):
        triples_of(pandas.DataFrame())


def test_numpy_scalars_are_values():
    values = [np.int8(3), np.float32(0.1), np.bool_(False), np.str_("x"), np.float64("nan")]
    values += [np.datetime64("2020-01-02", "ns"), np.datetime64("NaT", "s"), pandas.NA]
    checked = checked_triples([["a", "b", value] for value in values], "")
    assert [value for _, _, value in checked] == ["3", "0.1", "false", "x", "2020-01-02"]
    with pytest.raises(InputError, match="must be a string or a number"):
        checked_triples([["a", "b", np.array([True])]], "")
