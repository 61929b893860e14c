"""The docs' `sh` and `python` blocks run as they stand. Long-running commands are `console`."""

import inspect
import os
import re
from operator import attrgetter

import pytest
from support import BIN, ROOT, run

import g2t_fairseq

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


def test_the_public_api_is_as_listed():
    page = (ROOT / "docs" / "formats.md").read_text().partition("## The public API")[2]
    listed = dict(re.findall(r"^\| `([\w.]+)(\(.*?\))?`", page, re.MULTILINE))
    assert {name.partition(".")[0] for name in listed} == set(g2t_fairseq.__all__)
    del listed["InputError"]
    for name, arguments in listed.items():
        given = inspect.signature(attrgetter(name)(g2t_fairseq)).parameters.values()
        bare = [inspect.Parameter(each.name, each.kind) for each in given if each.name != "self"]
        assert str(inspect.Signature(bare)) == arguments, name
