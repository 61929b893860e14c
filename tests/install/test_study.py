"""`run.sh --study` and `--tables`."""

import gzip
import json
import re

from support import (
    DATA,
    ROOT,
    SAMPLE,
    assert_refused,
    g2t,
    needs_data,
    parse_records,
    read_records,
    run,
    write_records,
)

from g2t_fairseq.testsets.corpus import read_corpus, seen_and_unseen

EXAMPLE = ROOT / "examples" / "webnlg"


def test_runs_the_rows_asked_for_and_picks_up(tmp_path):
    flags = ["--study", "--lang", "en", "--data", SAMPLE, "--work", tmp_path, "--updates", 2]
    first = run(EXAMPLE / "run.sh", *flags, "--rows", "stochastic,codes-latent", "--jobs", 1)
    result = tmp_path / "results" / "en" / "stochastic.jsonl.gz"
    records = parse_records(gzip.decompress(result.read_bytes()).decode())
    assert [r["id"] for r in records] == [r["id"] for r in read_records(SAMPLE / "test.jsonl")]
    assert {(*r, len(r["descriptions"])) for r in records} == {("id", "descriptions", 3)}

    scores = json.loads(
        g2t("score", "--hyp", result, "--ref", SAMPLE / "test.jsonl", "--json").stdout
    )
    chrf = re.escape(f"{scores['chrf']:.2f}")
    assert re.search(rf"Stochastic, single model \|[^|]+\| {chrf} ±\S+ \(74\.12\)", first.stdout)
    assert "| Stochastic ensemble | not run (62.88) |" in first.stdout

    assert "not run" not in first.stdout.partition("one model with codes")[2].split("\n")[1]
    assert "recipe-1/checkpoint_last.pt" in (tmp_path / "codes-1" / "train.log").read_text()

    again = run(EXAMPLE / "run.sh", *flags, "--rows", "stochastic")
    assert (again.stdout, again.stderr) == (first.stdout, "")
    assert_refused(run(EXAMPLE / "run.sh", *flags, "--rows", "best", check=False), "select-vae")


@needs_data
def test_the_docs_show_what_the_t5_results_score(tmp_path):
    test = seen_and_unseen(read_corpus(DATA / "webnlg", "en", "utf-8"))
    seen, unseen = (
        write_records(tmp_path / f"{name}.jsonl", [record.fields for record in test[name]])
        for name in ("test_seen", "test_unseen")
    )
    results, page = ROOT / "examples/prose/results", (ROOT / "docs/results.md").read_text("utf-8")
    files = [f"{name}={results / f'2017-{name}.jsonl.gz'}" for name in ("beam", "latent")]
    table = g2t("compare", *files, "--ref", seen, "--format", "markdown").stdout.split("\n\n")[0]
    assert "| latent |" in table
    assert table in page
    scored = g2t("score", "--hyp", results / "2017-unseen.jsonl.gz", "--ref", unseen, "--json")
    assert f"it has {json.loads(scored.stdout)['bleu']:.2f} " in page


@needs_data
def test_the_docs_show_what_the_results_score(tmp_path):
    plot = tmp_path / "plot.svg"
    done = run("python", EXAMPLE / "tables.py", "--data", DATA / "webnlg", "--plot", plot)
    page = (ROOT / "docs" / "results.md").read_text("utf-8")
    for table in done.stdout.strip().split("\n\n"):
        assert table in page
    shown = (ROOT / "docs" / "quality-diversity.svg").read_text("utf-8")
    labels = re.compile(r">([a-z-]+)</text>")
    assert labels.findall(plot.read_text("utf-8")) == labels.findall(shown)
