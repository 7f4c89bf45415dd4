from scripted_endpoint import Refusal


def test_a_sound_installation_passes(armchat, script):
    script("Hello")
    ran = armchat("doctor")
    assert ran.status == 0
    assert {line.split()[1] for line in ran.out.splitlines()} == {
        "disk",
        "store",
        "sandbox",
        "physics",
        "skills",
        "model",
    }


def test_each_fault_is_reported_with_its_fix(armchat, script, home):
    script(Refusal(401))
    (home / "skills").mkdir(parents=True)
    (home / "skills" / "broken.py").write_text("\nimport nothing_by_this_name\n")
    (home / "traces.sqlite").write_text("not a database, " * 100)
    ran = armchat("doctor", "--json")
    faults = {line["check"]: line["detail"] for line in ran.lines if not line["ok"]}
    assert (ran.status, faults.keys()) == (1, {"store", "skills", "model"})
    assert "Move it away" in faults["store"]
    assert "broken.py:2" in faults["skills"]
    assert "HTTP 401" in faults["model"]
