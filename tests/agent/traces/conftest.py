import pytest

from armchat.agent import events
from armchat.agent.options import Options
from armchat.agent.result import Result
from armchat.agent.traces.store import Store


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store") as store:
        yield store


class Teller:
    """Tells a recorder the events of a conversation, with no session behind them."""

    def __init__(self, store, conversation="talk", trace=None):
        self.store, self.conversation, self.trace = store, conversation, trace
        self.tell = store.recorder(conversation, trace)

    def start(self, request="put it down"):
        self.trace = self.store.new_id()
        snapshot = self.store.put_snapshot(self.trace, f"the table before {request}".encode())
        self.store.save_conversation(self.conversation, {"snapshot": snapshot})
        names = {"trace": self.trace, "conversation": self.conversation, "snapshot": snapshot}
        self.tell(events.Started(request=request, language="en", scene="", options=Options(), memory={}, **names))
        return self.trace

    def finish(self, outcome="done", reply="It is down."):
        lists = {name: [] for name in ("questions", "said", "skipped", "programs", "actions")}
        costs = {"model_calls": 0, "tokens": {}, "seconds": {}, "sim_seconds": 0}
        result = Result(
            id="", request="", outcome=outcome, reply=reply, objects={}, holding=None, trace=self.trace, **lists | costs
        )
        self.tell(events.Finished(result=result))

    def request(self, text, outcome="done", reply="It is down."):
        self.start(text)
        self.finish(outcome, reply)
        return self.trace


@pytest.fixture
def teller():
    return Teller
