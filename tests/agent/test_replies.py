"""Whatever a model writes ends in a right result or a truthful outcome."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripting import BLUE_TO_TRAY, RED_TO_TRAY, TRAY, calls, on, plan

from armchat.agent.models.model import Completion
from armchat.agent.writing.replies import MAX_STEPS, is_cut_off, plan_in, programs_in, single_argument

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
pieces = [
    "```",
    "```python\n",
    "\n",
    "<think>",
    "</think>",
    "{",
    "}",
    "[",
    "]",
    '"steps":',
    '"a"',
    ",",
    "f(",
    ")",
    "\\",
]
scraps = st.lists(st.sampled_from(pieces) | st.text(max_size=3)).map("".join)
keys = st.sampled_from(["steps", "skipped", "do", "requires", "recover"])
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
prose = st.text("abc .,:\n", max_size=20)


@seeded
@given(scraps | values.map(json.dumps))
def test_any_reply_gives_programs_and_a_sound_plan_or_none(reply):
    assert all(program == program.strip() != "" for program in programs_in(reply))
    assert single_argument(reply, "f") is None or reply.strip().startswith("f(")
    if found := plan_in(reply):
        assert found.steps or found.skipped
        assert all(step.do.strip() for step in found.steps)


@seeded
@given(prose, prose, st.sampled_from(["", "py", "Python"]), st.sampled_from(["", "<think>```f()``` {</think>"]))
def test_a_program_or_a_plan_is_found_among_prose_and_reasoning(before, after, language, reasoning):
    assert programs_in(f"{reasoning}{before}```{language}\n{RED_TO_TRAY}\n```{after}") == [RED_TO_TRAY]
    assert [step.do for step in plan_in(f"{reasoning}{before}{plan('a', 'b')}{after}").steps] == ["a", "b"]


def test_no_part_of_a_reply_is_taken_for_the_whole():
    whole_plan, fenced = plan("a", {"do": "b", "requires": ["c"]}), f"```python\n{RED_TO_TRAY}\n{BLUE_TO_TRAY}\n```"
    assert not any(plan_in(whole_plan[:end]) for end in range(len(whole_plan)))
    assert all(is_cut_off(Completion(fenced[:end])) for end in range(3, len(fenced)))


@pytest.mark.parametrize(
    ("reply", "steps"),
    [
        ('{"steps": "red to the tray"}', ["red to the tray"]),
        ('```json\n["a", "b"]\n```', ["a", "b"]),
        ('As in [1]: {"steps": ["a", ""], "skipped": ["None."]}', ["a"]),
        ('{"steps": [{"do": "a", "requires": "True", "recover": null}], "skipped": null}', ["a"]),
        ('{"steps": ["\\ud800"]}', ["?"]),
    ],
)
def test_a_plan_of_nearly_the_right_shape_is_read_as_meant(reply, steps):
    found = plan_in(reply)
    assert ([step.do for step in found.steps], found.skipped) == (steps, [])


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "First I will move the block.",
        "null",
        '{"plan": ["a"]}',
        '{"steps": []}',
        '{"steps": [1, 2]}',
        '{"steps": {"1": "a"}}',
        '{"steps": ["a", "b',
        'stack(["red block", "blue block"])',
        pytest.param("[" * 5000, id="deep"),
        pytest.param(plan(*"a" * (MAX_STEPS + 1)), id="long"),
    ],
)
def test_without_a_usable_plan_the_request_is_one_step(scripted, reply):
    result = scripted(reply, 'answer(count("bowls"))', strategy="hierarchical").send("how many bowls?")
    assert (result.reply, result.model_calls) == ("There are 2 bowls.", 2)


@pytest.mark.parametrize(
    "reply",
    [
        Completion('pick("blue_block")', cut_off=True),
        '```python\npick("blue_block")\n',
        f"```python\n{BLUE_TO_TRAY}\n```\nor\n```python\n{RED_TO_TRAY}\n```",
        f"<think>{BLUE_TO_TRAY}",
        '{"steps": ["red"]}',
        "```bash\nls\n```",
        'put("blue block", inside("tr',
        "\x00",
        pytest.param("```" + " " * 100_000, id="huge"),
    ],
)
def test_a_malformed_program_is_never_run(scripted, reply):
    result = scripted(reply, 'answer(count("bowls"))').send("how many bowls?")
    assert (result.outcome, result.model_calls, result.actions) == ("answered", 2, [])


@pytest.mark.parametrize(
    "reply",
    [
        calls(("teleport", {})),
        calls(("", {})),
        calls(("put", {})),
        calls(("put", {"things": "red block", "place": {"kind": "nowhere"}})),
        calls(("place", {"x": float("nan"), "y": "\ud800"})),
        calls(("pick", {"name) or tidy(": 1, "from": 2})),
        calls(("tidy", {}), cut_off=True),
        calls(*[("put", {"things": "red block", "place": TRAY})] * (MAX_STEPS + 1)),
    ],
)
def test_a_malformed_function_call_moves_nothing_and_is_never_done(scripted, reply):
    result = scripted(reply, "Done!", strategy="tools").send("red to the tray")
    assert (result.outcome, result.actions) == ("failed", [])


@pytest.mark.parametrize("strategy", ["auto", "code", "hierarchical", "tools"])
def test_a_model_that_only_babbles_ends_within_budget(scripted, strategy):
    result = scripted("Sure, doing that now!", strategy=strategy).send("red to the tray")
    assert (result.outcome, on(result, "red_block")) == ("failed", "table")
    assert result.model_calls <= 12
