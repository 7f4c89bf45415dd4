"""The judge of the towers benchmark, and that each measure runs."""

from random import Random

from armchat.bench import recovery
from armchat.sim.builtin_scenes import scattered


def test_only_a_whole_tower_stands(scripted):
    scene = scattered(Random(0), blocks=3)
    session = scripted(scene=scene)
    assert not recovery.stands(session.execute('stack("2 largest blocks")'), scene)
    assert recovery.stands(session.execute('stack("blocks")'), scene)
    assert not recovery.stands(session.execute('pick_up("highest block")'), scene)


def test_the_measures_run(engine):
    assert recovery.towers(engine, 2).startswith("2 of 2 towers stand")
    assert "ms of CPU" in recovery.overhead(engine, 1)
