"""Replies for the scripted model, and ways to read what a session did."""

import json

from armchat.agent.models.model import Completion, ToolCall

RED_TO_TRAY = 'put("red block", inside("tray"))'
BLUE_TO_TRAY = 'put("blue block", inside("tray"))'
TRAY = {"kind": "inside", "of": "tray"}


def plan(*steps, skipped=()):
    return json.dumps({"steps": steps, "skipped": skipped})


def calls(*named, **more):
    """A reply that calls functions, each given as its name and its arguments."""
    return Completion("", tuple(ToolCall(f"id{n}", *call) for n, call in enumerate(named)), **more)


def moves(result):
    return [f"{action.name} {action.object}{'' if action.ok else ' failed'}" for action in result.actions]


def picks(result):
    return [action.object for action in result.actions if action.name == "pick" and action.ok]


def on(result, name):
    return result.objects[name].on


def of_type(session, kind):
    return [event for event in session.events if event.type == kind]


def rungs(session):
    return [event.how for event in of_type(session, "recovering")]


def prompt(session, number=-1):
    return session.model.prompts[number][-1]["content"]


def when(session, act, nth=1, **fields):
    """Calls `act` at the nth event that has these fields."""
    listener, seen = session.listener, []

    def listen(event):
        listener(event)
        if all(getattr(event, name, None) == value for name, value in fields.items()):
            seen.append(event)
            if len(seen) == nth:
                act()

    session.listener = listen


def slip_once(session, nth=1):
    """Makes the nth grasp from now slip."""
    when(session, lambda: setattr(session.world, "pick_failure", 1.0), nth, type="acting", name="pick")
    when(session, lambda: setattr(session.world, "pick_failure", 0.0), nth, type="acted", name="pick")
