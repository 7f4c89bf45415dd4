import pytest
from scripted_model import ScriptedModel

from armchat.agent import events
from armchat.agent.session import Session
from armchat.agent.traces import jsonl
from armchat.agent.traces.fork import prepare_fork
from armchat.agent.traces.resimulate import resimulate
from armchat.agent.traces.trace import Moment
from armchat.sim.errors import ArmchatError

PLAN = '{"steps": ["red to the tray", "green to a bowl"], "skipped": []}'
FIRST = 'put("red block", inside("tray"))'
SECOND = 'put("green block", inside("bowl"))'
PATH = "plan generate_code validate execute observe generate_code validate ask ask validate execute observe report"


@pytest.fixture(scope="module")
def original(engine):
    model = ScriptedModel(PLAN, FIRST, SECOND)
    session = Session(engine=engine, model=model, strategy="hierarchical", place_noise=0.004)
    trace = engine.store.trace(session.send("tidy up", answers=["blue"]).trace)
    assert [visit.node for visit in trace.visits] == PATH.split()
    yield trace
    assert engine.store.trace(trace.summary.id) == trace


def fork(engine, id, at, answers=(), **changes):
    session, point = prepare_fork(engine, id, at, **changes)
    return session.branch(point, answers)


def supports(result):
    return [result.objects[f"{color}_block"].on for color in ("red", "green", "blue")]


def imported(engine, id, tmp_path):
    (tmp_path / "trace.jsonl").write_text(jsonl.export(engine.store, id), encoding="utf-8")
    return jsonl.import_file(engine.store, tmp_path / "trace.jsonl").id


@pytest.mark.parametrize("at", range(1, 14))
def test_a_fork_that_changes_nothing_ends_as_the_original_did(engine, original, at):
    replies = [reply for step, reply in {1: PLAN, 2: FIRST, 6: SECOND}.items() if step >= at]
    result = fork(engine, original.summary.id, at, ["blue"], model=ScriptedModel(*replies))
    same = {"outcome", "reply", "objects", "actions", "questions", "programs"}
    assert result.model_dump(include=same) == original.result.model_dump(include=same)
    assert result.model_calls == len(replies)


def test_another_answer_keeps_what_was_done_before_the_question(engine, original):
    result = fork(engine, original.summary.id, "ask", ["green"])
    assert supports(result) == ["tray", "green_bowl", "table"]
    assert resimulate(engine, result.trace).difference is None
    assert Session.resume(result.trace, engine=engine).id != original.summary.conversation


@pytest.mark.parametrize(("at", "green"), [(7, "table"), (8, "table"), (13, "blue_bowl")])
def test_an_edited_program_runs_on_the_table_as_it_then_was(engine, original, at, green):
    result = fork(engine, original.summary.id, at, program='put("blue block", on("red block"))')
    assert (result.outcome, supports(result)) == ("done", ["tray", green, "red_block"])
    assert resimulate(engine, result.trace).difference is None


def test_another_model_writes_the_rest_and_the_fork_can_be_forked(engine, original):
    result = fork(engine, original.summary.id, 6, model=ScriptedModel('put("green block", on("blue block"))'))
    assert supports(result) == ["tray", "blue_block", "table"]
    again = fork(engine, result.trace, 2, program='put("green block", on("red block"))')
    assert supports(again) == ["tray", "red_block", "table"]


def test_a_fork_after_a_question_has_the_drags_made_while_it_waited(engine, scripted):
    session = scripted()
    session.execute(SECOND)
    session.drag("red_block", 0.45, 0.2)
    result = session.send("blue")
    assert fork(engine, result.trace, 5).objects == result.objects


def test_an_imported_trace_forks_with_this_users_model_and_stays_in_the_sandbox(engine, scripted, original, tmp_path):
    id = imported(engine, original.summary.id, tmp_path)
    assert resimulate(engine, id).difference is None
    assert supports(fork(engine, id, "ask", ["green"])) == ["tray", "green_bowl", "table"]

    session = scripted()
    session.options = session.options.model_copy(update={"model": "openai:their-choice"})
    id = imported(engine, session.execute(f"open({str(tmp_path / 'made')!r}, 'w')").trace, tmp_path)
    session, point = prepare_fork(engine, id, 1)
    assert session.options.model is None
    assert not session.branch(point).ok
    assert not (tmp_path / "made").exists()


def test_an_imported_trace_that_cannot_run_says_so(engine, original):
    id = engine.store.new_id()
    start = original.start.model_copy(update={"snapshot": engine.store.put_snapshot(id, b"no table")})
    summary = original.summary.model_copy(update={"id": id, "imported": True})
    engine.store.append(summary, [Moment(at=0, event=start), *original.events[1:]])
    for run in (lambda: resimulate(engine, id), lambda: fork(engine, id, 1)):
        with pytest.raises(ArmchatError, match="damaged, or from another version"):
            run()


def test_a_step_that_is_not_there_gets_the_list_of_steps(engine, original):
    with pytest.raises(ArmchatError, match=r"no step 14.*1 plan, 2 generate_code"):
        fork(engine, original.summary.id, 14)


def test_a_question_whose_trace_was_deleted_is_dropped(engine, scripted):
    session = scripted(FIRST)
    asked = session.execute(SECOND)
    engine.store.delete(asked.trace)
    assert not list(engine.store.checkpointer.list({"configurable": {"thread_id": asked.trace}}))
    session.drag("blue_block", 0.45, 0.2)
    assert session.send("red to the tray").outcome == "done"
    assert not engine.store.has(asked.trace)
    assert not any(isinstance(event, events.Answered) for event in session.events)
