from pathlib import Path

import pytest
from scripted_endpoint import Refusal

TO_A_BOWL = 'put("red block", inside("bowl"))'


@pytest.fixture
def recorded(armchat, script):
    script(TO_A_BOWL)
    return armchat("run", "red to the bowl", "--answer", "blue", "--pick-failure", "0.4", "--json").lines[0]


def test_traces_are_listed_shown_and_deleted(armchat, recorded):
    id = recorded["trace"]
    assert id in armchat("traces", "list", "--outcome", "done", "--text", "BOWL").out
    assert armchat("traces", "list", "--outcome", "failed").out == ""
    assert "needs_answer" in armchat("traces", "list", "--outcome", "fine").err

    shown = armchat("traces", "show", id).out
    steps = [line.split()[1] for line in shown.splitlines()[2:] if line[:1].isdigit()]
    assert steps == ["plan", "generate_code", "validate", "ask", "ask", "validate", "execute", "observe", "report"]
    assert "prompt, system" not in shown
    assert "prompt, system" in armchat("traces", "show", id, "--prompts").out
    assert armchat("traces", "show", id, "--json").lines[0]["events"][-1]["result"] == recorded

    assert armchat("traces", "delete", id, "nothing").status == 2
    assert armchat("traces", "delete", id).status == 0
    assert armchat("traces", "show", id).status == 2


def test_an_export_replays_in_another_home_with_no_model(armchat, recorded, script, monkeypatch):
    id = recorded["trace"]
    assert armchat("traces", "export", id, "-o", "trace.txt").status == 2
    assert armchat("traces", "export", id, "-o", "missing/trace.jsonl").status == 2
    assert armchat("traces", "export", id, "-o", "trace.jsonl").status == 0
    assert armchat("traces", "export", id, "-o", "trace.HTML").status == 0
    assert Path("trace.HTML").stat().st_size < 2_000_000

    endpoint = script("")
    monkeypatch.setenv("ARMCHAT_HOME", "elsewhere")
    assert armchat("traces", "import", "trace.jsonl").out == f"{id}\n"
    played = armchat("replay", id).out
    assert TO_A_BOWL in played
    assert recorded["reply"] in played
    again = armchat("replay", id, "--json")
    assert (again.status, again.lines[0]["objects"], endpoint.requests) == (0, recorded["objects"], [])


def test_a_replay_that_differs_names_the_step_and_ends_with_1(armchat, recorded):
    armchat("traces", "export", recorded["trace"], "-o", "trace.jsonl")
    file = Path("trace.jsonl")
    file.write_bytes(file.read_bytes().replace(b'"place_noise":0.0', b'"place_noise":0.002'))
    ran = armchat("replay", armchat("traces", "import", file).out.strip(), "--json")
    assert (ran.status, len(ran.lines)) == (1, 1)
    assert "at step 7 (execute)" in ran.err


def test_a_fork_starts_where_its_change_belongs(armchat, recorded):
    Path("edited.py").write_text('put("red block", inside("tray"))')
    for change, support in ((["--answer", "green"], "green_bowl"), (["--program", "edited.py"], "tray")):
        (line,) = armchat("traces", "fork", recorded["trace"], *change, "--json").lines
        assert (line["objects"]["red_block"]["on"], line["model_calls"]) == (support, 0)
    assert f"forked from {recorded['trace']} at step 3" in armchat("traces", "show", line["trace"]).out


def test_a_key_that_the_endpoint_echoes_is_not_stored(armchat, script):
    script(Refusal(401, "sk-never-to-be-stored is wrong"))
    (line,) = armchat("run", "anything", "--json").lines
    armchat("traces", "export", line["trace"], "-o", "trace.jsonl")
    exported = Path("trace.jsonl").read_text(encoding="utf-8")
    assert "HTTP 401" in exported
    assert "never-to-be-stored" not in exported
