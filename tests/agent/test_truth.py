"""`done` means measured, and a reply says only what is so."""

import pytest
from scripting import BLUE_TO_TRAY, RED_TO_TRAY, moves, of_type, on, picks, plan, prompt, when

from armchat.agent.models.model import ModelError

COUNT = 'answer(count("blocks in tray"))'


def test_a_request_passes_through_every_node_and_tells_its_story(scripted):
    session = scripted(RED_TO_TRAY)
    result = session.send("put the red block in the tray")
    assert (result.outcome, result.reply, result.model_calls) == ("done", "The red block is in the tray.", 1)
    assert (moves(result), on(result, "red_block")) == (["pick red_block", "place red_block"], "tray")
    nodes = [event.node for event in of_type(session, "entered")]
    assert nodes == ["plan", "generate_code", "validate", "execute", "observe", "report"]
    assert "".join(event.piece for event in of_type(session, "token")) == RED_TO_TRAY
    story = [event.type for event in session.events if event.text]
    assert story == ["planned", "rehearsed", "acting", "acted", "acting", "acted", "observed", "finished"]
    assert "The red block should end up in the tray" in of_type(session, "rehearsed")[0].text


def test_each_checkpoint_points_to_the_world_as_it_then_was(scripted, engine):
    result = scripted(RED_TO_TRAY).send("red to the tray")
    history = engine.graph.get_state_history({"configurable": {"thread_id": result.trace}})
    worlds = {point.next: engine.store.snapshot(point.values["snapshot"]) for point in history if point.values}
    assert worlds["plan",] == worlds["execute",] != worlds["observe",]


@pytest.mark.parametrize(
    "reply",
    ["", "I have put the red block in the tray.", 'say("done")', 'print("done")', "pass", 'say(the("bowl"))'],
)
def test_a_reply_that_does_nothing_is_rewritten_and_then_fails(scripted, reply):
    result = scripted(reply, strategy="code").send("put the red block in the tray")
    assert (result.outcome, result.model_calls, result.actions) == ("failed", 3, [])
    assert result.reply.endswith("Nothing moved.")


def test_a_programs_own_words_stay_out_of_the_reply(scripted):
    result = scripted(f'{RED_TO_TRAY}\nsay("all four are in")').send("red to the tray")
    assert (result.said, result.reply) == (["all four are in"], "The red block is in the tray.")


def test_a_programs_own_answer_is_marked_as_unchecked(scripted):
    result = scripted('answer("the red block is in the tray")').send("where is it?")
    assert result.outcome == "answered"
    assert "which I have not checked" in result.reply


@pytest.mark.parametrize("attempt", ['pick("yellow_block")', 'pick("red_block")\n    place(1.4, 0)'])
def test_a_swallowed_error_is_never_done(scripted, attempt):
    result = scripted(f'try:\n    {attempt}\nexcept Exception:\n    pass\nsay("done")').send("move it")
    assert (result.outcome, result.actions) == ("refused", [])
    assert "out of my reach" in result.reply


def test_a_caught_error_is_skipped_and_the_rest_is_partial(scripted):
    program = f'try:\n    pick("yellow_block")\nexcept SkillError:\n    pass\n{RED_TO_TRAY}'
    result = scripted().execute(program)
    assert (result.outcome, result.skipped) == ("partial", ["The yellow block is out of my reach."])
    assert result.reply == "The red block is in the tray. The yellow block is out of my reach."


def test_a_caught_error_that_the_program_makes_good_is_not_skipped(scripted):
    recovery = 'try:\n    pick("red_block")\nexcept SkillError:\n    put_down()\n    pick("red_block")'
    result = scripted().execute(f'pick("blue_block")\n{recovery}')
    assert (result.outcome, result.skipped, result.holding) == ("done", [], "red_block")


@pytest.mark.parametrize("last_line", ['pick("yellow_block")', "1 / 0", "assert False", "place(0.4)", "nonsense"])
def test_a_program_that_would_fail_on_its_last_line_moves_nothing(scripted, last_line):
    session = scripted()
    result = session.execute(f"{RED_TO_TRAY}\n{last_line}")
    assert not result.ok
    assert (result.actions, session.world.steps) == ([], 0)


def test_a_bad_call_is_caught_on_a_branch_that_is_not_taken(scripted):
    result = scripted().execute(f"{RED_TO_TRAY}\nif holding():\n    place(1, 2, 3, 4)")
    assert (result.outcome, result.actions) == ("failed", [])
    assert "line 3" in result.reply


def test_an_error_in_rehearsal_goes_back_to_the_model(scripted):
    session = scripted(f"{RED_TO_TRAY}\nplace(0.4, 0.0)", RED_TO_TRAY)
    result = session.send("red to the tray")
    assert (result.outcome, result.model_calls, picks(result)) == ("done", 2, ["red_block"])
    assert "Error: line 2: I am holding nothing" in prompt(session)


def test_a_block_that_would_topple_goes_back_to_the_model_and_fails_without_one(scripted):
    overhang = 'pick("red_block")\nplace(0.36, -0.112)'
    assert "would not stay" in scripted(overhang, strategy="code").send("balance it").reply
    result = scripted().execute(overhang)
    assert (result.outcome, picks(result), on(result, "red_block")) == ("failed", ["red_block"], "table")


def test_a_goal_that_already_holds_is_done_with_no_motion(scripted):
    session = scripted(RED_TO_TRAY)
    session.send("red to the tray")
    result = session.send("red to the tray")
    assert (result.outcome, result.reply, result.actions) == ("done", "The red block is already in the tray.", [])


def test_a_later_goal_replaces_an_earlier_one(scripted):
    result = scripted().execute(f'{RED_TO_TRAY}\nput("red block", inside("blue bowl"))')
    assert (result.outcome, result.reply) == ("done", "The red block is in the blue bowl.")


def test_moving_a_support_retires_the_goal_on_it_and_parking_sets_none(scripted):
    result = scripted().execute(f'put("red block", on("blue block"))\n{BLUE_TO_TRAY}')
    assert result.outcome == "done"
    assert result.reply == "The blue block is in the tray. I moved the red block out of the way."


def test_a_tower_in_the_tray_is_in_the_tray(scripted):
    result = scripted().execute(f'{RED_TO_TRAY}\nput("blue block", on("red block"))\nanswer(count("blocks in tray"))')
    assert result.outcome == "done"
    assert "There are 2 such blocks" in result.reply


def test_a_pick_with_no_place_has_the_goal_that_the_block_is_held(scripted):
    result = scripted().execute('pick("red_block")')
    assert (result.outcome, result.holding, result.reply) == ("done", "red_block", "The red block is in my hand.")


def test_the_rehearsal_fixes_what_a_description_means(scripted):
    session = scripted()
    when(session, lambda: session.drag("blue_block", 0.5, 0.2), type="acting")
    result = session.execute('put("green block", inside("tray"))\nput("rightmost block", inside("blue bowl"))')
    assert (result.outcome, on(result, "blue_block")) == ("done", "blue_bowl")


def test_the_real_run_cannot_lose_a_goal_by_taking_another_branch(scripted):
    exact = 'pick("red_block")\nplace(0.5, 0.2)\nif get_obj_pos("red_block") == [0.5, 0.2]:\n    '
    result = scripted().execute(exact + BLUE_TO_TRAY)
    assert (result.outcome, on(result, "blue_block")) == ("done", "tray")


def test_the_real_run_cannot_gain_a_goal(scripted):
    inexact = 'pick("red_block")\nplace(0.5, 0.2)\nif get_obj_pos("red_block") != [0.5, 0.2]:\n    '
    result = scripted().execute(inexact + BLUE_TO_TRAY)
    assert (result.outcome, picks(result)) == ("done", ["red_block"])


@pytest.mark.parametrize("check", ["assert {}", "1 / ({})"])
def test_a_program_that_trips_over_real_rounding_after_its_work_is_done(scripted, check):
    test = check.format('get_obj_pos("red_block") == [0.5, 0.2]')
    assert scripted().execute(f'pick("red_block")\nplace(0.5, 0.2)\n{test}').outcome == "done"


def test_what_a_step_looked_up_is_not_reported_once_it_is_stale(scripted):
    session = scripted(plan("find red", "move it"), 'where("red block")', RED_TO_TRAY, strategy="hierarchical")
    assert session.send("red to the tray").reply == "The red block is in the tray."


@pytest.mark.parametrize(
    "script", [[plan("both"), f"{COUNT}\n{RED_TO_TRAY}"], [plan("count", "put"), COUNT, RED_TO_TRAY]]
)
def test_an_answer_from_before_a_move_says_so(scripted, script):
    result = scripted(*script, strategy="hierarchical").send("how many are in the tray? then add red")
    assert result.reply == "The red block is in the tray. Before moving, I found: There are no such blocks."


def test_a_block_that_strays_while_the_arm_works_is_reported(scripted):
    session = scripted()
    when(session, lambda: session.drag("green_block", 0.68, -0.13), type="acting")
    assert session.execute(RED_TO_TRAY).reply.endswith("The green block is now in the green bowl.")


@pytest.mark.parametrize(
    ("text", "first", "second", "reason"),
    [
        ("put the purple block in the tray", "purple block", "blue block", "I see no purple block"),
        ("紫のブロックをトレイに入れて", "purple block", "blue block", "紫"),
        ("the yellow one goes in the tray", "yellow block", "red block", "The yellow block is out of my reach"),
    ],
)
def test_a_rewrite_cannot_swap_in_a_look_alike(scripted, text, first, second, reason):
    result = scripted(*(f'put("{block}", inside("tray"))' for block in (first, second))).send(text)
    assert (result.outcome, result.actions) == ("refused", [])
    assert reason in result.reply


def test_a_model_that_insists_on_what_is_out_of_reach_is_not_asked_for_a_plan(scripted):
    result = scripted('put("yellow block", inside("tray"))').send("put the yellow block in the tray")
    assert (result.outcome, result.reply, result.model_calls) == ("refused", "The yellow block is out of my reach.", 2)


def test_a_rewrite_that_does_the_rest_is_partial(scripted):
    session = scripted(f'{RED_TO_TRAY}\nput("purple block", inside("tray"))', RED_TO_TRAY)
    result = session.send("put the red and purple blocks in the tray")
    assert (result.outcome, on(result, "red_block")) == ("partial", "tray")
    assert result.skipped[0].startswith("I see no purple block")


def test_an_object_that_only_the_model_made_up_is_forgiven(scripted):
    session = scripted('put("red block", inside("red bowl"))', RED_TO_TRAY)
    assert session.send("put the red block away").outcome == "done"


def test_the_embedded_model_gets_no_second_try_at_what_is_absent(scripted):
    result = scripted('put("purple block", inside("tray"))', RED_TO_TRAY, tuned=True).send("violet cube to the tray")
    assert (result.outcome, result.model_calls) == ("refused", 1)


def test_a_decline_gives_its_reason_and_moves_nothing(scripted):
    result = scripted(f'{RED_TO_TRAY}\ndecline("beyond my skills")').send("make tea")
    assert (result.outcome, result.actions, result.model_calls) == ("refused", [], 1)
    assert result.reply.startswith("I cannot do that")


def test_a_failing_model_is_reported_with_how_things_stand(scripted):
    session = scripted(plan("red", "blue"), RED_TO_TRAY, ModelError("HTTP 503"), strategy="hierarchical")
    result = session.send("red and blue to the tray")
    assert (result.outcome, result.reply) == ("failed", "I could not finish: HTTP 503. The red block is in the tray.")
