"""What `armchat doctor` checks. Each check does the real thing once, and returns what it saw or raises the fix."""

import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from armchat.agent.engine import Engine
from armchat.sim.errors import ArmchatError
from armchat.sim.scene import load_scene
from armchat.sim.world import World

LOW_DISK_BYTES = 200_000_000
PROBE_TOKENS = 16


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str


def examine(engine: Engine, model: str | None, *, with_model: bool) -> Iterator[Finding]:
    """The slowest check comes last."""
    yield _finding("disk", lambda: _disk(engine.settings.home, "ARMCHAT_HOME"))
    yield _finding("disk", lambda: _disk(engine.settings.cache, "ARMCHAT_CACHE"))
    yield _finding("store", lambda: _store(engine))
    yield _finding("sandbox", lambda: _sandbox(engine))
    yield _finding("physics", lambda: _physics(engine))
    yield _finding("skills", lambda: _skills(engine))
    if with_model:
        yield _finding("model", lambda: _model(engine, model))


def _finding(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, True, check())
    except (ArmchatError, OSError) as error:
        return Finding(name, False, str(error))


def _disk(folder: Path, variable: str) -> str:
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    if free < LOW_DISK_BYTES:
        raise ArmchatError(f"Only {free / 1e6:.0f} MB is free for {folder}. Free some space, or set {variable}.")
    return f"{free / 1e9:.1f} GB free for {folder}"


def _store(engine: Engine) -> str:
    engine.store.check()
    return f"{engine.store.path} is sound ({engine.store.path.stat().st_size / 1e6:.1f} MB)"


def _sandbox(engine: Engine) -> str:
    engine.sandbox.evaluate("math.hypot(3, 4)", functions=(), call=lambda *_: None)
    confinement = engine.sandbox.confinement() or "this system adds no confinement to RestrictedPython and the limits"
    return f"runs programs; {confinement}"


def _physics(engine: Engine) -> str:
    world = World(load_scene(engine.settings.scene))
    world.settle()
    return f"the scene {engine.settings.scene} settles, with {len(world.table().bodies)} objects"


def _skills(engine: Engine) -> str:
    if faults := engine.registry.faults:
        raise ArmchatError(f"{'; '.join(map(str, faults))}. Fix or remove each, then run `armchat skills check`.")
    return f"{len(engine.registry.skills)} load"


def _model(engine: Engine, spec: str | None) -> str:
    model = engine.model(spec)
    start = time.perf_counter()
    model.complete([{"role": "user", "content": "Hello"}], max_tokens=PROBE_TOKENS)
    return f"{model.name} replies in {time.perf_counter() - start:.1f} s"
