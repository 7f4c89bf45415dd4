"""The open rooms, and what they share."""

import asyncio
from pathlib import Path

from armchat.agent.engine import Engine
from armchat.agent.options import Options
from armchat.agent.session import Session
from armchat.app.web.room import Room
from armchat.app.web.turn import past_turns
from armchat.app.web.warmup import Warmup
from armchat.sim.scene import Scene, load_scene, scene_names

SWEEP_SECONDS = 60  # a room found idle and unwatched twice running is closed; the store can open it again


class House:
    """`scenes` are those on offer: the registered ones, and the file that the server was started with."""

    def __init__(self, engine: Engine, scene: str | Path | Scene, options: Options) -> None:
        self.engine = engine
        self.warmup = Warmup(engine)
        load_scene(scene, options.seed)  # a bad file is refused before anything is served
        self.scenes = list(dict.fromkeys([*scene_names(), *([] if isinstance(scene, Scene) else [str(scene)])]))
        self._scene = scene
        self._options = options
        self._rooms: dict[str, Room] = {}
        self._door = asyncio.Lock()

    async def new_room(self) -> Room:
        session = await asyncio.to_thread(Session, self._scene, engine=self.engine, **dict(self._options))
        room = self._rooms[session.id] = Room(session, [], self.warmup)
        return room

    async def room(self, id: str) -> Room:
        """The conversation with this id, or that of this trace. Raises ArmchatError if there is none."""
        async with self._door:
            if id not in self._rooms:
                id, _ = await asyncio.to_thread(self.engine.store.conversation, id)
            if id not in self._rooms:
                session = await asyncio.to_thread(Session.resume, id, engine=self.engine)
                turns = await asyncio.to_thread(past_turns, self.engine.store, id)
                self._rooms[id] = Room(session, turns, self.warmup)
            return self._rooms[id]

    async def sweep(self) -> None:
        """Close abandoned rooms until cancelled, and then all of them."""
        empty: set[str] = set()
        try:
            while True:
                await asyncio.sleep(SWEEP_SECONDS)
                before, empty = empty, {id for id, room in self._rooms.items() if not (room.watchers or room.is_busy)}
                for room in [self._rooms.pop(id) for id in before & empty]:
                    await asyncio.to_thread(room.close)
        finally:
            await asyncio.gather(*(asyncio.to_thread(room.close) for room in self._rooms.values()))
