"""A simulated robot arm that you talk to."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from armchat.agent.result import Result as Result
    from armchat.agent.session import Session as Session
    from armchat.plugins.contract import Thing as Thing
    from armchat.plugins.contract import Things as Things
    from armchat.plugins.contract import skill as skill
    from armchat.plugins.errors import SkillError as SkillError
    from armchat.plugins.goals import Goal as Goal
    from armchat.plugins.places import Place as Place
    from armchat.plugins.robot import Robot as Robot
    from armchat.sim.errors import ArmchatError as ArmchatError

_HOMES = {
    "ArmchatError": "sim.errors",
    "Goal": "plugins.goals",
    "Place": "plugins.places",
    "Result": "agent.result",
    "Robot": "plugins.robot",
    "Session": "agent.session",
    "SkillError": "plugins.errors",
    "Thing": "plugins.contract",
    "Things": "plugins.contract",
    "skill": "plugins.contract",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'armchat' has no attribute {name!r}")
    return getattr(import_module(f"armchat.{_HOMES[name]}"), name)
