import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import ROOT, SAMPLE, assert_refused, generated, run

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
    flags = ["--lang", "en", "--work", work, "--updates", 4]

    def start(name, *more):
        address = {"WEBNLG_URL": f"{server}/{name}", "no_proxy": "127.0.0.1"}
        return run(SCRIPT, *flags, *more, env=address, check=name == "corpus.zip")

    assert_refused(start("missing.zip"), "could not download", "--data")
    assert_refused(start("page.zip"), "not a zip file")
    first = start("corpus.zip")
    assert "MS-BLEU" in first.stdout
    assert [len(own) for own in generated((work / "test.out").read_text("utf-8"))] == [3] * 8

    (tmp_path / "corpus.zip").unlink()
    trained_at = (work / "model" / "checkpoint_last.pt").stat().st_mtime_ns
    assert first.stdout.endswith(start("corpus.zip").stdout)
    assert (work / "model" / "checkpoint_last.pt").stat().st_mtime_ns == trained_at
    assert_refused(start("other", "--lang", "ru"), "another --work")


@pytest.mark.parametrize(
    "flags", ["--lang de", "--lang", "--fast", "--updates 0", "--study", "--jobs 2"]
)
def test_bad_usage(flags):
    done = run(SCRIPT, *flags.split(), check=False)
    assert (done.returncode, done.stderr[:8]) == (2, "run.sh: ")
