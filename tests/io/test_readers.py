import gzip
import json
import random

import pytest

from g2t_fairseq import InputError, read_graphs
from g2t_fairseq.core.graph import named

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
    "a.nt": '<http://x.org/Zoë_Quill> <http://x.org/birthPlace> "Quenby, Tessmark"@it .\n'
    '<http://x.org/Zoë_Quill> <http://x.org/born> "1987"^^<http://x.org/year> .\n',
}


@pytest.fixture
def read(tmp_path):
    def of(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_graphs(tmp_path / name))

    return of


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
        ("a.csv", "head,relation,tail\na,b,c\n", "line 1: no header"),
        ("a.csv", CSV + "a,b,Quenby, Tessmark\n", "line 4: 4 values under 3 columns"),
        ("a.csv", CSV + "a,b\n", "line 4: a triple has three parts"),
        ("a.csv", CSV + 'a,b,"c\nd,e,f\n', "line 4: .*never closed"),
        ("a.csv", CSV + 'a,b,"c\nd,e,"f\n', "line 4: .*several lines"),
        ("a.csv", "id,subject,predicate,object\n,a,b,c\n", "line 2: the id is empty"),
        ("a.json", '[{"triples": [["a", "b", "c"]]},\n{"id": 2}]', 'line 2: .*no "triples"'),
        ("a.json", '{"triples":\n[["a", "b", "c"],]}', "line 2: broken JSON"),
        ("a.ttl", TURTLE + ":a nope:b :c .\n", "line 7: broken Turtle"),
        ("a.ttl", TURTLE + ':a :b "c', "line 7: broken Turtle"),
        ("a.ttl", TURTLE + ":a :b " + "[ :c " * 3000, "nested"),
        ("a.xml", "<rdf></rdf>", "no <entry>"),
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
