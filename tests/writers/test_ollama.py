"""The main path against a real server: Ollama, with a model too small to be trusted."""

import os
import shutil
import socket
import subprocess
import time

import pytest
from huggingface_hub import snapshot_download
from support import g2t, parse_records

from g2t_fairseq import check

OLLAMA = shutil.which("ollama")
TRIPLES = [["Skerra Point", "city", "Bergen"], ["Skerra Point", "height", "41"]]


@pytest.fixture
def endpoint(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    files = ["*.safetensors", "*.json", "merges.txt"]
    model = snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files)
    shutil.copytree(model, tmp_path / "model")  # Ollama follows no links
    (tmp_path / "Modelfile").write_text("FROM ./model\nPARAMETER num_thread 1\n")
    own = {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "HOME": str(tmp_path)}
    options = {"env": os.environ | own, "cwd": tmp_path, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([OLLAMA, "serve"], **options) as server:
        try:
            while subprocess.run([OLLAMA, "list"], **options).returncode and server.poll() is None:
                time.sleep(0.2)
            subprocess.run([OLLAMA, "create", "smol", "-q", "q8_0"], check=True, **options)
            yield f"http://{host}/v1"
        finally:
            server.terminate()


@pytest.mark.skipif(not OLLAMA, reason="Ollama is not installed")
def test_a_tiny_model_s_text_is_true(endpoint, tmp_path):
    (graph := tmp_path / "a.txt").write_text("\n".join(map(" | ".join, TRIPLES)))
    flags = ["--model", "chat:smol", "--endpoint", endpoint, "--format", "jsonl", "-n", 1]
    done = g2t("describe", graph, *flags)
    ((text,),) = (record["descriptions"] for record in parse_records(done.stdout))
    assert check(TRIPLES, [text]) == [[]]
    assert all(word in text for word in ("Skerra Point", "Bergen", "41"))
    assert " completion tokens" in done.stderr and " 0 completion" not in done.stderr
