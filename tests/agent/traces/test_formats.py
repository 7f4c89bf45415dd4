"""A store of every format ever released must stay readable. Never make a sample again: add the next one."""

import shutil
from pathlib import Path

import pytest

from armchat.agent.events import Frame, Wrote
from armchat.agent.traces import jsonl
from armchat.agent.traces.database import FORMAT
from armchat.agent.traces.store import Store


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_sample_store_lists_reads_and_exports(version, tmp_path):
    shutil.copy(Path(__file__).parent / "samples" / f"format-{version}.sqlite", tmp_path / "traces.sqlite")
    with Store(tmp_path) as store:
        interrupted, waiting, done = store.traces()
        assert [interrupted.outcome, waiting.outcome, done.outcome] == ["interrupted", "needs_answer", "done"]
        assert [talk.title for talk in store.conversations()] == ["put the red block in the tray"]
        assert store.conversation(done.id)[1]["waiting"]["trace"] == waiting.id

        checkpoint = store.checkpointer.get({"configurable": {"thread_id": waiting.id}})
        assert checkpoint["channel_values"]["request"] == "緑のブロックをボウルに入れて"

        (tmp_path / "trace.jsonl").write_text(jsonl.export(store, done.id), encoding="utf-8")
        trace = store.trace(jsonl.import_file(store, tmp_path / "trace.jsonl").id)
        assert trace.of(Wrote)[0].program == 'put("red block", inside("tray"))'
        assert len({frame.poses for frame in trace.of(Frame)}) > 100
        assert trace.result.objects["red_block"].on == "tray"
