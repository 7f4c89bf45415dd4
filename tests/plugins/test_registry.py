import pytest

from armchat.plugins.registry import Registry
from armchat.sim.errors import ArmchatError


def version(number, parameters=""):
    return f"@skill\ndef version(robot{parameters}) -> int:\n    return {number}\n"


def test_the_built_in_skills_keep_the_contract_that_plugins_must():
    registry = Registry()
    assert registry.skills["put"].origin == "built in"
    assert [skill.defect for skill in registry.skills.values() if skill.defect] == registry.faults == []


def test_a_saved_edited_or_deleted_file_counts_from_the_next_message(save, scripted):
    session, path = scripted("answer(version())"), save(version(1))
    assert "1" in session.send("version?").reply
    path.write_text(path.read_text().replace("return 1", "return 2"))
    assert "2" in session.send("version?").reply
    path.unlink()
    assert "no function version" in session.execute("version()").reply


@pytest.mark.parametrize(
    ("edit", "line"),
    [(version(2) + "def (", 5), ("import no_such_module", 2), ("x = 1\nexit(3)", 3), (version(2, ", block"), 2)],
)
def test_a_bad_edit_keeps_the_last_good_version(save, engine, edit, line):
    save(version(1))
    path = save(edit)
    engine.registry.refresh()
    assert [fault.origin for fault in engine.registry.faults] == [f"{path}:{line}"]
    assert engine.registry.skills["version"](None) == 1
    save(version(3))
    assert (engine.registry.skills["version"](None), engine.registry.faults) == (3, [])


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        ("@skill\ndef bad(robot, block): ...", "annotation on `block`"),
        ("@skill\ndef bad(robot, block: 'Thingy'): ...", "'Thingy' is not defined"),
        ("@skill\ndef bad(robot, file: type(open)): ...", "no program can pass"),
        ("@skill\ndef bad(block: Thing): ...", "robot: Robot"),
        ("@skill\ndef bad(robot, *blocks: Thing): ...", "a list instead"),
        ("@skill\nasync def bad(robot): ...", "plain function"),
        ("@skill(examples=['wave'])\ndef bad(robot): ...", "{REQUEST: PROGRAM}"),
        ("@skill\ndef sorted(robot): ...", "another name"),
        ("@skill\ndef put(robot): ...", "taken by a built-in skill"),
    ],
)
def test_a_faulty_skill_is_reported_and_its_neighbour_works(save, engine, bad, complaint):
    path = save(f"{version(1)}{bad}")
    (fault,) = engine.registry.faults
    assert fault.origin == f"{path}:5"
    assert complaint in fault.message
    assert [name for name, skill in engine.registry.skills.items() if not skill.builtin] == ["version"]


def test_a_new_file_cannot_take_a_live_skills_name(save, engine):
    first, second = save(version(1), "z"), save(version(2), "a")
    assert engine.registry.skills["version"](None) == 1
    assert [str(fault) for fault in engine.registry.faults] == [
        f"{second}:2: the name version is taken by the skill at {first}:2; rename one of them"
    ]


def test_a_conversation_warns_of_each_fault_once(save, scripted, caplog):
    path, session = save("def ("), scripted()
    assert all(session.execute('answer(count("bowls"))').ok for _ in range(2))
    assert caplog.text.count(f"{path}:2") == 1


def test_what_a_skill_prints_stays_off_standard_output(save, capsys):
    save("print('loading')")
    assert capsys.readouterr() == ("", "loading\n")


def test_nothing_is_loaded_from_the_current_folder(save, tmp_path, monkeypatch):
    (tmp_path / "skills").mkdir()
    save(version(1))
    save(version(1), "skills/mine")
    monkeypatch.chdir(tmp_path)
    assert "version" not in Registry(tmp_path / "home" / "skills").skills


def test_a_folder_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(ArmchatError, match="no folder of skills"):
        Registry(folders=[tmp_path / "absent"])


def test_a_packages_broken_module_spares_its_others(tmp_path, monkeypatch):
    files = {
        "halfgood-1.dist-info/METADATA": "Name: halfgood\nVersion: 1",
        "halfgood-1.dist-info/entry_points.txt": "[armchat.skills]\na = halfgood\nb = halfgood_missing",
        "halfgood/__init__.py": "",
        "halfgood/bad.py": "\n1 / 0",
        "halfgood/good.py": f"from armchat import skill\n{version(1)}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry()
    assert registry.skills["version"].origin == "package halfgood"
    assert [fault.origin for fault in registry.faults] == [f"{tmp_path / 'halfgood' / 'bad.py'}:2", "package halfgood"]
