import json

import pytest
from scripted_model import ScriptedModel

from armchat.agent.models.model import ModelError
from armchat.agent.options import Options
from armchat.bench.suites.catalog import all_wordings
from armchat.bench.suites.written import read_scene
from armchat.bench.textbook import prompting
from armchat.bench.textbook.baseline import Baseline
from armchat.bench.textbook.functions import NAMES, Functions
from armchat.sim.scene import Scene
from armchat.sim.world import World

SCENE = Scene.model_validate(read_scene("red .40 .10, blue .35 -.10, yellow .95 0, gray_tray .55 -.15"))
TO_TRAY = 'pick("{}_block")\nplace(*get_obj_pos("gray_tray"))'


def plan(*steps, skipped=()):
    return json.dumps({"steps": steps, "skipped": skipped})


@pytest.fixture
def send(engine, monkeypatch):
    def send(*replies, plans=False, **options):
        model = ScriptedModel(*replies)
        monkeypatch.setattr(engine, "model", lambda spec: model)
        return Baseline(SCENE, engine, Options(**options), plans=plans).send("red to the tray"), model.prompts

    return send


def test_a_program_runs_on_the_real_world_and_leaves_a_trace(send, engine):
    result, prompts = send(f"Here you are:\n```python\n{TO_TRAY.format('red')}\n```")
    assert (result.outcome, result.model_calls, result.objects["red_block"].on) == ("done", 1, "gray_tray")
    assert "red_block, blue_block, yellow_block, gray_tray" in prompts[0][-1]["content"]
    assert engine.store.summary(result.trace).outcome == "done"


@pytest.mark.parametrize("reply", ["", 'say("done")'])
def test_success_is_assumed_when_nothing_is_raised(send, reply):
    result, _ = send(reply)
    assert (result.outcome, result.actions) == ("done", [])


def test_a_rewrite_sees_the_error_and_the_positions(send):
    result, (first, second) = send(TO_TRAY.format("yellow"), TO_TRAY.format("red"))
    assert result.outcome == "done"
    assert second[: len(first)] == first
    assert "yellow_block is out of my reach" in second[-1]["content"]
    assert "red_block (0.40, 0.10)\nblue_block (0.35, -0.10)\n" in second[-1]["content"]


@pytest.mark.parametrize("program", ["pick(", "pick(1, 2)", "place('a', None)", "pick('gray_tray')", "import os"])
def test_it_gives_up_after_two_rewrites(send, program):
    result, _ = send(program)
    assert (result.outcome, result.model_calls, result.actions) == ("failed", 3, [])


def test_a_slip_is_an_error_for_the_model_to_handle(send):
    result, prompts = send(TO_TRAY.format("red"), 'say("no")', pick_failure=1)
    assert [action.ok for action in result.actions] == [False]
    assert "red_block slipped" in prompts[1][-1]["content"]


def test_a_run_has_twenty_motions(send):
    loop = "for n in range({}):\n    try:\n        pick('yellow_block')\n    except SkillError:\n        pass"
    assert send(loop.format(20))[0].outcome == "done"
    assert "more than 20 motions" in send(loop.format(21))[0].reply


def test_a_failing_model_fails_the_request(send):
    result, _ = send(ModelError("HTTP 401"))
    assert (result.outcome, result.reply) == ("failed", "HTTP 401")


def test_the_planner_replans_after_a_step_and_its_rewrite_fail(send):
    wrong = TO_TRAY.format("yellow")
    replies = [plan("red in", "yellow in"), TO_TRAY.format("red"), wrong, wrong, plan(skipped=["yellow is too far"])]
    result, prompts = send(*replies, plans=True)
    assert (result.outcome, result.model_calls, result.said) == ("done", 5, ["yellow is too far"])
    assert "Finished steps: red in\nFailure: yellow in" in prompts[-1][-1]["content"]


def test_the_planner_gives_up_after_two_replans(send):
    result, _ = send("no plan", plans=True)
    assert (result.outcome, result.model_calls) == ("failed", 3)


def test_the_first_example_in_the_prompt_works(engine):
    example = prompting.for_program("", SCENE.table)[2]["content"].strip("`").removeprefix("python")
    world = World(Scene.model_validate(read_scene("white .40 .10, gray_tray .55 -.15")))
    engine.sandbox.run(example, functions=NAMES, call=Functions(world, lambda event: None).call)
    assert world.table().support("white_block") == "gray_tray"


def test_no_test_wording_is_in_the_prompts():
    messages = [*prompting.for_program("", SCENE.table), *prompting.for_plan("", SCENE.table, [], None)]
    shown = {line.partition(": ")[2].lower().strip(".") for each in messages for line in each["content"].splitlines()}
    overlaps = len(shown & {wording.lower().strip(".") for wording in all_wordings()})
    assert overlaps == 0
