import json
import math
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, assert_refused, g2t, needs_data, run, write_records

from benchmarks.speed.plain_scores import plain_scores
from g2t_fairseq import InputError, multi_score, score

NAMES = ("bleu", "chrf", "ms_bleu", "ms_chrf", "self_bleu")
TEXTS = st.lists(st.sampled_from(["a", "b", "The", "café,", "(x", "3.5", "北京", "."]), max_size=9)
TEXTS = TEXTS.map(" ".join)


def scored(*words):
    done = g2t("score", "--json", *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_papers_figure():
    weights = {
        "ax": 10,
        "ay": 56,
        "az": 40,
        "bx": 30,
        "by": 52,
        "bz": 50,
        "cx": 58,
        "cy": 9,
        "cz": 2,
    }
    found = multi_score(list("abc"), list("xyz"), lambda o, r: weights[o + r])
    assert found == pytest.approx((56 + 50 + 58) / 3)


@given(st.integers(1, 5), st.integers(1, 5), st.randoms(use_true_random=False))
def test_multi_score_equals_brute_force(outputs, references, random):
    outputs, references = list("abcde"[:outputs]), list("vwxyz"[:references])
    weights = {(o, r): random.uniform(-5, 100) for o in outputs for r in references}
    size = min(len(outputs), len(references))
    best = max(
        sum(weights[pair] for pair in zip(chosen, given, strict=True))
        for chosen in permutations(outputs, size)
        for given in permutations(references, size)
    )
    assert multi_score(outputs, references, lambda *p: weights[p]) == pytest.approx(best / size)


@pytest.mark.parametrize("protocol", ["paper", "cased"])
@given(data=st.data(), count=st.integers(1, 4), graphs=st.integers(1, 4))
def test_equals_a_loop_over_sacrebleu(protocol, data, count, graphs):
    outputs = [data.draw(st.lists(TEXTS, min_size=count, max_size=count)) for _ in range(graphs)]
    references = [data.draw(st.lists(TEXTS.filter(bool), min_size=1, max_size=5)) for _ in outputs]
    found = score(outputs, references, protocol)
    expected = plain_scores(outputs, references, protocol)
    assert {name: getattr(found, name) for name in NAMES} == pytest.approx(expected, abs=1e-6)


def test_a_sentence_worked_by_hand():
    # 2 of 3 words and 1 of 2 bigrams match; then 1/2 of 1 trigram, and 1/4 of at least one 4-gram.
    expected = 100 * math.exp(1 - 4 / 3) * (2 / 3 * 1 / 2 * 1 / 2 * 1 / 4) ** 0.25
    assert score([["A b x"]], [["a b c d"]]).ms_bleu == pytest.approx(expected)


@needs_data
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["han2021.hyp1", "han2021.hyp2", "han2021.hyp3"], (62.35, 73.91, 47.17, 71.54, 80.32)),
        (["cge-lw.hyp"] * 3, (63.65, 74.65, 43.20, 69.28, 100)),
    ],
)
def test_published_outputs(files, expected):
    folder = DATA / "published-outputs"
    found = scored("--hyp", *(folder / f for f in files), "--ref", *sorted(folder.glob("*.ref?")))
    assert [found[name] for name in NAMES] == pytest.approx(expected, abs=0.05)
    assert "|nout:3|" in found["signature"]


OUTPUTS = [["Zed is in Rome now.", ""], ["It\u2028is a\u0085big\tred one.", "A big one."]]
REFERENCES = [["Zed is in Rome."], ["It is a big red one.", "It is big and red."]]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "h1": "\ufeff" + "\r\n".join(group[0] for group in OUTPUTS) + "\r\n\r\n",
        "h2": "\n".join(group[1] for group in OUTPUTS),
        "r1": "Zed is in Rome.\nIt is a big red one.\n",
        "r2": "\nIt is big and red.\n",
        "log": "".join(
            f"S-{n}\tx\nH-{n}\t-1\tx\nD-{n}\t-1e-05\t{t}\n" for n in (1, 0) for t in OUTPUTS[n]
        ),
        "r.xml": "<benchmark>"
        + "".join(
            f"<entry eid='{n}'>{''.join(f'<lex>{t}</lex>' for t in group)}</entry>"
            for n, group in enumerate(REFERENCES)
        )
        + "</benchmark>",
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
    write_records(tmp_path / "h.jsonl", [{"id": n, "descriptions": OUTPUTS[n]} for n in (1, 0)])
    write_records(tmp_path / "r.jsonl", [{"id": n, "references": REFERENCES[n]} for n in (0, 1)])
    return tmp_path


@pytest.mark.parametrize(
    ("outputs", "references"),
    [("h1 h2", "r1 r2"), ("log", "r.jsonl"), ("h.jsonl", "r.jsonl"), ("h.jsonl", "r.xml")],
)
def test_every_format_gives_the_same_scores(files, outputs, references):
    found = scored("--hyp", *outputs.split(), "--ref", *references.split())
    assert list(found) == [*NAMES, "signature"]
    assert {name: found[name] for name in NAMES} == pytest.approx(plain_scores(OUTPUTS, REFERENCES))


@pytest.mark.parametrize(
    ("content", "references", "phrases"),
    [
        (b"one\n", "r1", ["r1, line 2", "bad ends after 1 lines"]),
        (b"one\ntwo\nthree", "r1", ["bad, line 3", "r1 ends after 2"]),
        (b"one\ntwo\n", "r2", ["r2, line 1", "no reference"]),
        (b"one\ncaf\xe9\n", "r1", ["bad, line 2", "--encoding"]),
        (
            b'{"id": 0, "descriptions": ["a"]}\n{"id": 7, "descriptions": ["b"]}',
            "r.jsonl",
            ["id 1"],
        ),
        (b'{"descriptions": ["a"]}\n{"descriptions": ["b", "c"]}', "r1", ["line 2", "first graph"]),
        (b'{"descriptions": ["a"]}\n{"text": "b"}', "r1", ["bad, line 2", "descriptions"]),
        (b"D-1\t-1\ttext\n", "r1", ["bad", "no D-0"]),
        (b"one\ntwo\n", "missing", ["missing", "No such file"]),
    ],
)
def test_bad_input(files, content, references, phrases):
    (files / "bad").write_bytes(content)
    done = g2t("score", "--hyp", "bad", "--ref", references)
    assert_refused(done, *phrases)
    assert (done.returncode, done.stdout) == (2, "")


def test_function_refuses_a_graph_without_references():
    with pytest.raises(InputError, match="graph 2: no reference"):
        score([["a"], ["b"]], [["a"], [" "]])


def test_command_starts_without_torch(files):
    done = run("g2t", "score", "--hyp", "h1", "--ref", "r1", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "scipy" in imported
    assert not imported & {"torch", "fairseq"}
    assert done.stdout.startswith("BLEU")


def test_an_accent_counts_the_same_however_it_is_encoded():
    assert score([["Zoe\u0308 was born here."]], [["Zo\u00eb was born here."]]).chrf > 99.99
