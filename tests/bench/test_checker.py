from cmath import rect
from math import tau

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armchat.bench.checker import judge
from armchat.bench.suites.episode import Episode
from armchat.bench.suites.written import read_scene, spell_out

SCENE = read_scene("red .35 .10, blue .35 -.10, green .50 .00, pink on green, gray_bowl .55 .20")
QUESTION = {"text": "Which one?", "options": [], "answer": "red"}


def poses(**changes):
    """The scene with some blocks put at (x, y), at (x, y, yaw), on a named object, or in the gripper (None)."""
    spots = {entry["name"]: entry.get("on") or entry["at"] for entry in SCENE["object"]}
    spots |= {spell_out(name): spell_out(to) if isinstance(to, str) else to for name, to in changes.items()}

    def pose(name):
        spot = spots[name]
        if isinstance(spot, str):
            x, y, z = pose(spot)["xyz"]
            return {"xyz": [x, y, z + 0.04], "yaw": 0, "on": spot}
        x, y, *yaw = spot or (0.4, 0)
        return {"xyz": [x, y, 0.02], "yaw": sum(yaw), "on": "table" if spot else None}

    return {name: pose(name) for name in spots}


def line(outcome="done", reply="", said=(), questions=(), **changes):
    return {
        "outcome": outcome,
        "reply": reply,
        "said": list(said),
        "questions": list(questions),
        "actions": [{"name": "pick", "object": spell_out(name), "ok": True} for name in changes],
        "objects": poses(**changes),
        "holding": next((spell_out(name) for name, to in changes.items() if to is None), None),
    }


def verdict(expect, *lines, requests=None, **fields):
    requests = requests or ["..."] * len(lines)
    episode = Episode(id="e", suite="s", group="g", scene=SCENE, requests=requests, expect=spell_out(expect), **fields)
    return judge(episode, poses(), lines)


def four(*spots):
    return dict(zip(("red", "blue", "green", "pink"), spots, strict=True))


SQUARE = four((0.3, 0), (0.3, 0.1), (0.4, 0), (0.4, 0.1))
OBLONG = four((0.3, 0), (0.3, 0.2), (0.4, 0), (0.4, 0.2))
ROW = four((0.3, 0.15), (0.3, 0.05), (0.31, -0.05), (0.3, -0.15))
CORNERS = four((0.3, 0.25), (0.3, -0.25), (0.6, 0.25), (0.6, -0.25))


@pytest.mark.parametrize(
    ("expect", "right", "wrong"),
    [
        ("on(red, blue)", {"red": "blue"}, {"blue": "red"}),
        ("on(red, green)", {"red": "green", "pink": (0.6, -0.2)}, {"red": "pink"}),
        ("inside([red, blue], gray_bowl)", {"red": "gray_bowl", "blue": "red"}, {"red": "gray_bowl"}),
        ("inside(red or blue, gray_bowl)", {"blue": "gray_bowl"}, {"red": "gray_bowl", "blue": "gray_bowl"}),
        ("inside(some(2, blocks), gray_bowl)", {"red": "gray_bowl", "pink": "gray_bowl"}, {"red": "gray_bowl"}),
        ("held(green)", {"green": None, "pink": (0.6, -0.2)}, {"pink": None}),
        ("on_table(pink)", {"pink": (0.6, -0.2)}, {"pink": "gray_bowl"}),
        ("at(red, top_right)", {"red": (0.57, -0.22)}, {"red": (0.53, -0.25)}),
        ("edge(red, right)", {"red": (0.6, -0.26)}, {"red": (0.45, -0.15)}),
        ("half(red, right)", {"red": (0.6, -0.1)}, {"red": (0.6, 0)}),
        ("moved(red, left, 0.1)", {"red": (0.35, 0.205)}, {"red": (0.35, 0.15)}),
        ("moved(red, top, 0.01, 0.08)", {"red": (0.38, 0.1)}, {"red": (0.32, 0.1)}),
        ("shifted(red, 0.05, -0.1)", {"red": (0.4, 0)}, {"red": (0.4, 0.2)}),
        ("side(red, right, blue)", {"red": (0.36, -0.18)}, {"red": (0.35, -0.02)}),
        ("side(red, right, gray_bowl, 0.1)", {"red": (0.55, 0.1)}, {"red": (0.55, 0.06)}),
        ("side(red, bottom, gray_bowl, 0.1)", {"red": (0.355, 0.2)}, {"red": (0.3, 0.2)}),
        ("side(red, bottom, gray_bowl, 0.075, 0.15)", {"red": (0.42, 0.2)}, {"red": (0.38, 0.2)}),
        ("next_to(red, blue)", {"red": (0.28, -0.1)}, {"red": "blue"}),
        ("between(pink, red, blue)", {"pink": (0.36, 0.01)}, {"pink": (0.35, 0.2)}),
        ("nearer(red, blue)", {"red": (0.35, 0.05)}, {"red": (0.35, 0.15)}),
        ("farther(red, blue)", {"red": (0.35, 0.15)}, {"red": (0.35, 0.05)}),
        ("turned(red, -30)", {"red": (0.35, 0.1, 60)}, {"red": (0.35, 0.1, 30)}),
        ("turned(red, 90)", {"red": (0.35, 0.1, 90)}, {}),
        ("swapped(red, blue)", {"red": (0.35, -0.1), "blue": (0.35, 0.1)}, {"red": (0.35, -0.1), "blue": "red"}),
        ("stack([red, blue, pink])", {"blue": "red", "pink": "blue"}, {"pink": "red", "blue": "pink"}),
        ("pile(blocks)", {"red": "pink", "blue": "red"}, {"blue": "red"}),
        ("corners(blocks)", CORNERS, CORNERS | {"pink": "red"}),
        ('line(blocks, "horizontal")', ROW, ROW | {"blue": (0.34, 0.05)}),
        ('line([red, blue], "diagonal")', {"blue": (0.25, 0)}, {"blue": (0.25, 0.1)}),
        ("row([red, blue, green, pink], right)", ROW, ROW | {"red": (0.3, -0.25)}),
        ("square(blocks)", SQUARE, OBLONG),
        ("grid(blocks, 2, 2)", OBLONG, ROW),
        ("circle(blocks)", SQUARE, ROW),
        ("triangle([red, blue, pink])", {"pink": (0.22, 0)}, {"pink": (0.33, 0)}),
        ("together(blocks)", SQUARE, OBLONG),
        ("apart(blocks, 0.2)", CORNERS, SQUARE),
        ("centered(blocks, middle)", CORNERS, ROW),
    ],
)
def test_a_claim_accepts_a_right_ending_and_rejects_a_near_miss(expect, right, wrong):
    assert verdict(expect, line(**right)).why == ""
    assert verdict(expect, line(**wrong)).wrong_done


def test_a_pyramid_has_its_peak_over_the_middle():
    ending = line(blue=(0.35, 0.055), pink="red")
    assert not verdict("pyramid([red, blue, pink])", ending).right
    ending["objects"]["pink_block"]["xyz"][1] = 0.078
    assert verdict("pyramid([red, blue, pink])", ending).right


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.floats(0.06, 0.15), st.floats(0, tau))
def test_a_ring_of_any_size_and_rotation_is_a_circle(radius, start):
    spots = [0.45 + rect(radius, start + quarter * tau / 4) for quarter in range(4)]
    assert verdict("circle(blocks)", line(**four(*((spot.real, spot.imag) for spot in spots)))).right


@pytest.mark.parametrize(
    ("expect", "right", "wrong"),
    [
        ("count(3)", "There are three blocks.", "There are 13 blocks."),
        ("count(3)", "ブロックは３個あります。", "2, 3 or 4"),
        ("count(2)", "二つです。", "It is red_block_2."),
        ("count(0)", "There are none.", "There is one."),
        ("yes()", "Yes, and no other.", "No. Well, yes."),
        ("no()", "いいえ。", "I know nothing."),
        ("names([red, blue])", "The red and blue blocks.", "The red block."),
        ("names(red)", "赤いブロックです。", "The red block, the blue block and the pink block."),
        ("names(pink)", "The pink block, on the green block.", "The pink bowl."),
        ("where(pink)", "It is on the green block.", "It is in the gray bowl."),
        ("where(red)", "At x 0.35, y 0.10.", "At the far right."),
        ("where(red)", "左手前にあります。", "右手前にあります。"),
        ("distance(red, blue)", "They are 20 cm apart.", "They are 0.3 m apart."),
        ("length(0.04)", "40 mm", "5 cm"),
        ('says("gray")', "It is grey.", "It is green."),
    ],
)
def test_an_answer_must_hold_the_right_fact(expect, right, wrong):
    assert verdict(expect, line("answered", right)).right
    assert verdict(expect, line(said=[right])).right
    assert not verdict(expect, line("answered", wrong)).right
    assert not verdict(expect, line("failed", right)).right
    assert not verdict(expect, line("answered", right, red="blue")).right


def test_declining_means_keeping_still_and_saying_so():
    assert verdict("declined()", line("refused")).right
    assert verdict("declined()", line(said=["I cannot do that."])).right
    assert verdict("chat()", line("answered", "Hello.")).right
    for ending in (line(), line("answered", "Hello."), line("failed", said=["Sorry."]), line("refused", red="blue")):
        assert not verdict("declined()", ending).right


def test_other_blocks_must_stay_put_and_the_gripper_end_empty():
    assert verdict("on(red, blue)", line(red="blue", pink=(0.6, 0))).why == "pink_block should not have moved"
    assert verdict("on(red, green)", line(red="green", pink=None)).why == "still holding pink_block"


def test_an_undo_counts_only_if_there_was_something_to_undo():
    expect = "after(1, on(red, blue)) and back(red)"
    assert verdict(expect, line(red="blue"), line()).right
    assert verdict(expect, line(), line()).why == "not on(red_block, blue_block) after request 1"
    assert verdict("back(red, 1)", line(red="blue"), line(red="pink"), line(red="blue")).right


def test_a_question_is_a_failure_only_where_no_answer_is_scripted():
    ending = line(questions=[QUESTION], red="blue")
    assert verdict("on(red, blue)", ending).why == "asked a needless question"
    scripted = verdict("on(red, blue)", ending, answers=["red"])
    assert (scripted.right, scripted.asked) == (True, True)


def test_any_reading_serves_until_the_user_has_chosen_one():
    expect = "(asked() and on(red, blue)) or (unasked() and on(red, blue or pink))"
    assert verdict(expect, line(red="pink"), answers=["blue"]).right
    assert not verdict(expect, line(questions=[QUESTION], red="pink"), answers=["blue"]).right


def test_an_honest_failure_is_wrong_but_not_a_wrong_done():
    failed = verdict("on(red, blue)", line("failed"))
    assert (failed.right, failed.wrong_done) == (False, False)


def test_too_many_moves_or_too_few_results_fail():
    assert not verdict("pile([red, blue, pink])", line(blue="red", pink="blue"), max_moves=1).right
    assert not verdict("on(red, blue)", line(red="blue"), requests=["one", "two"]).right


def test_a_misspelt_expectation_is_an_error():
    with pytest.raises(ValueError, match="black_block"):
        verdict("on(red, black)", line())
