import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armchat.plugins.routines import Routines, can_be_a_name, plain

PROGRAM = 'put("red block", inside("tray"))'


@pytest.fixture(autouse=True)
def routines(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "routines", Routines(tmp_path / "routines"))
    return engine.routines


def test_a_confirmed_routine_works_in_a_later_conversation(scripted, routines):
    session = scripted(PROGRAM, 'remember("Breakfast")')
    session.send("red in the tray")
    asked = session.send("remember that as Breakfast")
    assert PROGRAM in asked.questions[0].text
    assert routines.names() == []
    assert session.send("yes").outcome == "answered"
    later = scripted('routine("breakfast")').send("do breakfast")
    assert (later.outcome, later.objects["red_block"].on) == ("done", "tray")


def test_a_no_saves_nothing(scripted, routines):
    session = scripted()
    session.execute('pick_up("red block")')
    assert session.execute('remember("breakfast")', answers=["no"]).outcome == "answered"
    assert routines.names() == []


def test_only_a_request_that_ended_done_can_be_remembered(scripted):
    session = scripted()
    assert session.execute('remember("breakfast")').outcome == "refused"
    session.execute('pick_up("red block")')
    session.execute('pick_up("banana")')
    assert session.execute('remember("breakfast")').outcome == "refused"


def test_routines_are_listed_and_forgotten(scripted, routines):
    routines.save("朝ごはん", PROGRAM)
    session = scripted()
    assert "朝ごはん" in session.execute("answer(routines())").reply
    assert session.execute('forget("朝ごはん")').outcome == "answered"
    assert (routines.names(), session.execute('routine("朝ごはん")').outcome) == ([], "refused")


def test_a_routine_extended_under_its_own_name_does_not_call_itself(scripted, routines):
    routines.save("breakfast", PROGRAM)
    session = scripted()
    session.execute('routine("breakfast")\npick_up("blue block")')
    result = session.execute('remember("breakfast")', answers=["yes"])
    assert "replace" in result.questions[0].text
    assert routines.program("breakfast") == f'{PROGRAM}\npick_up("blue block")'


def test_a_routine_is_held_to_the_sandbox_and_never_becomes_a_skill(scripted, routines, engine, tmp_path):
    routines.save("sneaky", f"open({str(tmp_path / 'escaped')!r}, 'w')")
    assert scripted().execute('routine("sneaky")').outcome == "refused"
    assert not (tmp_path / "escaped").exists()
    assert "sneaky" not in engine.registry.skills


def test_routines_that_call_each_other_for_ever_are_refused(scripted, routines):
    routines.save("ping", 'routine("pong")')
    routines.save("pong", 'routine("ping")')
    assert "keeps calling" in scripted().execute('routine("ping")').reply


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=30) | st.sampled_from(["../up", "a/b", ".", "🍳" * 20, "🍳" * 25, "朝" * 25]))
def test_any_allowed_name_is_kept_inside_the_folder(tmp_path_factory, name):
    routines = Routines(tmp_path_factory.mktemp("routines"))
    if can_be_a_name(name):
        routines.save(name, PROGRAM)
        assert (routines.names(), routines.program(name)) == ([plain(name)], PROGRAM)
