import pytest


def test_a_new_skill_is_listed_and_passes_its_check(armchat, home):
    path = home / "skills" / "send_home.py"
    assert armchat("skills", "new", "send_home", "--json").lines == [{"name": "send_home", "file": str(path)}]
    listed = {line["name"]: line for line in armchat("skills", "list", "--json").lines}
    assert (listed["send_home"]["signature"], listed["send_home"]["origin"]) == ("send_home(block: Thing)", str(path))
    assert listed["put"]["origin"] == "built in"
    checked = armchat("skills", "check", "--json")
    assert (checked.status, [(line["skill"], line["ok"]) for line in checked.lines]) == (0, [("send_home", True)])


@pytest.mark.parametrize("name", ["put", "two words", "../up", "class", "len", "_hidden", "skill", "a" * 300, ""])
def test_a_name_that_cannot_work_is_refused(armchat, home, name):
    assert armchat("skills", "new", name).status == 2
    assert not (home / "skills").exists()


def test_a_file_is_never_overwritten(armchat, tmp_path):
    (tmp_path / "wave.py").write_text("# mine")
    assert armchat("skills", "new", "wave", "--skills", tmp_path).status == 2
    assert (tmp_path / "wave.py").read_text() == "# mine"


def test_a_fault_fails_the_check_with_its_file_and_line_but_not_the_list(armchat, tmp_path):
    (tmp_path / "bad.py").write_text("\n\nimport no_such_module")
    checked, listed = (armchat("skills", command, "--skills", tmp_path) for command in ("check", "list"))
    assert (checked.status, listed.status) == (1, 0)
    assert f"{tmp_path / 'bad.py'}:3" in checked.out
    assert f"{tmp_path / 'bad.py'}:3" in listed.err
    assert "stack(things: Things" in listed.out


def test_checking_an_unknown_skill_is_bad_usage(armchat):
    assert armchat("skills", "check", "nonesuch").status == 2
