import shutil
import sysconfig
import zipfile

import pytest
from support import PLUGIN, ROOT, assert_refused, generated, run


@pytest.fixture
def checkout(tmp_path):
    left_out = shutil.ignore_patterns(
        ".venv", ".git", "work", ".*cache*", "__pycache__", "*.egg-info", "build"
    )
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=left_out)


def test_built_package_works_outside_the_checkout(checkout, trained, tmp_path):
    """The wheel is built from the sdist. Its dependencies are borrowed from this environment."""
    run("python", "-m", "build", "--outdir", tmp_path, checkout)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        (metadata,) = (name for name in archive.namelist() if name.endswith("METADATA"))
        assert b"file:" not in archive.read(metadata)
    shutil.rmtree(checkout)

    venv = tmp_path / "venv"
    run("python", "-m", "venv", "--without-pip", venv)
    run("pip", "--python", venv / "bin" / "python", "install", "--no-deps", wheel)
    (site,) = venv.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    done = run(
        venv / "bin" / "python", "-m", "fairseq_cli.interactive", *PLUGIN, "--path", trained.path,
        input="Zed | birthPlace | Quenby", cwd=tmp_path,
    )  # fmt: skip
    assert "Quenby" in generated(done.stdout)[0][0]
    assert run(venv / "bin" / "g2t", "--version", cwd=tmp_path).stdout.startswith("g2t 0.")


def test_missing_compiler(checkout):
    done = run("python", "setup.py", "dist_info", cwd=checkout, env={"CXX": "none++"}, check=False)
    assert_refused(done, "C++ compiler", "apt install g++")


def test_unsupported_python(checkout):
    done = run(checkout / ".build" / "venv.sh", env={"PYTHON": "false"}, check=False)
    assert_refused(done, "Install Python 3.10, 3.11 or 3.12")
