"""Follow-ups, undo and the language of replies."""

import math
import re
import string
import tomllib
from pathlib import Path

import pytest
from scripting import BLUE_TO_TRAY, RED_TO_TRAY, on, picks, prompt, slip_once

from armchat.agent.session import Session

ROOT = Path(__file__).parents[2]
RED_HOME, BLUE_HOME = (0.40, 0.10), (0.36, -0.14)


def is_at(result, name, point):
    return math.dist(result.objects[name].xyz[:2], point) < 0.006


def talk(session, count):
    return [session.send(f"request {n}") for n in range(count)][-1]


def test_it_and_them_outlast_small_talk(scripted):
    session = scripted(RED_TO_TRAY, 'chat("thanks")', 'put("it", inside("blue bowl"))')
    assert on(talk(session, 3), "red_block") == "blue_bowl"
    session = scripted('answer(which("blocks in front of green block"))', 'put("them", inside("tray"))')
    assert sorted(picks(talk(session, 2))) == ["blue_block", "red_block"]


def test_the_other_one(scripted):
    session = scripted('put("red block", inside("blue bowl"))', 'put("it", inside("other bowl"))')
    assert on(talk(session, 2), "red_block") == "green_bowl"


@pytest.mark.parametrize("tuned", [False, True])
def test_same_with_the_blue_one_is_shown_the_last_program_with_its_answer(scripted, tuned):
    session = scripted('put("red block", inside("bowl"))', 'put("blue block", inside("bowl"))', tuned=tuned)
    session.send("red to the bowl", ["green"])
    result = session.send("same with the blue one")
    assert (result.questions, on(result, "blue_block")) == ([], "green_bowl")
    assert 'put("red block", inside("green bowl"))' in prompt(session)


def test_a_bit_more_and_put_it_back(scripted):
    session = scripted('shift("red block", "left", "5 cm")', 'shift("it", "left", "3 cm")', 'put_back("it")')
    assert is_at(talk(session, 2), "red_block", (0.40, 0.18))
    assert is_at(session.send("put it back"), "red_block", (0.40, 0.15))


def test_undo_goes_back_one_request_at_a_time(scripted):
    session = scripted(RED_TO_TRAY, BLUE_TO_TRAY, 'answer(count("blocks"))', 'undo()\nsay("there")')
    result = talk(session, 4)
    assert (is_at(result, "blue_block", BLUE_HOME), on(result, "red_block")) == (True, "tray")
    assert is_at(session.send("undo"), "red_block", RED_HOME)
    assert session.send("undo").outcome == "refused"


def test_two_undos_in_one_program_go_back_two_requests(scripted):
    result = talk(scripted(RED_TO_TRAY, BLUE_TO_TRAY, "undo()\nundo()"), 3)
    assert is_at(result, "red_block", RED_HOME)
    assert is_at(result, "blue_block", BLUE_HOME)


def test_a_correction_is_undone_to_where_the_mistake_began(scripted):
    session = scripted(RED_TO_TRAY, f"undo()\n{BLUE_TO_TRAY}", "undo()")
    assert picks(talk(session, 3)) == ["blue_block"]


def test_undo_after_a_refusal_takes_back_nothing(scripted):
    result = talk(scripted(RED_TO_TRAY, 'decline("unsafe")', "undo()"), 3)
    assert (result.reply, result.actions) == ("The last request moved nothing.", [])


def test_undo_gets_past_a_request_that_was_undone_by_hand(scripted):
    session = scripted(RED_TO_TRAY, 'shift("blue block", "right")', "undo()")
    talk(session, 2)
    session.drag("blue_block", *BLUE_HOME)
    assert is_at(talk(session, 2), "red_block", RED_HOME)


def test_it_says_what_it_did_and_what_it_can_do_without_moving(scripted):
    session = scripted(RED_TO_TRAY, "answer(recap())", "answer(abilities())", 'chat("greeting")')
    results = [session.send(text) for text in ("red to the tray", "what did you do?", "what can you do?", "hello")]
    assert results[1].reply == "You asked: “red to the tray”. The red block is in the tray."
    assert [(result.outcome, result.actions) for result in results[1:]] == [("answered", [])] * 3


def test_memory_survives_a_restart_and_not_a_new_table(scripted, engine):
    session = Session.resume(scripted().execute(RED_TO_TRAY).trace, engine=engine)
    assert is_at(session.execute('put_back("it")'), "red_block", RED_HOME)
    session.set_scene("bowls")
    assert session.execute("undo()").outcome == "refused"


def test_the_prompt_and_the_memory_stop_growing(scripted):
    session = scripted('answer(count("blocks"))')
    sizes = []
    for _ in range(12):
        session.send("how many blocks?")
        sizes.append((len(prompt(session)), len(session.past.model_dump_json())))
    assert sizes[5] == sizes[-1]


def test_a_japanese_request_gets_japanese_throughout(scripted):
    session = scripted('put("blocks", inside("bowl"))')
    slip_once(session)
    result = session.send("全部ボウルに入れて", ["1"])
    assert result.outcome == "partial"
    assert not re.search("[A-Za-z]", " ".join([*(event.text for event in session.events), *result.skipped]))


def test_the_language_follows_the_user(scripted):
    session = scripted('answer(count("bowls"))')
    replies = [session.send(text).reply for text in ("ボウルはいくつ？", "?", "how many bowls?")]
    assert replies[0] == replies[1] != replies[2] == "There are 2 bowls."


def catalogue(language):
    def flat(entries, prefix=""):
        for name, entry in entries.items():
            if isinstance(entry, dict) and "one" not in entry:
                yield from flat(entry, f"{prefix}{name}.")
            else:
                yield prefix + name, " ".join(entry.values()) if isinstance(entry, dict) else entry

    return dict(flat(tomllib.loads((ROOT / f"plugins/wording/{language}.toml").read_text(encoding="utf-8"))))


def test_both_catalogues_have_the_same_entries_and_blanks():
    def blanks(language):
        entries = catalogue(language).items()
        return {key: {part[1] for part in string.Formatter().parse(text)} - {None, "n"} for key, text in entries}

    assert blanks("en") == blanks("ja")


def test_every_entry_that_the_code_names_exists():
    sources = [path for folder in ("agent", "plugins", "skills") for path in (ROOT / folder).rglob("*.py")]
    named = {key for path in sources for key in re.findall(r'phrase\(\s*"([\w.]+)"', path.read_text(encoding="utf-8"))}
    assert named - catalogue("en").keys() == {"sentences"}
