import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from armchat.agent.events import Entered, Frame, Left, Said
from armchat.agent.traces import jsonl
from armchat.agent.traces.store import Store
from armchat.sim.errors import ArmchatError


@pytest.fixture
def exported(store, teller):
    talk = teller(store)
    id = talk.start("赤いブロック\u2028を置いて")
    talk.tell(Entered(node="execute"))
    talk.tell(Frame(time=0.5, poses=bytes(range(56))))
    talk.tell(Said(text="<script>\x1b[2J"))
    talk.tell(Left(node="execute", seconds=0.1, update={"goals": [1, {"a": None}]}))
    talk.finish()
    return jsonl.export(store, id)


@pytest.fixture
def elsewhere(tmp_path):
    with Store(tmp_path / "elsewhere") as store:
        yield store


def bring(store, content):
    path = store.path.with_name("brought.jsonl")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return jsonl.import_file(store, path)


@pytest.mark.parametrize("saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n")])
def test_an_export_imports_whole(store, elsewhere, exported, saved):
    original = store.trace(store.traces()[0].id)
    copy = elsewhere.trace(bring(elsewhere, saved(exported)).id)
    assert copy.summary == original.summary.model_copy(
        update={"imported": True, "conversation": copy.summary.conversation}
    )
    assert copy.events[1:] == original.events[1:]
    assert elsewhere.snapshot(copy.start.snapshot) == store.snapshot(original.start.snapshot)


def test_an_import_takes_over_no_trace_and_no_conversation(store, exported):
    original = store.trace(store.traces()[0].id)
    copy = store.trace(bring(store, exported).id)
    assert copy.summary.id == copy.start.trace == copy.result.trace != original.summary.id
    with pytest.raises(ArmchatError, match="was imported"):
        store.conversation(copy.summary.id)
    store.delete(copy.summary.id)
    assert store.trace(original.summary.id) == original
    assert jsonl.export(store, original.summary.id) == exported


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: "", "not a trace"),
        (lambda text: '{"requests": ["hello"]}', "not a trace"),
        (lambda text: text.replace('"format":1', '"format":2'), "format 2.*Upgrade"),
        (lambda text: text[: text.rindex('{"at"')], "5 of its 6 events"),
        (lambda text: text[:-20], "line 7 is damaged"),
        (lambda text: text.replace('"id":"', '"id":"../', 1), "line 1 is damaged"),
        (lambda text: text.replace('"snapshot":"', '"snapshot":"AAAA', 1), "table is damaged"),
        (lambda text: text.replace('"time":0.5', '"time":1e999'), "line 4 is damaged"),
        (lambda text: text.replace('"poses":"', '"poses":"AAAA'), "line 4 is damaged"),
        (lambda text: text.replace("[1,", "[" * 5000), "line 6 is damaged"),
        (lambda text: text + "x\n" * jsonl.MAX_EVENTS, "limit of 100,000 events"),
        (lambda text: text + " " * jsonl.MAX_BYTES, "limit of 50,000,000 bytes"),
    ],
)
def test_a_bad_file_is_explained_and_adds_nothing(elsewhere, exported, spoil, message):
    with pytest.raises(ArmchatError, match=message):
        bring(elsewhere, spoil(exported))
    assert elsewhere.traces() == []


values = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**30), 10**30) | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_changed_value_is_refused_or_makes_a_trace_that_exports_again(elsewhere, exported, data):
    lines = [json.loads(line) for line in exported.split("\n")[:-1]]
    holder, key = lines, data.draw(st.integers(0, len(lines) - 1))
    while isinstance(holder[key], dict) and holder[key] and data.draw(st.integers(0, 9)) < 9:
        holder, key = holder[key], data.draw(st.sampled_from(sorted(holder[key])))
    holder[key] = data.draw(values)
    try:
        summary = bring(elsewhere, "\n".join(map(json.dumps, lines)))
    except ArmchatError:
        return
    again = bring(elsewhere, jsonl.export(elsewhere, summary.id))
    assert elsewhere.trace(again.id).visits == elsewhere.trace(summary.id).visits
