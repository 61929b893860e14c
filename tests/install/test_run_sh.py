import fcntl
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import ROOT, SAMPLE, assert_refused, generated, read_records, run

from g2t_fairseq import score

SCRIPT = ROOT / "examples" / "webnlg" / "run.sh"


@pytest.fixture
def server(tmp_path):
    """Serves the sample as corpus.zip."""
    shutil.make_archive(tmp_path / "corpus", "zip", SAMPLE.parent, "sample")
    (tmp_path / "page.zip").write_text("<html>Please sign in</html>")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def test_downloads_trains_scores_and_picks_up(server, tmp_path):
    work = tmp_path / "my work"
    flags = ["--lang", "en", "--work", work, "--updates", 10]

    def start(name, *more):
        address = {"WEBNLG_URL": f"{server}/{name}", "no_proxy": "127.0.0.1"}
        return run(SCRIPT, *flags, *more, env=address, check=name == "corpus.zip")

    assert_refused(start("missing.zip"), "could not download", "--data")
    assert_refused(start("page.zip"), "not a zip file")
    first = start("corpus.zip")
    texts = generated((work / "test.out").read_text("utf-8"))
    assert [len(group) for group in texts] == [3] * 8
    expected = score(texts, [r["references"] for r in read_records(SAMPLE / "test.jsonl")])
    assert f"chrF++    {expected.chrf:6.2f}\n" in first.stdout
    assert "update 10 of 10" in first.stderr
    assert "Training the codes for 2 updates" in first.stderr
    assert "| INFO |" not in first.stdout + first.stderr
    assert "| INFO |" in (work / "run.log").read_text("utf-8")

    (tmp_path / "corpus.zip").unlink()
    again = start("corpus.zip")
    assert (again.stdout, again.stderr) == (first.stdout, "")  # no step ran again
    assert_refused(start("other", "--lang", "ru"), "another --work")


def test_a_failed_step_shows_the_end_of_the_log_and_edited_data_is_noticed(tmp_path):
    data = shutil.copytree(SAMPLE, tmp_path / "data")
    work = data / "work"
    (data / "dev.jsonl").write_text("{broken")
    flags = ["--lang", "en", "--data", data, "--work", work]
    assert_refused(run(SCRIPT, *flags, check=False), "dev.jsonl, line 1", work / "run.log")

    (work / "model").mkdir()
    (work / "model" / "checkpoint_last.pt").touch()
    shutil.copy(SAMPLE / "dev.jsonl", data)
    assert_refused(run(SCRIPT, *flags, check=False), "has changed since training began")


def test_two_runs_cannot_share_a_work_folder(tmp_path):
    with open(tmp_path / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert_refused(run(SCRIPT, "--work", tmp_path, check=False), "another run is using")
    assert [path.name for path in tmp_path.iterdir()] == ["lock"]


@pytest.mark.parametrize(
    "flags", ["--lang de", "--lang", "--fast", "--updates 0", "--study", "--jobs 2"]
)
def test_bad_usage(flags):
    done = run(SCRIPT, *flags.split(), check=False)
    assert (done.returncode, done.stderr[:8]) == (2, "run.sh: ")
