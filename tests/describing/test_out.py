"""`g2t describe --out`: progress, and going on after an interruption."""

import multiprocessing
import os
import signal

import pytest
import torch
from support import assert_refused, g2t

from g2t_fairseq import Describer
from g2t_fairseq.describing import describer as describing
from g2t_fairseq.graphs import readers
from g2t_fairseq.models.texts import Text
from g2t_fairseq.storage.resuming import ResumableOutput
from g2t_fairseq.writers import trained


@pytest.fixture(scope="module")
def loaded():
    return Describer("compact")


@pytest.fixture
def seen(loaded, monkeypatch, tmp_path):
    """The graphs that a stand-in for the search has seen. Like `sample`, it draws from torch."""
    graphs = []

    def generate(_, batch, settings):
        graphs.extend(batch)
        texts = (f"{' '.join(graph.entities)} {torch.rand(1).item()}." for graph in batch)
        return [[Text(text, 0.0, [])] * settings.n for text in texts]

    monkeypatch.setattr(trained, "generate", generate)
    monkeypatch.setattr(describing, "Describer", lambda *_, **__: loaded)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("".join(f"Zoë {n}a | country | Peru\n\n" for n in range(300)))
    return graphs


def killed_at_the_last_batch(*words):
    def child():
        generate = trained.generate

        def deadly(models, batch, settings):
            if any("Zoë 299a" in graph.entities for graph in batch):
                os.kill(os.getpid(), signal.SIGKILL)
            return generate(models, batch, settings)

        trained.generate = deadly
        g2t(*words)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(120)
    assert process.exitcode == -signal.SIGKILL


@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_a_killed_run_goes_on_and_writes_what_a_whole_one_would(seen, tmp_path, form):
    command = ["describe", "in.txt", "--format", form]
    killed_at_the_last_batch(*command, "--out", "out")
    assert not (tmp_path / "out").exists()
    with open("out.partial", "a") as partial:
        partial.write("half a li")
    done = g2t(*command, "--out", "out")
    assert (done.stdout, len(seen)) == ("", 300 - 256)
    assert "after the 256 graphs" in done.stderr and "300/300 [" in done.stderr
    assert (tmp_path / "out").read_text("utf-8") == g2t(*command).stdout
    assert sorted(os.listdir()) == ["in.txt", "out"]


@pytest.mark.parametrize("change", ["input", "options"])
def test_another_job_starts_again(seen, tmp_path, change):
    killed_at_the_last_batch("describe", "in.txt", "--out", "out")
    if change == "input":
        (file := tmp_path / "in.txt").write_text(file.read_text().replace("Peru", "Chad", 1))
    done = g2t("describe", "in.txt", "--out", "out", "--seed", 1 + (change == "options"))
    assert (len(seen), "starting again" in done.stderr) == (300, True)


def test_what_out_may_not_name(seen, tmp_path):
    assert_refused(g2t("describe", "in.txt", "--out", "./in.txt"), "is also the input")
    assert_refused(g2t("describe", "in.txt", "--out", "."), "is a folder")
    with ResumableOutput(tmp_path / "out", "job", print):
        assert_refused(g2t("describe", "in.txt", "--out", "out"), "another run")
    assert not seen


def test_the_input_is_read_once(seen, monkeypatch):
    opened, read_lines = [], readers.read_lines
    monkeypatch.setattr(readers, "read_lines", lambda *how: opened.append(how) or read_lines(*how))
    assert (g2t("describe", "in.txt").returncode, len(opened), len(seen)) == (0, 1, 300)


def test_a_large_graph_is_announced_and_reports_progress(seen, loaded, tmp_path):
    star = [["Zed", "knows", f"Ann {n}a"] for n in range(2000)]
    (tmp_path / "in.txt").write_text("\n".join(map(" | ".join, star[:600])))
    assert "line 1: 600 facts make a long text" in g2t("describe", "in.txt", "-n", 1).stderr
    steps = []
    loaded.describe(star, progress=steps.append)
    assert sum(steps) == 2000 and len(steps) > 5
