"""The wheel holds every source file under one name, and works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("agent", "app", "armchat", "bench", "plugins", "sim", "skills")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    zipfile.ZipFile(next((source / "dist").glob("*.whl"))).extractall(site)
    return site


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_the_wheel_has_every_file_under_one_name(installed):
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["armchat"]
    expected = {Path("" if top == "armchat" else top) / path for top in FOLDERS for path in files(ROOT / top)}
    assert files(installed / "armchat") == expected


def test_the_installed_copy_does_the_main_job_and_leaves_the_folder_alone(installed, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "app.py").write_text("raise SystemExit('shadowed')")
    environment = os.environ | {"PYTHONPATH": str(installed), "ARMCHAT_HOME": str(tmp_path / "home")}

    def python(*arguments):
        command = [sys.executable, "-P", *arguments]
        return subprocess.run(command, cwd=work, env=environment, check=True, capture_output=True, text=True).stdout

    assert python("-c", "import armchat.agent.options as m; print(m.__file__)").startswith(str(installed))
    result = json.loads(python("-m", "armchat", "run", "--json", "--model", "local", "put the red block in the tray"))
    assert (result["outcome"], result["objects"]["red_block"]["on"]) == ("done", "tray")
    assert [path.name for path in work.iterdir()] == ["app.py"]
