"""The four ways of getting from a request to programs, and the planner's steps and preconditions."""

import pytest
from scripted_endpoint import Refusal, Reply, ScriptedEndpoint
from scripting import BLUE_TO_TRAY, RED_TO_TRAY, TRAY, calls, of_type, on, picks, plan, prompt, rungs, slip_once

from armchat.agent.models.selection import open_model
from armchat.agent.session import Session
from armchat.agent.settings import Settings
from armchat.sim.errors import ArmchatError

PUT_RED = ("put", {"things": "red block", "place": TRAY})
PUT_BLUE = ("put", {"things": "blue block", "place": TRAY})
EMPTY_HANDED = {"do": "red to the tray", "requires": ["holding() is None"]}


@pytest.fixture
def over_http(engine):
    def send(*script, strategy="auto"):
        with ScriptedEndpoint(*script) as endpoint:
            model = open_model("openai:m", Settings(OPENAI_BASE_URL=endpoint.url, OPENAI_API_KEY="sk-test"))
            result = Session(engine=engine, model=model, strategy=strategy).send("red and blue to the tray")
            model.close()
            return result, [request.body for request in endpoint.requests]

    return send


@pytest.mark.parametrize(
    ("strategy", "script"),
    [
        ("auto", [f"{RED_TO_TRAY}\n{BLUE_TO_TRAY}"]),
        ("code", [f"Here it is:\n```python\n{RED_TO_TRAY}\n{BLUE_TO_TRAY}\n```"]),
        ("hierarchical", [plan(EMPTY_HANDED, "blue to the tray"), RED_TO_TRAY, BLUE_TO_TRAY]),
        ("tools", [Reply(tool_calls=[PUT_RED]), Reply(tool_calls=[PUT_BLUE]), "Both are in."]),
    ],
)
def test_every_strategy_does_the_job_over_http(over_http, strategy, script):
    result, sent = over_http(*script, strategy=strategy)
    assert (result.outcome, result.reply) == ("done", "The red block and the blue block are in the tray.")
    assert result.model_calls == len(sent) == len(script)
    assert result.tokens.completion == 7 * len(script)


def test_function_calling_sends_the_skills_schemas_and_each_calls_result(over_http):
    look = ("get_obj_pos", {"name": "red_block"})
    _, sent = over_http(Reply(tool_calls=[look, PUT_RED]), "Done.", strategy="tools")
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in sent[0]["tools"]}
    assert schemas["place"]["required"] == ["x", "y"]
    asked, position, outcome = sent[1]["messages"][-3:]
    assert [call["id"] for call in asked["tool_calls"]] == [position["tool_call_id"], outcome["tool_call_id"]]
    assert position["content"].startswith("[0.4")
    assert "The red block is now in the tray" in outcome["content"]


def test_a_refusing_endpoint_is_named_by_its_status(over_http):
    result, sent = over_http(Refusal(401))
    assert (result.outcome, len(sent)) == ("failed", 1)
    assert "HTTP 401" in result.reply


def test_auto_pays_for_a_planner_only_on_a_long_request(scripted):
    session = scripted(plan("greet"), 'chat("greeting")')
    assert session.send("Hello. " * 7).model_calls == 2
    assert session.send("Hello. Hello.").model_calls == 1


def test_a_step_sees_the_table_as_the_steps_before_left_it(scripted):
    session = scripted(plan("red", "blue"), RED_TO_TRAY, BLUE_TO_TRAY, strategy="hierarchical")
    session.send("red and blue to the tray")
    assert "Since the request began: The red block is now in the tray." in prompt(session)
    assert f"not to be repeated:\n{RED_TO_TRAY}" in prompt(session)
    assert [(event.index, event.ok) for event in of_type(session, "step_ended")] == [(0, True), (1, True)]


def test_what_the_planner_skips_makes_the_outcome_partial_or_refused(scripted):
    skipped = ["yellow is too far"]
    result = scripted(plan("red", skipped=skipped), RED_TO_TRAY, strategy="hierarchical").send("all to the tray")
    assert (result.outcome, result.skipped) == ("partial", ["The plan leaves out “yellow is too far”."])
    assert scripted(plan(skipped=skipped), strategy="hierarchical").send("yellow to the tray").outcome == "refused"


def test_a_declined_step_does_not_hold_up_the_next(scripted):
    session = scripted(plan("tea", "red"), 'decline("beyond my skills")', RED_TO_TRAY, strategy="hierarchical")
    result = session.send("make tea, then red to the tray")
    assert (result.outcome, on(result, "red_block"), len(result.skipped)) == ("partial", "tray", 1)


def test_a_false_precondition_gets_its_recovery_first(scripted):
    session = scripted(plan(EMPTY_HANDED | {"recover": "empty the hand"}), "put_down()", RED_TO_TRAY)
    session.execute('pick("blue_block")')
    session.configure(strategy="hierarchical")
    result = session.send("red to the tray")
    assert (result.outcome, result.programs) == ("done", ["put_down()", RED_TO_TRAY])
    assert prompt(session, 1).endswith("Request: empty the hand")


def test_a_false_precondition_with_no_recovery_gets_a_new_plan(scripted):
    session = scripted(plan(EMPTY_HANDED), plan("empty the hand", EMPTY_HANDED), "put_down()", RED_TO_TRAY)
    session.execute('pick("blue_block")')
    session.configure(strategy="hierarchical")
    assert (session.send("red to the tray").outcome, rungs(session)) == ("done", ["replan"])
    assert "the precondition holding() is None is false" in prompt(session, 1)


def test_a_precondition_is_checked_when_its_step_comes(scripted):
    second = {"do": "blue", "requires": ['exists("block in tray")', 'can_reach("bowl")', 'the("bowl")']}
    session = scripted(plan("red", second), RED_TO_TRAY, BLUE_TO_TRAY, strategy="hierarchical")
    assert (session.send("red, then blue").outcome, rungs(session)) == ("done", [])


@pytest.mark.parametrize("test", ['pick("red_block") or True', "the hand is free", "open('x')", "1 / 0", "False"])
def test_a_precondition_that_never_holds_moves_nothing_and_ends(scripted, test):
    step = {"do": "red", "requires": [test], "recover": ""}
    result = scripted(plan(step), strategy="hierarchical").send("red to the tray")
    assert (result.outcome, result.actions, result.model_calls) == ("failed", [], 3)


def test_a_false_assert_gets_a_rewrite_and_then_a_new_plan(scripted):
    guarded = f'assert exists("block in tray"), "the tray is empty"\n{BLUE_TO_TRAY}'
    session = scripted(guarded, guarded, guarded, plan("red", "blue"), RED_TO_TRAY, guarded)
    result = session.send("blue joins red in the tray")
    assert (result.outcome, picks(result)) == ("done", ["red_block", "blue_block"])
    assert rungs(session) == ["rewrite", "rewrite", "replan"]
    assert "the tray is empty" in prompt(session, 1)


def test_function_calling_does_not_take_the_models_word(scripted):
    result = scripted("The red block is in the tray now.", strategy="tools").send("red to the tray")
    assert (result.outcome, result.said) == ("failed", ["The red block is in the tray now."])


def test_function_calling_recovers_from_a_bad_call(scripted):
    bad = calls(("teleport", {}), ("put", {"things": 5}), ("pick", {"no such": 1}))
    session = scripted(bad, calls(PUT_RED), "Done.", strategy="tools")
    assert session.send("red to the tray").outcome == "done"
    assert [message["content"][:6] for message in session.model.prompts[1][-3:]] == ["Error:"] * 3


@pytest.mark.parametrize("after", [("get_object_names", {}), ("answer", {"value": True}), PUT_BLUE])
def test_a_later_call_does_not_hide_one_that_was_refused(scripted, after):
    yellow = ("pick", {"name": "yellow_block"})
    result = scripted(calls(PUT_RED, yellow, after), "All in.", strategy="tools").send("everything to the tray")
    assert (result.outcome, result.skipped) == ("partial", ["The yellow block is out of my reach."])


def test_a_slip_reaches_a_model_that_calls_functions(scripted):
    session = scripted(calls(PUT_RED), calls(PUT_RED), "Done.", strategy="tools", repair=False)
    slip_once(session)
    assert session.send("red to the tray").outcome == "done"
    assert prompt(session, 1) == "Error: the red block slipped from the gripper"


def test_function_calling_asks_when_a_lookup_is_ambiguous(scripted):
    session = scripted(calls(("the", {"description": "bowl"})), calls(PUT_RED), "Done.", strategy="tools")
    assert session.send("red to the bowl", ["green bowl"]).questions[0].options == ["blue_bowl", "green_bowl"]
    assert prompt(session, 1) == '"green_bowl"'


def test_a_lookup_answers_a_question(scripted):
    result = scripted(calls(("count", {"things": "bowls"})), "Two.", strategy="tools").send("how many bowls?")
    assert (result.outcome, result.reply) == ("answered", "There are 2 bowls.")


def test_function_calling_without_end_runs_out_of_calls_and_empties_the_hand(scripted):
    result = scripted(calls(("pick", {"name": "red_block"})), strategy="tools").send("red to the tray")
    assert (result.outcome, result.holding, result.model_calls) == ("failed", None, 15)


def test_the_embedded_model_does_not_call_functions(scripted):
    with pytest.raises(ArmchatError, match="--strategy auto"):
        scripted(tuned=True, strategy="tools").send("red to the tray")
