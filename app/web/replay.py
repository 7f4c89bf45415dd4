"""The viewer's routes."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from armchat.agent.result import Record
from armchat.agent.traces.fork import prepare_fork
from armchat.app.web.export import html
from armchat.app.web.house import House
from armchat.app.web.pages import render
from armchat.app.web.reel import reel


class Change(Record):
    """What a fork does differently, from the visit with this number on."""

    visit: int
    program: str | None = None
    answer: str | None = None
    model: str | None = None


def replay_routes(house: House) -> APIRouter:
    routes, engine = APIRouter(prefix="/replay/{id}"), house.engine

    @routes.get("")
    def viewer(id: str) -> Response:
        return HTMLResponse(render("replay.html", reel=reel(engine.store.trace(id), engine.graph), is_served=True))

    @routes.get("/export")
    def export(id: str) -> Response:
        trace = engine.store.trace(id)
        disposition = f'attachment; filename="armchat-{trace.summary.id}.html"'
        return HTMLResponse(html(trace), headers={"Content-Disposition": disposition})

    @routes.post("/fork")
    def fork(id: str, change: Change) -> dict[str, str]:
        session, point = prepare_fork(engine, id, change.visit, program=change.program, model=change.model)
        with session:
            return {"trace": session.branch(point, [change.answer] if change.answer else []).trace}

    return routes
