"""The design that docs/architecture.md describes."""

import ast

import pytest
from support import ROOT, SAMPLE, run

SOURCES = sorted((ROOT / "g2t_fairseq").rglob("*.py"))


def test_imports_run_one_way():
    assert " 0 broken" in run("lint-imports", "--no-cache", cwd=ROOT).stdout


def test_modules_and_public_names_say_what_they_are_for():
    """A method that overrides another has its base's docstring, and a command has its module's."""
    bare = []
    for path in SOURCES:
        module = ast.parse(path.read_text("utf-8"))
        nodes = [module, *module.body]
        for node in module.body:
            if isinstance(node, ast.ClassDef) and not node.bases and node.name[0] != "_":
                nodes += node.body
        for node in nodes:
            name = getattr(node, "name", "the module")
            is_hook = path.parent.name == "cli" and name in ("run", "add_arguments")
            is_public = (
                isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and name[0] != "_"
            )
            if is_public and not is_hook and not ast.get_docstring(node):
                bare.append(f"{path.relative_to(ROOT)}: {name}")
    assert not bare, "\n".join(bare)


@pytest.mark.parametrize("command", ["--help", "score"])
def test_light_commands_start_without_torch(command, tmp_path):
    (tmp_path / "texts").write_text("A text.\n" * 8)
    flags = ["--hyp", tmp_path / "texts", "--ref", SAMPLE / "dev.jsonl"] * (command == "score")
    imported = run("g2t", command, *flags, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    modules = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "g2t_fairseq.cli.main" in modules
    assert not modules & {"torch", "fairseq", "transformers"}
