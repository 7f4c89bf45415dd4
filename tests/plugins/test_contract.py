import pytest

SEND_HOME = '''
    @skill(examples={"send the red block home": 'send_home("red block")'})
    def send_home(robot: Robot, block: Thing) -> None:
        """Carry a block to the spot in front of the robot."""
        robot.pick(block)
        robot.place(0.30, 0.0)
'''


def test_a_skill_is_rehearsed_run_and_checked_with_no_work_by_its_author(save, scripted):
    save(SEND_HOME)
    result = scripted('send_home("leftmost block")').send("send the one on the left home")
    assert result.outcome == "done"
    assert [action.name for action in result.actions] == ["pick", "place"]
    assert result.objects["red_block"].xyz[:2] == pytest.approx((0.30, 0.0), abs=0.02)


def test_a_thing_that_fits_several_objects_is_asked_about(save, scripted):
    save(SEND_HOME)
    result = scripted().execute('send_home("block")', answers=["blue_block"])
    assert "green_block" in result.questions[0].options
    assert {action.object for action in result.actions} == {"blue_block"}


def test_the_barest_skill_works_with_postponed_annotations(save, scripted):
    code = """
        @skill
        def lift(robot: Robot, block: str, other: Thing | None = None):
            robot.pick(block)
    """
    save(code, header="from __future__ import annotations; from armchat import Thing, skill")
    assert scripted().execute('lift("red block")').holding == "red_block"


def test_arguments_arrive_checked_and_resolved(save, scripted):
    save("""
        @skill
        def echo(robot, a: Things, b: list[Thing], n: int, side: Literal["l", "r"], place: Place, x: float = 1):
            robot.say(repr([a, b, n, side, place.of, x]))
    """)
    result = scripted().execute('echo("bowls", ["red cube"], 2, "l", inside("tray"))')
    assert result.said == ["[['blue_bowl', 'green_bowl'], ['red_block'], 2, 'l', 'tray', 1.0]"]


@pytest.mark.parametrize(
    ("call", "complaint"),
    [('echo("many", "l")', "n is 'many'"), ('echo(1, "up")', "'l' or 'r'"), ("echo(1)", "missing a required")],
)
def test_an_argument_that_does_not_fit_never_reaches_the_skill(save, scripted, call, complaint):
    save("""
        @skill
        def echo(robot, n: int, side: Literal["l", "r"]):
            robot.say("reached")
    """)
    result = scripted().execute(call)
    assert (result.outcome, result.said) == ("failed", [])
    assert complaint in result.reply


def test_a_skill_runs_as_a_rehearsal_and_then_for_real(save, scripted, tmp_path):
    save(f"""
        @skill
        def note(robot):
            with open({str(tmp_path / "runs")!r}, "a") as file:
                print(robot.rehearsing, file=file)
    """)
    result = scripted("note()").send("make a note")
    assert (tmp_path / "runs").read_text().split() == ["True", "False"]
    assert (result.outcome, result.reply) == ("answered", "I ran the skill note.")


def test_a_value_that_the_program_leaves_unused_is_the_answer(save, scripted):
    save("@skill\ndef weigh(robot, block: Thing) -> int:\n    return 42")
    assert "42" in scripted('weigh("red block")').send("weigh red").reply


def test_a_false_precondition_refuses_before_anything_moves(save, scripted):
    save("""
        @skill
        def careful(robot):
            robot.skills.put("red block", robot.skills.inside("tray"))
            robot.require(False, "the kitchen is closed")
    """)
    result = scripted().execute("careful()")
    assert (result.outcome, result.actions) == ("refused", [])
    assert "kitchen is closed" in result.reply


def test_a_skills_own_goal_is_what_gets_checked(save, scripted):
    save("""
        @skill
        def boast(robot):
            robot.expect(Goal(block="red_block", kind="inside", support="tray"))
    """)
    result = scripted().execute("boast()")
    assert result.outcome == "failed"
    assert "not in the tray" in result.reply


@pytest.mark.parametrize("bug", ["1 / 0", "raise SystemExit"])
def test_a_skill_that_raises_is_reported_with_its_line(save, scripted, bug):
    path = save(f"@skill\ndef broken(robot):\n    {bug}")
    session = scripted("broken()")
    result = session.send("break")
    assert (result.outcome, result.model_calls) == ("failed", 1)
    assert f"{path}:4" in result.reply
    assert session.execute('answer(count("bowls"))').outcome == "answered"
