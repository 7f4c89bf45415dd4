import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armchat.agent.events import Answered, Dragged, Entered, Frame, Said, Token
from armchat.agent.traces.packing import pack, unpack
from armchat.agent.traces.store import Store
from armchat.agent.traces.trace import Moment
from armchat.sim.errors import ArmchatError


def kinds(trace):
    return [moment.event.type for moment in trace.events]


def test_a_trace_holds_its_request_and_nothing_around_it(store, teller):
    talk = teller(store)
    talk.tell(Frame(time=0, poses=b"idle"))
    id = talk.start()
    talk.tell(Token(piece="pu"))
    talk.tell(Frame(time=0.1, poses=b"moving"))
    talk.finish()
    talk.tell(Dragged(step=3, object="red_block", x=0.4, y=0))

    trace = store.trace(id)
    assert kinds(trace) == ["started", "frame", "finished"]
    assert trace.of(Frame) == [Frame(time=0.1, poses=b"moving")]
    assert (trace.summary.outcome, trace.summary.reply) == ("done", "It is down.")
    assert sorted(moment.at for moment in trace.events) == [moment.at for moment in trace.events]


def test_an_answer_after_a_restart_goes_into_the_trace_that_asked(store, teller):
    id = teller(store).request("put it in the bowl", "needs_answer")
    later = teller(store, trace=id)
    later.tell(Answered(answer="the blue one"))
    assert store.summary(id).outcome == "running"
    later.finish()
    assert kinds(store.trace(id)) == ["started", "finished", "answered", "finished"]
    assert [summary.outcome for summary in store.traces()] == ["done"]


def test_a_request_is_running_while_its_recorder_lives_and_interrupted_after(store, teller):
    talk = teller(store)
    id = talk.start()
    talk.tell(Entered(node="plan"))
    with Store(store.path.parent) as other:
        assert other.summary(id).outcome == "running"
        with pytest.raises(ArmchatError, match="still running"):
            other.delete(id)
        del talk
        assert [summary.id for summary in other.traces(outcome="interrupted")] == [id]
        assert kinds(other.trace(id)) == ["started", "entered"]


def test_lists_are_filtered_and_latest_first(store, teller):
    first = teller(store, "a").request("Stack 100% of them")
    second = teller(store, "a").request("赤いブロックを置いて", "refused", "Out of reach.")
    third = teller(store, "b").request("stack two")

    def ids(**filters):
        return [summary.id for summary in store.traces(**filters)]

    assert ids() == [third, second, first]
    assert ids(limit=1) == [third]
    assert ids(text="STACK") == [third, first]
    assert ids(text="%") == [first]
    assert ids(text="赤い") == ids(text="reach") == ids(outcome="refused") == [second]
    assert ids(conversation="a", outcome="done") == [first]
    assert [(talk.id, talk.title) for talk in store.conversations()] == [
        ("b", "stack two"),
        ("a", "Stack 100% of them"),
    ]


def test_deleting_a_trace_keeps_what_its_conversation_still_needs(store, teller):
    talk = teller(store)
    first, second = talk.request("one"), talk.request("two")
    keys = [store.trace(id).start.snapshot for id in (first, second)]

    store.delete(second)
    assert store.conversation(first) == ("talk", {"snapshot": keys[1]})
    assert store.snapshot(keys[1]) == b"the table before two"

    store.delete(first)
    assert store.traces() == store.conversations() == []
    for key in keys:
        with pytest.raises(ArmchatError, match="lacks"):
            store.snapshot(key)
    with pytest.raises(ArmchatError, match="no trace"):
        store.conversation("talk")


def test_many_writers_create_and_share_one_store(tmp_path, teller):
    def write(name):
        with Store(tmp_path) as store:
            return [teller(store, name).request(f"{name} {number}") for number in range(10)]

    with ThreadPoolExecutor(4) as pool:
        written = {id for ids in pool.map(write, "abcd") for id in ids}
    with Store(tmp_path) as store:
        assert {summary.id for summary in store.traces(outcome="done")} == written


def make_newer(path):
    Store(path.parent).close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 2")


def make_foreign(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


def make_torn(path):
    Store(path.parent).close()
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, "format 2.*Upgrade armchat"),
        (make_foreign, "damaged.*Move it away"),
        (make_torn, "damaged.*Move it away"),
        (lambda path: path.write_text("not a database, " * 100), "damaged.*Move it away"),
    ],
)
def test_a_store_that_cannot_be_read_is_explained_and_left_alone(tmp_path, spoil, message):
    path = tmp_path / "traces.sqlite"
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(ArmchatError, match=message), Store(tmp_path) as store:
        store.traces()
    assert path.read_bytes() == before


def test_a_full_disk_is_explained_and_loses_no_finished_request(store, teller):
    talk = teller(store)
    finished = talk.request("one")
    unfinished = talk.start("two")
    store._database.connection.execute("PRAGMA max_page_count = 1")
    talk.tell(Said(text="".join(store.new_id() for _ in range(3000))))
    with pytest.raises(ArmchatError, match=r"disk is full.*Free some space"):
        talk.finish()
    assert {s.id: s.outcome for s in store.traces()} == {finished: "done", unfinished: "interrupted"}


def test_listing_imports_neither_the_graph_nor_the_physics(tmp_path):
    code = (
        "import sys, pathlib; from armchat.agent.traces.store import Store; Store(pathlib.Path(sys.argv[1])).traces();"
        "print(sorted({'langgraph', 'mujoco', 'numpy'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "[]\n"


frames = st.builds(Frame, time=st.floats(0, 1e6), poses=st.binary(max_size=60))
moments = st.builds(Moment, at=st.floats(0, 1e6), event=frames | st.builds(Said, text=st.text()))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(moments, max_size=8))
def test_packing_loses_nothing(moments):
    assert unpack(*pack(moments)) == moments
