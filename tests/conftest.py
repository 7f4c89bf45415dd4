import pytest
from scripted_model import ScriptedModel

from armchat.agent.engine import Engine
from armchat.agent.session import Session
from armchat.agent.settings import Settings


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    """One sandbox, store and graph for all the tests that can share them."""
    with Engine(Settings(home=tmp_path_factory.mktemp("home"), model="local", LLM_MODEL=None)) as engine:
        yield engine


@pytest.fixture
def scripted(engine):
    """`scripted(*replies, scene=..., **options)` is a session with a scripted model, `.events` and `.model`."""

    def start(*replies, scene="default", tuned=False, second=None, **options):
        events, model = [], ScriptedModel(*replies, tuned=tuned, second=second)
        session = Session(scene, engine=engine, model=model, listener=events.append, **options)
        session.events, session.model = events, model
        return session

    return start
