import pytest

from armchat.sim.scene import Scene
from armchat.sim.twin import Twin
from armchat.sim.world import World


@pytest.fixture
def scene_of():
    """Builds a scene from `name=(x, y)`, `name="support"` or `name={keys}`. A bowl or tray is named as one."""

    def build(robot="arm6", **objects):
        entries = []
        for name, keys in objects.items():
            if not isinstance(keys, dict):
                keys = {"on" if isinstance(keys, str) else "at": keys}
            entries.append({"name": name, "kind": name if name in ("bowl", "tray") else "block", "color": "red"} | keys)
        return Scene.model_validate({"robot": robot, "object": entries})

    return build


@pytest.fixture(params=["arm6", "scara"])
def robot(request):
    return request.param


@pytest.fixture(params=["twin", "world"])
def stage_of(request, scene_of):
    """Like `scene_of`, but gives the twin or the world of that scene."""

    def build(*robot, **objects):
        scene = scene_of(*robot, **objects)
        return Twin(scene.table) if request.param == "twin" else World(scene)

    return build
