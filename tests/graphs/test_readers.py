import bz2
import gzip
import json
import os
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from g2t_fairseq import InputError, read_graphs
from g2t_fairseq.core import limits
from g2t_fairseq.core.graph import named
from g2t_fairseq.graphs.readers import FORMATS, records_in
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.storage.files import replacing

FACTS = [("Zoë Quill", "birth place", "Quenby, Tessmark"), ("Zoë Quill", "born", "1987")]
TYPED = 'Zoë_Quill | birthPlace | Quenby,_Tessmark\nZoë_Quill|born|"1987"^^xsd:gYear\n'
CSV = 'subject,predicate,object\nZoë Quill,birthPlace,"Quenby, Tessmark"\nZoë Quill,born,1987\n'
TURTLE = """@prefix : <http://example.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:q1 rdfs:label "Zoé Plume"@fr, "Zoë Quill"@en ; :p2 :q2 ; :born "1987"^^xsd:gYear .
:q2 rdfs:label "Quenby, Tessmark" .
:p2 rdfs:label "birth place"@en .
"""
RDF_XML = """<?xml version="1.0" encoding="utf-16"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://x.org/">
<rdf:Description rdf:about="http://x.org/Zoë_Quill">
<birthPlace>Quenby, Tessmark</birthPlace><born>1987</born>
</rdf:Description>
</rdf:RDF>
"""
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns"
SHARED_NODES = ":a :b _:n0 ." + "".join(
    f"_:n{n} :l _:n{n + 1} ; :r _:n{n + 1} .\n" for n in range(40)
)
ZOE = {"birthPlace": "Quenby, Tessmark", "born": 1987}
FILES = {
    "plain.txt": TYPED,
    "commented.txt": "# people\n\nSubject | Predicate | Object\n" + TYPED + "\n\n",
    "markdown.md": "| subject | predicate | object |\n|---|---|---|\n"
    + "".join(f"| {' | '.join(fact)} |\n" for fact in FACTS),
    "reordered.txt": "object | predicate | subject\n"
    + "".join(f"{o} | {p} | {s} |\n" for s, p, o in FACTS),
    "iris.txt": TYPED.replace("Zoë_Quill", "<http://dbpedia.org/resource/Zo%C3%AB_Quill>"),
    "a.jsonl": json.dumps({"Triples": [FACTS[0], ["Zoë Quill", "born", 1987]]}),
    "a.json": json.dumps([{"triples": FACTS}], indent=2),
    "a.csv": CSV,
    "literal.csv": CSV.replace("1987", '"1987"^^xsd:gYear'),
    "titled.csv": "People,,\n,,\n" + CSV.replace("subject", " SUBJECT ") + ",,\n",
    "semicolons.csv": "sep=;\nObject;Predicate;Subject;Note\n"
    + "".join(f"{o};{p};{s};x\n" for s, p, o in FACTS),
    "a.tsv": "subject\tpredicate\tobject\n" + "".join("\t".join(fact) + "\n" for fact in FACTS),
    "a.xml": "<benchmark><entry>"
    + "".join(f"<mtriple>{line}</mtriple>" for line in TYPED.splitlines())
    + "</entry></benchmark>",
    "a.ttl": TURTLE,
    "a.trig": TURTLE.replace(":q1", ":g { :q1") + "}",
    "a.nq": '<http://x.org/Zoë_Quill> <http://x.org/birthPlace> "Quenby, Tessmark" _:g .\n'
    '<http://x.org/Zoë_Quill> <http://x.org/born> "1987" <http://x.org/g> .\n',
    "a.rdf": RDF_XML,
    "rdf.xml": RDF_XML,
    "a.jsonld": json.dumps({"@context": {"@vocab": "http://x.org/"}, "@id": "Zoë_Quill"} | ZOE),
    "schema.json": json.dumps({"@context": "http://schema.org/", "name": "Zoë Quill"} | ZOE),
    "object.json": json.dumps({"people": [{"Name": "Zoë Quill", "died": None} | ZOE]}, indent=1),
    "keyed.json": json.dumps({"Zoë Quill": ZOE}),
    "arrays.json": json.dumps(FACTS, indent=1),
    "parts.jsonl": "\n".join(
        json.dumps({"tail": o, "head": s, "relation": p}) for s, p, o in FACTS
    ),
    "dart.json": json.dumps([{"tripleset": FACTS}]),
    "head.csv": CSV.replace("subject,predicate,object", "Head,Relation,Tail"),
    "bare.csv": CSV.partition("\n")[2],
    "bare.tsv": "People\n\n" + "".join("\t".join(fact) + "\n" for fact in FACTS),
    "query.csv": "who,whoLabel,birthPlace,birthPlaceLabel,born\n"
    'http://x.org/q1,Zoë Quill,http://x.org/q2,"Quenby, Tessmark",1987\n',
    "query.tsv": "?who\t?birthPlace\t?born\n"
    '<http://x.org/Zoë_Quill>\t"Quenby, Tessmark"@en\t1987\n',
    "e2e.txt": "name[Zoë Quill], birthPlace[Quenby, Tessmark], born[1987]\n",
    "e2e.csv": 'mr,ref\n"name[Zoë Quill], birthPlace[Quenby, Tessmark], born[1987]",A text.\n',
    "neo4j.csv": "_id,_labels,name,born,_start,_end,_type\n,,,,1,2,birthPlace\n"
    '1,,Zoë Quill,1987,,,\n2,,"Quenby, Tessmark",,,,\n',
    "neo4j.json": '{"type": "node", "id": "1", "properties": {"name": "Zoë Quill", "born": 1987}}\n'
    '{"type": "node", "id": "2", "properties": {"name": "Quenby, Tessmark"}}\n'
    '{"type": "relationship", "label": "birthPlace", "start": {"id": "1"}, "end": {"id": "2"}}\n',
    "links.json": '{"nodes": [{"id": "Zoë Quill", "born": 1987}, {"id": "Quenby, Tessmark"}],'
    ' "links": [{"source": "Zoë Quill", "target": "Quenby, Tessmark", "label": "birthPlace"}]}',
    "a.nt": '<http://x.org/Zoë_Quill> <http://x.org/birthPlace> "Quenby, Tessmark"@it .\n'
    '<http://x.org/Zoë_Quill> <http://x.org/born> "1987"^^<http://x.org/year> .\n',
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_however_it_is_saved(read, name):
    text = FILES[name]
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text.rstrip(), f"\n{text}\n \n"):
        for given_name in (name, "no_suffix"):
            (record,) = read(given_name, saved)
            assert sorted(named(record.triples)) == FACTS


def test_graphs_are_parted_by_blank_lines_and_by_ids(read):
    typed = read("a.txt", 'a | b | "c | d"\n\n\ne\u2028f | g\th | i\u0085j\u00a0k')
    assert [named(r.triples) for r in typed] == [[("a", "b", "c | d")], [("e f", "g h", "i j k")]]
    table = read("a.csv", "ID,subject,predicate,object\n7,a,b,c\n8,d,e,f\n7,a,g,h\n")
    assert [(record.id, len(record.triples)) for record in table] == [("7", 2), ("8", 1)]


def test_turtle_values_blank_nodes_and_lists(read, caplog):
    (record,) = read(
        "a.ttl",
        TURTLE.split(":q1")[0]
        + """:Zed a :Poet ; :born "-0044"^^xsd:gYear ; :died 12 ; :id "a_b" ;
        :address [ :city :Quenby ] ; :wrote ( :Odes :Epodes ) ; :motto "Vale"@la, "Bye"@en .""",
    )
    assert sorted(fact[1:] for fact in named(record.triples)) == [
        ("address city", "Quenby"),
        ("born", "-0044"),
        ("died", "12"),
        ("id", "a_b"),
        ("motto", "Bye"),
        ("type", "Poet"),
        ("wrote", "Epodes"),
        ("wrote", "Odes"),
    ]
    assert not caplog.records


def test_a_large_rdf_file_goes_by_subject_in_one_order(read):
    lines = [f"<http://x.org/s{n % 700}> <http://x.org/p{n % 3}> _:b{n} ." for n in range(2100)]
    lines += [f'_:b{n} <http://x.org/value> "{n}" .' for n in range(2100)]
    first = read("a.nt", "\n".join(lines))
    random.Random(0).shuffle(lines)
    assert [r.fields for r in read("a.nt", "\n".join(lines))] == [r.fields for r in first]
    assert [len(record.triples) for record in first] == [3] * 700
    assert first[0].id == "http://x.org/s0"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "a | b | c\na | b\n", "a.txt, line 2: a triple has three parts"),
        ("a.txt", "a | b | c | d\n", "line 1: a triple has three parts"),
        ("a.txt", "a | b | c\n | b | c\n", "line 2: the subject is empty"),
        ("a.txt", "a |  | c\n", "line 1: the predicate is empty"),
        ("a.txt", "\n\n", "holds no triples"),
        ("a.txt", b"a | b | c\nd | e | caf\xe9", "line 2: .*--encoding"),
        ("a.txt", "a | b | c\n" * 10_001, "line 10001: .*limit is 10,000"),
        ("a.csv", "Inn,City,Owner\nA,B,C\n", "line 1: no header.*--input-format rows"),
        ("a.csv", CSV + "a,b,Quenby, Tessmark\n", "line 4: 4 values under 3 columns"),
        ("a.csv", CSV + "a,b\n", "line 4: a triple has three parts"),
        ("a.csv", CSV + 'a,b,"c\nd,e,f\n', "line 4: .*never closed"),
        ("a.csv", CSV + 'a,b,"c\nd,e,"f\n', "line 4: .*several lines"),
        ("a.csv", "id,subject,predicate,object\n,a,b,c\n", "line 2: the id is empty"),
        ("a.json", '[{"triples": [["a", "b", "c"]]},\n{"id": 2}]', 'line 2: .*no "triples"'),
        ("a.json", '{"triples":\n[["a", "b", "c"],]}', "line 2: broken JSON"),
        ("a.ttl", TURTLE + ":a nope:b :c .\n", "line 7: broken Turtle"),
        ("a.ttl", TURTLE + ':a :b "c', "line 7: broken Turtle"),
        ("a.ttl", TURTLE + ":a :b " + "[ :c " * 3000 + "1" + "]" * 3000 + ".", "nested"),
        ("a.ttl", TURTLE + ":a :b " + "<<( :a :b\n" * 99, "line 57: 51 nested triples"),
        ("a.xml", "<rdf></rdf>", "no <entry>"),
        ("a.rdf", RDF_XML.removesuffix("</rdf:RDF>\n"), "line 5: broken XML"),
        ("a.rdf", RDF_XML.replace("?>", '?><!DOCTYPE r [<!ENTITY a "b">]>'), "declares entities"),
        ("a.ttl", TURTLE + f":a :b _:c . _:c <{RDF}#first> 1 ; <{RDF}#rest> _:c .", "never ends"),
        ("a.ttl", TURTLE + SHARED_NODES, "facts in blank nodes; the limit"),
        ("a.csv", "hotel,kind,town\nHolt Inn,inn,Sopron\n", "line 1: .*--input-format rows"),
        ("a.csv", "_id,_labels,_start,_end,_type\n1,:A,,,\n,,1,2,B\n", "line 3: .*node 2 is not"),
        ("a.json", '{"tripels": [["a", "b", "c"]], "id": 1}', 'line 1: .*no "triples"'),
        ("a.json", '[["a", "b", "c"],\n["a", "b"]]', "line 2: a triple has three parts"),
        ("a.json", '{"entities": {"Q1": {"labels": {}, "claims": {}}}}', "save the entity's .ttl"),
        ("a.json", '{"head": {"vars": ["a"]}, "results": 3}', "line 1: broken SPARQL results"),
        ("a.txt", "name[a], b[c]\nname[d], e[f\n", "line 2: expected name"),
        ("a.txt", "a | b | c\n" + "|" * 1_000_001, "line 2: .*limit is 1,000,000"),
        ("a.txt", "a | b | \n", "holds no triples.*1 without a value"),
        ("a.xlsx", b"PK\3\4\0", "not an Excel workbook"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_bad_input(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


def test_a_compressed_file_is_read_and_a_cut_one_refused(tmp_path):
    file, packed = tmp_path / "a.CSV.gz", gzip.compress(b"subject,predicate,object\na,b,c\n")
    file.write_bytes(packed)
    assert [record.triples for record in read_graphs(file)] == [[("a", "b", "c")]]
    for damaged in (packed[:-9], b"a | b | c", packed[:12] + b"\xff" * 9):
        file.write_bytes(damaged)
        with pytest.raises(InputError, match=r"a\.CSV\.gz"):
            list(read_graphs(file))


def test_a_file_that_inflates_or_has_no_line_end_is_refused_early(read, monkeypatch):
    # Cut short, so that a reader which got to the end would complain of that instead.
    with pytest.raises(InputError, match="inflates to over 200 times"):
        read("a.jsonl.gz", gzip.compress(b" " * 100_000_000, 6)[:-100])
    assert read("a.txt.bz2", bz2.compress(b"a | b | c"))[0].triples == [("a", "b", "c")]
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1000)
    with pytest.raises(InputError, match="line 2: longer than the limit of 1,000"):
        read("a.jsonl", b"\n" + b"x" * 100_000 + b"\xff")


def test_a_folder_is_not_written_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is a folder"), replacing(Path(".")):
        pass


def test_a_link_and_a_pipe_are_written_through(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "file")
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    for path in (link, pipe):
        with replacing(path) as stream:
            stream.write("text")
    assert ((tmp_path / "file").read_text(), os.read(reader, 9)) == ("text", b"text")
    os.close(reader)


@given(st.sampled_from(sorted(FILES)), st.randoms(use_true_random=True))
@settings(max_examples=200)
def test_a_damaged_file_is_read_or_refused_with_a_message(name, rng):
    text = FILES[name]
    start, marks = rng.randrange(len(text)), ["", "", *'"[]{}|,\n\t:<', "null", "[]", "{}"]
    text = text[:start] + rng.choice(marks) + text[start + rng.choice([0, 1, 9, 999]) :]
    try:
        records = list(records_in(text.split("\n"), Reading(name, rng.choice([None, *FORMATS]))))
    except InputError as error:
        assert str(error).startswith(name)
    else:
        assert all(all(fact) for record in records for fact in named(record.triples))
