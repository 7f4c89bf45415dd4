"""What the page may ask of its room, and the state that its controls show."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from armchat.agent.models.selection import check_spec
from armchat.agent.options import Options
from armchat.agent.result import Record
from armchat.app.web.house import House
from armchat.app.web.room import Changed, Room
from armchat.app.web.wording import LANGUAGES
from armchat.plugins.wording.naming import called
from armchat.sim.body import Area
from armchat.sim.errors import ArmchatError
from armchat.sim.robots import ROBOTS, RobotName
from armchat.sim.scene import Scene


class Status(Record):
    """`names` holds what each object is called, by language."""

    type: Literal["status"] = "status"
    busy: bool
    asking: bool
    pace: float | None
    options: Options
    scene: str
    scenes: list[str]
    robot: str
    robots: list[str]
    area: Area
    reach: float
    names: dict[str, dict[str, str]]


def status(house: House, room: Room) -> Status:
    session, table = room.session, room.table
    return Status(
        busy=room.is_busy,
        asking=session.pending is not None,
        pace=session.pace,
        options=session.options.model_copy(
            update={"model": session.options.model or house.engine.settings.default_model}
        ),
        scene=session.scene_name,
        scenes=house.scenes,
        robot=table.robot,
        robots=list(ROBOTS),
        area=table.area,
        reach=table.spec.reach[1],
        names={tongue: {name: called(table, name).words(tongue) for name in table.bodies} for tongue in LANGUAGES},
    )


class Stop(Record):
    type: Literal["stop"]

    async def apply(self, house: House, room: Room) -> None:
        room.stop()


class Drag(Record):
    type: Literal["drag"]
    name: str
    x: float = Field(allow_inf_nan=False)
    y: float = Field(allow_inf_nan=False)

    async def apply(self, house: House, room: Room) -> None:
        await asyncio.to_thread(room.session.drag, self.name, self.x, self.y)


class Pace(Record):
    type: Literal["pace"]
    pace: float = Field(ge=0.01, le=100)

    async def apply(self, house: House, room: Room) -> None:
        room.session.pace = self.pace
        room.tell(Changed())


class Configure(Record):
    """Only the options that it names are changed."""

    type: Literal["configure"]
    options: Options

    async def apply(self, house: House, room: Room) -> None:
        changes = self.options.model_dump(exclude_unset=True)
        if "model" in changes:
            check_spec(self.options.model, house.engine.settings)
            house.warmup.start(self.options.model)
        await room.change(lambda: room.session.configure(**changes))


class Reset(Record):
    """A fresh table: the same scene and robot, unless it names another."""

    type: Literal["reset"]
    scene: str | None = None
    robot: RobotName | None = None

    async def apply(self, house: House, room: Room) -> None:
        if self.scene not in (None, *house.scenes):
            raise ArmchatError(f"There is no scene {self.scene!r}. Choose one of {', '.join(house.scenes)}.")
        name, current = self.scene or room.session.scene_name, room.session.world.scene
        scene: str | Scene = name if name in house.scenes else current
        if self.robot is not None:
            scene = Scene.model_validate({"robot": self.robot, "object": current.objects})
        room.stop()
        await room.change(lambda: room.session.set_scene(scene))


Command = Stop | Drag | Pace | Configure | Reset
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])
