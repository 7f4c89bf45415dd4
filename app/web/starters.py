"""First requests to try, made from what is on the table."""

from armchat.app.web.wording import catalogue
from armchat.plugins.wording.naming import called
from armchat.sim.table import Table

MAX_STARTERS = 5
TALLEST_TOWER = 6  # blocks; a taller one makes a long first impression


def starters(table: Table, language: str) -> list[str]:
    near = [body for body in table.bodies.values() if table.spec.reaches(*body.xyz)]
    blocks = [called(table, body.name).words(language) for body in near if body.kind == "block"]
    bowls = [body for body in near if body.kind == "bowl"]
    trays = [body for body in near if body.kind == "tray"]
    suits = {
        "tower": 2 <= len(blocks) <= TALLEST_TOWER,
        "bowl": blocks and bowls,
        "match": len(bowls) > 1 and {b.color for b in table.blocks} <= {bowl.color for bowl in bowls},
        "tray": blocks and trays,
        "swap": len(blocks) > 1,
        "left": table.blocks,
        "corner": blocks,
        "look": True,
    }
    blanks = dict(zip(("first", "second"), blocks, strict=False))
    wordings = catalogue(language)["starters"]
    return [wordings[key].format(**blanks) for key, is_apt in suits.items() if is_apt][:MAX_STARTERS]
