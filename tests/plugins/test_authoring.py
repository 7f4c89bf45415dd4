"""What an author is handed: the manual's code, the pytest helper and the example package."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from armchat.agent.engine import Engine
from armchat.testing import check_skills

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _one_sandbox(engine, monkeypatch):
    monkeypatch.setattr(Engine, "sandbox", engine.sandbox)


def test_the_code_in_the_manual_works(tmp_path):
    page = (ROOT / "docs" / "skills.md").read_text(encoding="utf-8")
    *skills, test = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(skills) >= 4
    for number, code in enumerate(skills):
        (tmp_path / f"part{number}.py").write_text(code)
    (tmp_path / "test_mine.py").write_text(test)
    runpy.run_path(str(tmp_path / "test_mine.py"))["test_my_skills"]()


def test_an_example_gets_a_scene_with_the_objects_that_it_names(save):
    path = save("""
        @skill(examples={"lift it": 'lift("brown block", "black bowl")'})
        def lift(robot, block: Thing, bowl: Thing):
            robot.pick(block)
    """)
    check_skills(path)


@pytest.mark.parametrize(
    ("program", "complaint"),
    [
        ('lift("banana")', "No other scene suits it"),
        ("lift(", "never closed"),
        ("tidy()", "does not call lift"),
        ("lift()", "missing a required argument"),
        ('lift("blue block")', r"mine.py:9\) failed with KeyError"),
    ],
)
def test_a_failing_example_is_reported_at_its_line(save, program, complaint):
    path = save(f"""
        @skill(
            examples={{
                "lift it": {program!r},
            }}
        )
        def lift(robot, block: Thing):
            if not robot.rehearsing:
                raise KeyError(block)
    """)
    with pytest.raises(AssertionError, match=rf"mine.py:4: .*{complaint}"):
        check_skills(path)


def test_a_folder_with_no_skill_does_not_pass(tmp_path):
    with pytest.raises(AssertionError, match="no skill"):
        check_skills(tmp_path)


def test_the_example_package_installs_and_pushes_a_block_on_its_own_scene(tmp_path):
    package, site = ROOT / "examples" / "shuffleboard", tmp_path / "site"
    environment = os.environ | {"PYTHONPATH": str(site), "ARMCHAT_HOME": str(tmp_path / "home")}

    def python(*arguments):
        done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python("-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-deps", "--target", site, package)
    python(
        "-c",
        f"import runpy; runpy.run_path({str(package / 'tests/test_shuffleboard.py')!r})['test_the_examples_work']()",
    )
    (tmp_path / "shot.py").write_text('shoot("blue block", "middle")')
    result = json.loads(python("-m", "armchat", "exec", tmp_path / "shot.py", "--scene", "shuffleboard", "--json"))
    assert (result["outcome"], {action["name"] for action in result["actions"]}) == ("done", {"push"})
    assert result["objects"]["blue_block"]["xyz"][:2] == pytest.approx([0.51, 0.0], abs=0.02)
