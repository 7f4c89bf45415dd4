"""Turns what the hand does into the inner monologue."""

from dataclasses import dataclass

from armchat.agent.events import Acted, Acting, Listener, Recovering, Said
from armchat.agent.running.controls import Controls
from armchat.plugins.goals import Goal
from armchat.plugins.hand import Watcher
from armchat.plugins.wording.naming import called, position_words
from armchat.plugins.wording.phrase import phrase

LONGEST_REMARK = 1000  # characters


@dataclass
class Narrator(Watcher):
    controls: Controls
    emit: Listener
    language: str

    def acting(self, motion: str, block: str) -> None:
        self.controls.poll()
        words = phrase(f"think.acting_{motion}", name=called(self.controls.world.table(), block))
        self.emit(Acting(text=words.sentence(self.language), name=motion, object=block))

    def acted(self, motion: str, block: str, ok: bool) -> None:
        table = self.controls.world.table()
        key = motion if ok else "cut_short" if self.controls.stopping else f"failed_{motion}"
        words = phrase(f"think.{key}", name=called(table, block), where=position_words(table, block))
        self.emit(Acted(text=words.sentence(self.language), name=motion, object=block, ok=ok))

    def repairing(self, goal: Goal) -> None:
        table = self.controls.world.table()
        key = "think.reseat" if goal.holds(table) else "think.repair"
        words = phrase(key, name=called(table, goal.block), where=goal.worded(table))
        self.emit(Recovering(text=words.sentence(self.language), how="repair"))

    def said(self, text: str) -> None:
        self.emit(Said(text=text[:LONGEST_REMARK]))
