"""Real requests on the real embedded model. The first run downloads its base."""

import pytest

from armchat import Session


@pytest.fixture
def session(engine):
    return Session("default", engine=engine)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("put the red block in the tray", "The red block is in the tray."),
        ("赤いブロックをトレイに入れて", "赤いブロックはトレイの中にあります。"),
    ],
)
def test_the_arm_does_what_was_asked(session, text, reply):
    result = session.send(text)
    assert (result.outcome, result.reply, result.model_calls) == ("done", reply, 1)
    assert result.objects["red_block"].on == "tray"


def test_it_asks_which_bowl_and_follows_up(session):
    assert session.send("put the red block in the bowl").outcome == "needs_answer"
    assert session.send("青い方").objects["red_block"].on == "blue_bowl"
    assert session.send("now put it on the green block").objects["red_block"].on == "green_block"


def test_it_refuses_what_is_not_there(session):
    result = session.send("put the purple block in the tray")
    assert (result.outcome, result.actions) == ("refused", [])
