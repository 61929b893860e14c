"""The docs' `sh` and `python` blocks run as they stand. Long-running commands are `console`."""

import os
import re

import pytest
from support import BIN, ROOT, run

PAGES = [page for page in ROOT.glob("docs/*.md") if re.search("```(sh|python)", page.read_text())]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "python":
            exec(code, {})
            assert capsys.readouterr().out
        else:
            path = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
            assert run("/bin/bash", "-euo", "pipefail", "-c", code, env=path).stdout


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
