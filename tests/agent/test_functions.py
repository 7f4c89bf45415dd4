"""Functions that a program calls and nobody defined."""

import itertools

import pytest
from scripting import RED_TO_TRAY, on, picks, prompt

STOW = 'def stow(name):\n    put(name, inside("tray"))'


def test_they_are_generated_recursively_and_kept(scripted):
    outer = "```python\nimport math\n\ndef clear(name):\n    stow(name)\n```"
    session = scripted('clear("red_block")', outer, STOW, 'clear("blue_block")')
    first = session.send("clear red away")
    assert (first.outcome, first.model_calls, on(first, "red_block")) == ("done", 3, "tray")
    assert "Define stow so that `stow(name)` works" in prompt(session)
    second = session.send("and blue")
    assert (second.outcome, second.model_calls, on(second, "blue_block")) == ("done", 1, "tray")
    assert "def clear(name):" in prompt(session)


def test_their_depth_is_bounded(scripted):
    numbers = itertools.count()

    def deeper(messages):
        if "nobody has defined" not in messages[-1]["content"]:
            return f"f{next(numbers)}()"
        name = messages[-1]["content"].split()[3].strip(",")
        return f"def {name}():\n    f{next(numbers)}()"

    result = scripted(deeper, strategy="code").send("go deep")
    assert (result.outcome, result.model_calls) == ("failed", 12)
    assert "3 deep at most" in result.reply


@pytest.mark.parametrize(
    "bad",
    ["def stow(name):\n    open(name)", "def stow(name):\n    1 / 0", "X = 1 / 0\n" + STOW, "def other(): pass", "?"],
)
def test_a_bad_definition_moves_nothing_and_is_written_afresh(scripted, bad):
    session = scripted('stow("red_block")', bad, 'stow("red_block")', STOW)
    result = session.send("stow red")
    assert (result.outcome, picks(result), result.model_calls) == ("done", ["red_block"], 4)
    assert "The last try failed" in prompt(session)


@pytest.mark.parametrize(
    "extra",
    ['stow("blue_block")', 'X = pick("blue_block")', 'def f(x=pick("blue_block")): pass', "put = 3", "def put(): pass"],
)
def test_only_inert_definitions_are_kept(scripted, extra):
    result = scripted('stow("red_block")', f"{STOW}\n{extra}").send("stow red")
    assert (result.outcome, picks(result)) == ("done", ["red_block"])


def test_a_definition_keeps_its_constants(scripted):
    source = "SPOT = np.array([0.5, 0.2])\ndef stow(name):\n    pick(name)\n    place(*SPOT)"
    assert scripted('stow("red_block")', source).send("stow red").reply == "The red block is at (0.50, 0.20)."


def test_a_routine_is_saved_with_the_functions_that_it_needs(scripted):
    session = scripted('stow("red_block")', STOW)
    session.send("stow red")
    session.execute('remember("stowing")', ["yes"])
    assert on(scripted().execute('routine("stowing")\nforget("stowing")'), "red_block") == "tray"


def test_without_a_model_that_can_define_it_a_function_is_just_missing(scripted):
    assert "no function stow (line 2)" in scripted().execute(f"{RED_TO_TRAY}\nstow(1)").reply
    session = scripted('stow("red_block")', RED_TO_TRAY, tuned=True)
    assert session.send("stow red").outcome == "done"
    assert "error: line 1: there is no function stow" in prompt(session)
