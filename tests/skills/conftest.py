import pytest

from armchat.agent.session import Session
from armchat.sim.scene import Scene


@pytest.fixture
def at_table(engine):
    """A session at a built-in scene, or at objects such as `small_red_block=(x, y)` or `blue_block="red_block"`."""

    def start(scene=None, **objects):
        sizes = {"small": 0.03, "large": 0.05}
        entries = []
        for name, where in objects.items():
            *adjectives, kind = name.rstrip("_0123456789").split("_")
            size = {"size": sizes[adjectives[0]]} if len(adjectives) > 1 else {}
            place = {"on" if isinstance(where, str) else "at": where}
            entries.append({"name": name, "kind": kind, "color": (adjectives or ["gray"])[-1], **size, **place})
        return Session(scene or Scene.model_validate({"object": entries}), engine=engine)

    return start
